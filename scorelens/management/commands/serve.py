import os
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from filelock import FileLock

from accounts import invitations
from imports.demos import install_demos
from scorelens import server
from surveys.models import Survey

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Bring the database up to date, then serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        host, port = default_address()
        parser.add_argument("--host", default=host, help="default: %(default)s")
        parser.add_argument("--port", default=port, type=int, help="default: %(default)s")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        try:
            address = server.free_address(host, port)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error
        url = settings.SITE_URL or adopt_address(host, port)
        lines = [f"Scorelens is running at {url}/", f"Its data is in {settings.DATA_DIR}"]
        if host in EVERYWHERE and not settings.SITE_URL:
            lines.append("To let other machines in, set SCORELENS_URL to the address they use.")
        if setup_path := prepare_database():
            lines += ["", "Create the administrator with this one-time link:", url + setup_path]
        server.run(address, port, on_start=lambda: print(*lines, sep="\n", flush=True))


def default_address() -> tuple[str, int]:
    """A plain-HTTP public address is served directly. Anything else stays on loopback."""
    url = urlsplit(settings.SITE_URL)
    if url.scheme != "http" or not url.hostname:
        return "127.0.0.1", 8000
    everywhere = "::" if ":" in url.hostname else "0.0.0.0"
    return url.hostname if url.hostname in LOOPBACK else everywhere, url.port or 80


def adopt_address(host: str, port: int) -> str:
    """With no public address set, the one that is listened on stands in."""
    name = "127.0.0.1" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}"
    if host not in LOOPBACK + EVERYWHERE:
        os.environ["SCORELENS_URL"] = url  # For the workers, which read the settings anew.
    return url


def prepare_database() -> str | None:
    """Returns the path of the set-up link, as long as there is no administrator."""
    with FileLock(settings.DATA_DIR / "tmp" / "start.lock"):  # Servers may start together.
        call_command("migrate", verbosity=0)
        if not User.objects.exists() and not Survey.objects.filter(is_synthetic=True).exists():
            install_demos()
        return None if invitations.has_administrator() else invitations.invite(None, is_admin=True)
