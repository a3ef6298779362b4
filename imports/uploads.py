"""Keeping an uploaded file while its preview is corrected, and reading it only once."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO
from uuid import uuid4

import numpy as np
import orjson
from django.contrib.auth.models import User
from django.utils import timezone
from numpy.typing import NDArray

from imports.choices import Choices
from imports.converting import convert
from imports.dialect import Dialect
from imports.models import LIFETIME, Upload
from imports.planning import Plan, make_plan
from imports.questions.sheet import sheet_questions
from imports.review import Review, review
from surveys.editing.images import forget_unused_images
from surveys.models import Survey
from tabular import load, read_grid
from tabular.archive import open_archive
from tabular.codebook import Description
from tabular.column import Column
from tabular.errors import UnreadableError
from tabular.grid import Grid, Variable
from tabular.roles import Given, Reading

# Up to this size a file is read and stored during the request. A zip may hold far more.
SMALL_BYTES = 500_000
VALUES_AT_ONCE = 1000
CACHE_FORMAT = 2  # An upload may outlive an upgrade, and is then read again.


def keep(file: IO[bytes], name: str, user: User, survey: Survey | None) -> Upload:
    upload = Upload.objects.create(user=user, survey=survey, file_name=name[-255:])
    upload.folder.mkdir(mode=0o700, parents=True)
    with upload.path.open("wb") as kept:
        shutil.copyfileobj(file, kept)
    return upload


def keep_sheet(upload: Upload, data: bytes, name: str) -> None:
    upload.sheet_path.write_bytes(data)
    upload.sheet_name = name[-255:]
    upload.save(update_fields=["sheet_name"])


def delete_expired() -> None:
    deleted, _by_model = Upload.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
    if deleted and not Upload.objects.exists():  # A preview of questions stores their images.
        forget_unused_images()


def is_small(upload: Upload) -> bool:
    size = upload.path.stat().st_size
    if size <= SMALL_BYTES and zipfile.is_zipfile(upload.path):
        with suppress(UnreadableError), open_archive(upload.path) as archive:
            size = sum(member.file_size for member in archive.infolist()) // 4
    return size <= SMALL_BYTES


def sheet_of(upload: Upload, choices: Choices) -> tuple[Grid, Reading]:
    return read_grid(upload.sheet_path.read_bytes()), Reading(Given(choices.sheet_roles))


def plan_of(upload: Upload, choices: Choices) -> Plan:
    sheet = sheet_questions(*sheet_of(upload, choices)) if upload.sheet_name else None
    return make_plan(grid_of(upload, choices.dialect), choices, sheet, upload.survey)


def review_of(upload: Upload, choices: Choices) -> Review:
    return review(convert(plan_of(upload, choices)), upload.file_name)


def is_read(upload: Upload, dialect: Dialect) -> bool:
    return _cache(upload, dialect).exists()


def read(upload: Upload, dialect: Dialect) -> None:
    """Keep the file's cells, or the reason that it has none, in a form that loads at once."""
    arrays = []
    try:
        grid = read_grid(load(upload.path), dialect.encoding, dialect.sheet, dialect.separator)
        facts = vars(replace(grid, columns=[], widths=None))
        facts["sizes"] = [len(column.values) for column in grid.columns]
        arrays = [np.zeros(0) if grid.widths is None else grid.widths]
        arrays += [column.codes for column in grid.columns]
        arrays += _packed(chain.from_iterable(column.values for column in grid.columns))
    except UnreadableError as error:
        facts = {"error": [str(error), error.setting, error.choices]}
    unfinished = upload.folder / f"{uuid4()}.npz"
    np.savez(unfinished, np.frombuffer(orjson.dumps(facts), np.uint8), *arrays)
    unfinished.replace(_cache(upload, dialect))


def grid_of(upload: Upload, dialect: Dialect) -> Grid:
    if not is_read(upload, dialect):
        read(upload, dialect)
    with np.load(_cache(upload, dialect)) as stored:
        arrays = iter(stored.values())  # Each is read only when it is reached.
        facts = orjson.loads(next(arrays).tobytes())
        if "error" in facts:
            raise UnreadableError(*facts["error"])
        widths, sizes = next(arrays), facts.pop("sizes")
        codes, values = list(islice(arrays, len(sizes))), _unpacked(arrays)
        columns = [
            Column(list(islice(values, size)), each)
            for size, each in zip(sizes, codes, strict=True)
        ]
    facts["variables"] = [Variable(**variable) for variable in facts["variables"]]
    facts["codebook"] = {name: Description(**d) for name, d in facts["codebook"].items()}
    return Grid(**facts | {"columns": columns, "widths": widths if len(widths) else None})


def _packed(values: Iterator[str]) -> Iterator[NDArray[np.uint8]]:
    """A few at a time, so that essays are never all copied at once. No tidy cell holds a NUL."""
    while some := list(islice(values, VALUES_AT_ONCE)):
        yield np.frombuffer(b"\0".join(map(str.encode, some)), np.uint8)


def _unpacked(arrays: Iterator[NDArray[np.uint8]]) -> Iterator[str]:
    for packed in arrays:
        yield from map(bytes.decode, packed.tobytes().split(b"\0"))


def _cache(upload: Upload, dialect: Dialect) -> Path:
    settings = [CACHE_FORMAT, dialect.encoding, dialect.sheet, dialect.separator]
    name = hashlib.sha256(orjson.dumps(settings)).hexdigest()
    return upload.folder / f"{name}.npz"
