"""Tells a full disk from a fault in the program."""

import errno
import sqlite3
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings
from django.db import OperationalError

PROBE = bytes(64 * 2**10)


def require_room(folder: Path) -> None:
    """Tries it, because the count of free bytes misses a quota and a disk gone read-only."""
    with TemporaryFile(dir=folder) as file:
        file.write(PROBE)


def has_room() -> bool:
    """In the data folder."""
    try:
        require_room(settings.FILE_UPLOAD_TEMP_DIR)
    except OSError:
        return False
    return True


def is_full_error(error: BaseException | None) -> bool:
    """Whether the error comes of a full disk, ours or the database's."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if not isinstance(error, OSError | OperationalError | sqlite3.OperationalError):
        return False
    by_sqlite = getattr(error.__cause__ or error, "sqlite_errorname", "") == "SQLITE_FULL"
    by_postgresql = getattr(error.__cause__, "sqlstate", "") == "53100"
    # SQLite often reports no more than an "I/O error".
    return by_sqlite or by_postgresql or not has_room()
