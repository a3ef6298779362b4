"""Tells a full disk from a fault in the program."""

import errno
import sqlite3
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings
from django.db import OperationalError

PROBE = bytes(64 * 2**10)


def require_room(folder: Path) -> None:
    """Write a test file, since counting free bytes would miss a quota or a read-only disk."""
    with TemporaryFile(dir=folder) as file:
        file.write(PROBE)


def has_room() -> bool:
    """Whether a file can be written to the data folder."""
    try:
        require_room(settings.FILE_UPLOAD_TEMP_DIR)
    except OSError:
        return False
    return True


def is_full_error(error: BaseException | None) -> bool:
    """Whether a full disk, ours or the database's, caused the error."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if not isinstance(error, OSError | OperationalError | sqlite3.OperationalError):
        return False
    by_sqlite = getattr(error.__cause__ or error, "sqlite_errorname", "") == "SQLITE_FULL"
    by_postgresql = getattr(error.__cause__, "sqlstate", "") == "53100"
    # SQLite often reports no more than an "I/O error".
    return by_sqlite or by_postgresql or not has_room()
