"""One person's connection to the server under test."""

import json
import time
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

HOST = "127.0.0.1"
# Past this, the server may have closed an idle connection.
KEEP_ALIVE_SECONDS = 15


@dataclass(frozen=True)
class Reply:
    body: bytes
    location: str


class Client:
    """Keeps cookies, follows no redirect, and raises `HTTPException` at an error status."""

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection(HOST, port, timeout=120)
        self.cookies = SimpleCookie()
        self.headers: dict[str, str] = {}
        self.last_used = 0.0

    def get(self, path: str) -> Reply:
        return self._send("GET", path)

    def post(self, path: str, fields: dict[str, Any] | None = None) -> Reply:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        headers["X-Action"] = uuid4().hex  # Or a repeated POST would time the replay.
        if token := self.cookies.get("csrftoken"):
            headers["X-CSRFToken"] = token.value
        return self._send("POST", path, urlencode(fields or {}, doseq=True).encode(), headers)

    def api(self, path: str, given: object = None, method: str = "GET") -> Any:
        body = None if given is None else json.dumps(given).encode()
        reply = self._send(method, f"/api/v1{path}", body, {"Content-Type": "application/json"})
        return json.loads(reply.body or "null")

    def _send(
        self, method: str, path: str, body: bytes | None = None, headers: dict | None = None
    ) -> Reply:
        if time.monotonic() - self.last_used > KEEP_ALIVE_SECONDS:
            self.connection.close()
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        self.connection.request(
            method, path, body, self.headers | {"Cookie": cookies} | (headers or {})
        )
        response = self.connection.getresponse()
        reply = Reply(response.read(), response.getheader("Location", ""))
        self.last_used = time.monotonic()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        if response.status >= 400:
            raise HTTPException(f"{method} {path}: {response.status} {reply.body[:300]!r}")
        return reply
