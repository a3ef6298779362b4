"""Writes that would leave respondents or analysis on old data raise an error instead."""

from __future__ import annotations

import pickle
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models.base import ModelState

RowT = TypeVar("RowT", bound="Guarded")

# The names of what may be written just now, each with the instances that have been saved under it.
_permits: ContextVar[Mapping[str, list[Guarded]]] = ContextVar("permits")


class UnguardedWriteError(RuntimeError):
    """A mistake in the program, never in what somebody typed."""


class EditConflictError(Exception):
    """Somebody else changed these `fields` after this editor had seen them."""

    def __init__(self, fields: Collection[str] = ()) -> None:
        super().__init__(*fields)
        self.fields = list(fields)


@contextmanager
def permit(name: str) -> Iterator[list[Guarded]]:
    saved: list[Guarded] = []
    token = _permits.set({**_permits.get({}), name: saved})
    try:
        yield saved
    finally:
        _permits.reset(token)


class GuardedQuerySet(models.QuerySet[RowT]):
    def update(self, **values: Any) -> int:
        self._check()
        return super().update(**values)

    def delete(self) -> tuple[int, dict[str, int]]:
        self._check()
        return super().delete()

    # As in Django's own, so that a manager has no `delete` and a template calls neither.
    delete.queryset_only = delete.alters_data = update.alters_data = True  # type: ignore[attr-defined]

    def bulk_create(self, objs: Iterable[RowT], *args: Any, **kwargs: Any) -> list[RowT]:
        rows = list(objs)
        for row in rows:
            row.check_permit()
        return super().bulk_create(rows, *args, **kwargs)

    def _check(self) -> None:
        for survey_id in self.order_by().values_list(self.model.survey_key, flat=True).distinct():
            self.model.saved_under_permit(survey_id)


class Guarded(models.Model):
    """A row that can be written only under a `permit`."""

    survey_key: ClassVar[str] = "survey_id"
    permit_name: ClassVar[str]
    how_to_write: ClassVar[str]

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        self.check_permit()
        super().save(**kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.check_permit()
        return super().delete(*args, **kwargs)

    def check_permit(self) -> None:
        # A survey that is not stored yet has no respondents.
        if (survey_id := getattr(self, self.survey_key)) is not None:
            self.saved_under_permit(survey_id).append(self)

    @classmethod
    def saved_under_permit(cls, survey_id: int) -> list[Guarded]:
        saved = _permits.get({}).get(cls.permit_name.format(survey_id))
        if saved is None:
            raise UnguardedWriteError(f"A {cls.__name__} is written only {cls.how_to_write}.")
        return saved


class DesignRow(Guarded):
    """A survey, a question or a section. `surveys.editing.context` says how these change.

    `save()` writes the fields that differ from those it was loaded with, so a colleague's change to
    any other stands. It raises `EditConflictError` if both have changed the same one.
    """

    permit_name = "design of {}"
    how_to_write = "inside `with editing(survey, user):`"
    # Changed only by updates in the database, so saving an instance never writes them back.
    counters: ClassVar[frozenset[str]] = frozenset({"version"})

    # The fields' names, and their values when last read or written. Those are pickled, which is
    # the quickest way to copy the lists and objects among them.
    _seen: tuple[Collection[str], bytes] = ((), pickle.dumps(()))

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        self.check_permit()
        named = kwargs.get("update_fields")
        if named is None and not self._state.adding:
            kwargs["update_fields"] = self._changed_fields()
        models.Model.save(self, **kwargs)
        self._remember(named)

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], **more: Any
    ) -> Self:
        # Without `__init__`, which would set the fields one by one, and send two signals.
        row = cls.__new__(cls)
        vars(row).update(zip(field_names, values, strict=True))
        row._state = ModelState()
        row._state.adding, row._state.db = False, db
        row._seen = (field_names, pickle.dumps(values))
        return row

    def refresh_from_db(self, using: str | None = None, fields: Any = None, **more: Any) -> None:  # type: ignore[override]
        super().refresh_from_db(using, fields, **more)
        self._remember(fields)

    def field_values(self) -> dict[str, Any]:
        names = (field.attname for field in self._meta.concrete_fields if not field.primary_key)
        loaded = vars(self)
        return {n: loaded[n] for n in names if n in loaded and n not in self.counters}

    def become(self, other: Self, names: Collection[str] | None = None) -> None:
        """Take the values of another instance of the same row."""
        for name, value in other.field_values().items():
            if names is None or name in names:
                setattr(self, name, deepcopy(value))
        self._remember(names)

    def catch_up(self, stored: Self) -> None:
        """Take the stored value of each field that has no unsaved change."""
        seen, mine = self._seen_values(), self.field_values()
        self.become(stored, [name for name, value in mine.items() if value == seen.get(name)])

    def _changed_fields(self) -> list[str]:
        stored = type(self)._base_manager.get(pk=self.pk).field_values()
        seen = stored | self._seen_values()
        mine = self.field_values()
        changed = [name for name, value in mine.items() if value not in (seen[name], stored[name])]
        if conflicts := [name for name in changed if stored[name] != seen[name]]:
            raise EditConflictError(conflicts)
        return changed

    def _remember(self, names: Iterable[str] | None) -> None:
        values = self.field_values()
        if names is not None:
            wanted = {getattr(self._meta.get_field(name), "attname", name) for name in names}
            values = {name: value for name, value in values.items() if name in wanted}
        seen = self._seen_values() | values
        self._seen = (list(seen), pickle.dumps(list(seen.values())))

    def _seen_values(self) -> dict[str, Any]:
        names, values = self._seen
        return dict(zip(names, pickle.loads(values), strict=True))
