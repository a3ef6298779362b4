import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.utils.translation import gettext as _

from tabular import limits
from tabular.errors import UnreadableError

SIGNATURE = b"PK\x03\x04"
# zipfile raises RuntimeError for a password, and NotImplementedError (one too) for rare methods.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@contextmanager
def open_archive(source: bytes | Path) -> Iterator[zipfile.ZipFile]:
    """A zip file within the limit on unpacked bytes. One that understates its sizes is damaged."""
    try:
        with zipfile.ZipFile(
            io.BytesIO(source) if isinstance(source, bytes) else source
        ) as archive:
            limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
            yield archive
    except DAMAGE:
        raise UnreadableError(
            _("The file is damaged or protected by a password. Save or download it again.")
        ) from None
