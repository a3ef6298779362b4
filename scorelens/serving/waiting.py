"""Bounds the memory, disk and time that requests take before a worker has them."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.conf import settings

from scorelens.bodies import MOST_BYTES_IN_MEMORY
from scorelens.serving.messages import Content

MOST_SECONDS_SILENT = 60
LEAST_BYTES_A_SECOND = 500
MOST_SECONDS_IN_LINE = 120
SPOOL_PREFIX = "body-"


class Room:
    """A limited space for request bodies.

    When it is full, the request that has held the most for the longest is dropped: refusing new
    ones would let a few stalled clients shut everybody out.
    """

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._taken: dict[Waiting, int] = {}

    def fit(self, waiting: "Waiting") -> None:
        self.release(waiting)
        # Each request counts as at least a minimum size, which also limits how many can wait.
        self._taken[waiting] = max(waiting.size, MOST_BYTES_IN_MEMORY)
        self._free -= self._taken[waiting]
        while self._free < 0:
            now = asyncio.get_running_loop().time()
            max(self._taken, key=lambda each: self._taken[each] * (now - each.since)).expel()

    def release(self, waiting: "Waiting") -> None:
        self._free += self._taken.pop(waiting, 0)


class Waiting:
    """One request's body so far. If the request is dropped, `patience` raises TimeoutError."""

    def __init__(self, room: Room) -> None:
        self.size = 0
        self.since = asyncio.get_running_loop().time()
        self.patience = asyncio.timeout(MOST_SECONDS_SILENT)
        self._room: Room | None = room
        self._start = bytearray()
        self._file: IO[bytes] | None = None

    def add(self, piece: bytes) -> None:
        self.size += len(piece)
        if not self._file and self.size > MOST_BYTES_IN_MEMORY:
            folder = settings.FILE_UPLOAD_TEMP_DIR
            self._file = NamedTemporaryFile(prefix=SPOOL_PREFIX, dir=folder, delete=False)  # noqa: SIM115
            self._file.write(self._start)
        if self._file:
            self._file.write(piece)
        else:
            self._start += piece
        earned = self.since + self.size / LEAST_BYTES_A_SECOND
        self._stay(min(earned, asyncio.get_running_loop().time()) + MOST_SECONDS_SILENT)

    def move_to(self, room: Room) -> None:
        if self._room:
            self._room.release(self)
            self._room = room

    def join_line(self) -> Content:
        """The body is whole, and waits for a worker."""
        self._stay(asyncio.get_running_loop().time() + MOST_SECONDS_IN_LINE)
        if not self._file:
            return bytes(self._start)
        self._file.close()
        return Path(self._file.name)

    def expel(self) -> None:
        self._end_at(0)
        self.leave()

    def leave(self) -> None:
        if self._room:
            self._room.release(self)
        self._room = None

    def close(self) -> None:
        self.leave()
        if self._file:
            with suppress(OSError):  # On a full disk, its last bytes cannot be written.
                self._file.close()
            Path(self._file.name).unlink(missing_ok=True)

    def _stay(self, until: float) -> None:
        if self._room:
            self._end_at(until)
            self._room.fit(self)

    def _end_at(self, moment: float) -> None:
        if not self.patience.expired():
            self.patience.reschedule(moment)


def delete_abandoned_bodies() -> None:
    """Delete old bodies, which only a killed process leaves behind."""
    for file in Path(settings.FILE_UPLOAD_TEMP_DIR).glob(f"{SPOOL_PREFIX}*"):
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - 5 * MOST_SECONDS_IN_LINE:
                file.unlink()
