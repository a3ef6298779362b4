"""Reads settings from the environment. A bad one raises an error that names it."""

import gettext
import hashlib
import os
import secrets
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import to_language, to_locale
from environ import Env

T = TypeVar("T")

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
STARTTLS_PORTS = (25, 587)
SYSTEM_ZONES = Path("/usr/share/zoneinfo")


def read(name: str, parse: Callable[[str], T], expected: str, default: str = "") -> T:
    """The error leaves the value out, since many hold a password."""
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, LookupError, OSError, ImproperlyConfigured) as error:
        cause = f" ({error})" if isinstance(error, OSError) else ""
        raise ImproperlyConfigured(f"{name} must be {expected}{cause}.") from None


def switch(value: str) -> bool:
    return {"1": True, "true": True, "0": False, "false": False}[value.lower()]


def count(value: str) -> int:
    if int(value) < 1:
        raise ValueError
    return int(value)


def time_zone(value: str) -> str:
    """Django sets the process's clock by it, so the system must know the name too."""
    if SYSTEM_ZONES.exists() and not (SYSTEM_ZONES / value).exists():
        raise ValueError
    return ZoneInfo(value).key


def language(value: str, translations: Path) -> str:
    code = to_language(value)
    if code != "en" and not gettext.find("django", translations, [to_locale(code)]):
        raise ValueError
    return code


def data_folder(value: str) -> Path:
    folder = Path(value).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    return folder


def python_path(code: Path) -> str:
    folders = [str(code), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    return os.pathsep.join(dict.fromkeys(filter(None, folders)))


def secret(folder: Path) -> str:
    file = folder / "secret"
    if not file.exists():
        # Linking a finished file (of mode 0600) lets processes that start together agree on one.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, file)
    return file.read_text().strip()


def site_url(value: str) -> str:
    if not value:
        return ""
    url = urlsplit(value.lower().rstrip("/"))
    extras = url.path or url.query or url.fragment or url.username
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or extras:
        raise ValueError
    return url.geturl()


def database(value: str, folder: Path) -> dict[str, Any]:
    if not value:
        options = {
            # Taking the write lock at BEGIN makes writers queue instead of failing on upgrade.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            ),
        }
        return {"ENGINE": SQLITE, "NAME": folder / "db.sqlite3", "OPTIONS": options}
    with warnings.catch_warnings(action="ignore"):  # Its warning would print the password.
        config: dict[str, Any] = Env.db_url_config(value)
    if config["ENGINE"] != POSTGRESQL or not config["NAME"]:
        raise ValueError
    return config


def broker(value: str) -> str:
    if value and urlsplit(value).scheme not in ("redis", "rediss", "amqp", "amqps"):
        raise ValueError
    return value


def email(value: str) -> dict[str, Any]:
    if value and not (value.startswith("smtp") and urlsplit(value).hostname):
        raise ValueError
    if value.startswith("smtps:"):  # Encrypted from the start, though django-environ says STARTTLS.
        if urlsplit(value).port in STARTTLS_PORTS:
            raise ValueError
        value = value.replace("smtps:", "smtp+ssl:", 1)
    config: dict[str, Any] = Env.email_url_config(value or "dummymail://")
    return config


def static_version(folder: Path) -> str:
    """Changes whenever a static file does, ours or htmx's."""
    digest = hashlib.sha256(version("django-htmx").encode())
    for file in sorted(folder.rglob("*.*")):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:10]
