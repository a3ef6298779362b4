import io

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tabular.errors import UnreadableError

USUAL = ["utf_8", "utf_16", "cp1252"]
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": gettext_lazy("UTF-16 with no byte-order mark"),
    "cp1252": gettext_lazy("Western (Windows-1252)"),
    "mac_roman": gettext_lazy("Western (Mac)"),
    "cp1250": gettext_lazy("Central European (Windows-1250)"),
    "cp1251": gettext_lazy("Cyrillic (Windows-1251)"),
    "cp1253": gettext_lazy("Greek (Windows-1253)"),
    "cp1254": gettext_lazy("Turkish (Windows-1254)"),
    "cp1255": gettext_lazy("Hebrew (Windows-1255)"),
    "cp1256": gettext_lazy("Arabic (Windows-1256)"),
    "cp1257": gettext_lazy("Baltic (Windows-1257)"),
    "cp874": gettext_lazy("Thai (Windows-874)"),
    "cp932": gettext_lazy("Japanese (Shift JIS)"),
    "cp949": gettext_lazy("Korean (Windows-949)"),
    "gb18030": gettext_lazy("Simplified Chinese (GB 18030)"),
    "cp950": gettext_lazy("Traditional Chinese (Big5)"),
}


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """A file's text, and the encoding that it was read in."""
    # With no sample to judge, the first that fits wins. Judging misreads UTF-8 full of symbols.
    tried = [encoding] if encoding else USUAL
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=tried, preemptive_behaviour=False
    ).best()
    if match is None:
        raise UnreadableError(
            _("The file is not text in %(names)s. Choose its encoding, or save it as “CSV UTF-8”.")
            % {"names": " / ".join(str(ENCODINGS.get(name, name)) for name in tried)},
            "encoding",
        )
    return str(match).removeprefix("\ufeff"), match.encoding


def lines(text: str) -> io.TextIOWrapper:
    """Held as UTF-8, a quarter of what `StringIO` would take."""
    return lines_in(text.encode(), "utf_8")


def lines_in(data: bytes, encoding: str) -> io.TextIOWrapper:
    """Lines ending in CR, LF or both, decoded as they are read."""
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
