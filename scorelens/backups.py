"""One zip file that holds the database, images included, and the secret."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from surveys.models.job import Job

MANIFEST = "scorelens-backup.json"


class BackupError(Exception):
    pass


def back_up(target: Path) -> None:
    """Reads the database as of one moment, and blocks nobody who is writing to it."""
    if not connection.introspection.table_names():
        raise BackupError(f"The database is empty. Is {settings.DATA_DIR} the right data folder?")
    if target.exists() and not _is_backup(target):
        raise BackupError(f"{target} exists and is not a backup, so it was left alone.")
    migrations = sorted(MigrationLoader(connection).applied_migrations)
    manifest = {"database": connection.vendor, "migrations": migrations}
    # Beside the target, so that only a whole file ever takes its name.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft, database = Path(scratch, "backup"), Path(scratch, "database")
        _dump(database)
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.writestr("secret", settings.SECRET_KEY)
            archive.write(database, "database")
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)


def restore(source: Path) -> None:
    if connection.introspection.table_names():
        raise BackupError(
            f"The installation at {settings.DATA_DIR} already has a database. "
            "Restore into a new data folder, and on PostgreSQL into an empty database."
        )
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as scratch:
        unpacked = Path(scratch)
        unpack(source, unpacked)
        (unpacked / "secret").chmod(0o600)
        (unpacked / "secret").replace(settings.DATA_DIR / "secret")
        # Last and in one transaction, so that an interrupted restore can simply be repeated.
        _load(unpacked / "database")
    call_command("migrate", verbosity=0)
    Job.objects.exclude(finished_at=None).delete()  # Their files were not saved.


def _is_backup(file: Path) -> bool:
    return zipfile.is_zipfile(file) and zipfile.Path(file, MANIFEST).exists()


def unpack(source: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if (vendor := manifest["database"]) != connection.vendor:
                raise BackupError(f"This backup needs {vendor}, not {connection.vendor}.")
            known = MigrationLoader(None).disk_migrations
            if any(tuple(name) not in known for name in manifest["migrations"]):
                raise BackupError("This backup is from a newer Scorelens. Upgrade first.")
            archive.extractall(folder, ["secret", "database"])
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise BackupError(f"{source} is damaged, or is not a Scorelens backup.") from error


def _dump(file: Path) -> None:
    if connection.vendor == "postgresql":
        _run_client("pg_dump", "--format=custom", "--compress=0", f"--file={file}")
    else:
        with closing(sqlite3.connect(file)) as copy:
            connection.connection.backup(copy)


def _load(file: Path) -> None:
    if connection.vendor == "postgresql":
        _run_client("pg_restore", "--single-transaction", "--no-owner", "--no-acl", str(file))
    else:
        with closing(sqlite3.connect(file)) as copy:
            copy.backup(connection.connection)


def find_client(program: str, server: int) -> str:
    """A newer pg_dump works, but a newer pg_restore sends settings that the server rejects."""
    side_by_side = f"/usr/lib/postgresql/{server}/bin/{program}"  # On Debian and Ubuntu.
    installed = [path for path in map(shutil.which, (program, side_by_side)) if path]
    if not installed:
        raise BackupError(f"{program} is not installed. It comes with PostgreSQL’s client.")
    by_version = {_major_version(path): path for path in reversed(installed)}
    if server in by_version:
        return by_version[server]
    if program == "pg_dump" and max(by_version) > server:
        return by_version[max(by_version)]
    raise BackupError(
        f"The database server is PostgreSQL {server}, but {program} is version "
        f"{max(by_version)}. Install version {server} of PostgreSQL’s client."
    )


def _major_version(program: str) -> int:
    said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return int(found[0]) if (found := re.search(r"\d+", said)) else 0


def _run_client(program: str, *arguments: str) -> None:
    """Connects as Django does, with the password kept off the command line."""
    from psycopg.conninfo import make_conninfo

    info = connection.connection.info
    # Not `info.dsn`, which adds defaults that an older client does not know.
    address = {"host": info.host, "port": info.port, "user": info.user, "dbname": info.dbname}
    dsn = make_conninfo(**connection.settings_dict["OPTIONS"] | address)
    finished = subprocess.run(
        [
            find_client(program, info.server_version // 10_000),
            "--no-password",
            f"--dbname={dsn}",
            *arguments,
        ],
        env={**os.environ, "PGPASSWORD": info.password},
        capture_output=True,
        text=True,
    )
    if finished.returncode:
        raise BackupError(finished.stderr.strip())
