"""Scorelens as its users run it: its commands and its real server, on a data folder of its own."""

import os
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks import measuring
from benchmarks.client import HOST, Client
from benchmarks.measuring import Cost

COMMAND = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


class Site:
    def __init__(self, folder: Path, database_url: str = "") -> None:
        self.folder = folder
        self.user, self.password = f"benchmark-{secrets.token_hex(4)}", secrets.token_urlsafe()
        # No setting of the caller's own installation may reach this one, and bytecode is kept.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SCORELENS_", "CELERY_", "EMAIL_", "PYTHONDONTWRITE"))
        }
        self.environment = inherited | {
            "SCORELENS_DATA_DIR": str(folder),
            "DATABASE_URL": database_url,
            "DJANGO_SUPERUSER_PASSWORD": self.password,
        }

    def install(self) -> None:
        self.run("migrate")
        self.run("createsuperuser", "--noinput", "--username", self.user, "--email=a@example.org")

    def run(self, *arguments: object) -> tuple[str, Cost]:
        return measuring.run([*COMMAND, *arguments], self.environment)

    @contextmanager
    def serving(self) -> Iterator["Server"]:
        with socket.create_server((HOST, 0)) as probe:
            port = probe.getsockname()[1]
        command = [*COMMAND, "serve", "--host", HOST, "--port", str(port)]
        with (
            (self.folder / "server.log").open("a") as log,
            subprocess.Popen(command, env=self.environment, stdout=log, stderr=log) as process,
        ):
            try:
                yield Server(self, process, port)
            finally:
                process.terminate()


class Server:
    """`owner` is signed in, to the pages and the API."""

    def __init__(self, site: Site, process: subprocess.Popen[bytes], port: int) -> None:
        self.site, self.process, self.port = site, process, port
        self.seconds_to_start = measuring.timed(self._wait)
        self.owner = self.sign_in()

    def sign_in(self) -> Client:
        client = Client(self.port)
        client.get("/sign-in/")
        client.post("/sign-in/", {"username": self.site.user, "password": self.site.password})
        page = client.post("/account/tokens/", {"name": "Benchmarks"}).body.decode()
        client.headers["Authorization"] = "Bearer " + re.findall(r"sl_[\w-]{22}", page)[0]
        return client

    def cost(
        self, work: Callable[[], object], *, runs: int, before: Callable[[], object] = lambda: None
    ) -> Cost:
        """The median after one run to warm up, and the peak memory of the largest worker."""
        seconds = []
        for worker in measuring.descendants(self.process.pid):
            measuring.forget_peak(worker)
        for _ in range(1 + runs):
            before()
            seconds.append(measuring.timed(work))
        workers = measuring.descendants(self.process.pid)  # Some start only when needed.
        peak = max(map(measuring.peak_megabytes, workers), default=0)
        return measuring.typical([Cost(each, peak) for each in seconds[1:]])

    def _wait(self) -> None:
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                Client(self.port).get("/health/")
                return
            time.sleep(0.02)
        raise RuntimeError((self.site.folder / "server.log").read_text())
