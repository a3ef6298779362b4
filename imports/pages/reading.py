"""The part of the preview that shows, and lets the user change, how the file was read."""

from typing import Any

from django.utils.translation import gettext as _

from imports import uploads
from imports.dialect import Dialect
from imports.models import Upload
from imports.pages.forms import DialectForm
from imports.review import Review
from tabular.errors import UnreadableError, shorten
from tabular.grid import Grid
from tabular.text import ENCODINGS

FIRST_ROWS = 8
FIRST_COLUMNS = 30


def how_it_was_read(upload: Upload, dialect: Dialect, review: Review | None) -> dict[str, Any]:
    form = DialectForm(initial=vars(dialect) | {"blanks": " | ".join(dialect.blanks)})
    try:
        grid = review.plan.grid if review else uploads.grid_of(upload, dialect)
    except UnreadableError:
        grid = Grid([])
    encoding = ENCODINGS.get(grid.encoding, "")
    if encoding and not dialect.encoding:
        form.offer("encoding", [("", _automatic(encoding)), *ENCODINGS.items()])
    if grid.columns and not encoding:
        del form.fields["encoding"]
    if len(grid.sheets) > 1:
        others = [(name, name) for name in grid.sheets]
        form.offer("sheet", [("", _automatic("" if dialect.sheet else grid.sheet)), *others])
    else:
        del form.fields["sheet"]
    if not dialect.version:
        del form.fields["version"]
    if review:
        plan = review.plan
        found = "" if dialect.source else plan.source.label
        form.offer("source", [("", _automatic(found)), ("plain", _("Plain table"))])
        form.fields["header_row"].widget.attrs["placeholder"] = plan.header_row
        form.fields["key_row"].widget.attrs["placeholder"] = plan.layout.key_row
        if plan.source.key != "plain":
            del form.fields["key_row"]
    first_rows = [
        [shorten(column[row]) for column in grid.columns[:FIRST_COLUMNS]]
        for row in range(min(grid.height, FIRST_ROWS))
    ]
    return {"dialect_form": form, "encoding": encoding, "grid": grid, "first_rows": first_rows}


def _automatic(found: object) -> str:
    return _("Automatic: %(found)s") % {"found": found} if found else _("Automatic")
