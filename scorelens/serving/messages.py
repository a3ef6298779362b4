"""A request and its reply, as plain data that can pass between processes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Bytes, or the file that holds them.
Content = bytes | Path
Environ = dict[str, Any]


@dataclass(frozen=True)
class Request:
    environ: Environ
    body: Content = b""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Iterable[tuple[str, str]]
    body: Content


def environ_of(scope: Mapping[str, Any]) -> Environ:
    """An ASGI scope as a WSGI environment, without its streams."""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
    }
    for name, raw in scope["headers"]:
        if b"_" in name:  # X_Forwarded_For must not pass for the header that the proxy set.
            continue
        key, value = name.decode().upper().replace("-", "_"), raw.decode("latin-1")
        if key in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            environ[key] = value
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += ("; " if key == "HTTP_COOKIE" else ",") + value
        else:
            environ[key] = value
    return environ
