import secrets
from collections.abc import Mapping

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.datastructures import MultiValueDict

from surveys.conditions import Flow
from surveys.editing.outline import Item, Outline, Row, place
from surveys.types.form import Values, last


class Editor(forms.Form):
    """Shows what is stored, or the `values` that were typed; only `submitted` ones are checked."""

    kind: str
    use_required_attribute = False
    # Where to show an error that `surveys.editing` raises under a name that is no field of this
    # form.
    error_places: Mapping[str, str] = {}

    def __init__(
        self,
        outline: Outline,
        item: Item | None,
        values: Values | None = None,
        *,
        preset: str = "",
        submitted: bool = False,
    ) -> None:
        self.outline, self.survey, self.item = outline, outline.survey, item
        if values is None:
            values = self.stored_values(item) if item else self.first_values(preset)
            values = {**values, "version": [item.version if item else ""]}
        self.values = dict(self.completed(values))
        # Several editors can be open at once, so each has ids of its own.
        token = last(values, "token")
        self.token = token if token.isalnum() else f"e{secrets.token_hex(4)}"
        data = MultiValueDict(self.values)
        super().__init__(data if submitted else None, auto_id=f"{self.token}-%s")
        self.initial = {
            name: field.widget.value_from_datadict(data, MultiValueDict(), name)
            for name, field in self.fields.items()
        }

    @property
    def version(self) -> str:
        return last(self.values, "version")

    @property
    def is_follow_up(self) -> bool:
        if self.item is None:
            return False
        flow = Flow(self.survey, self.outline.questions, self.outline.sections)
        return flow.is_follow_up(self.item.rows)

    def completed(self, values: Values) -> Values:
        """Adds what the form did not have when it was last drawn."""
        return values

    def first_values(self, preset: str) -> Values:
        raise NotImplementedError

    def stored_values(self, item: Item) -> Values:
        raise NotImplementedError

    def store(self, user: User) -> list[Row]:
        """Call inside `editing`."""
        raise NotImplementedError

    def place_new(self, rows: list[Row], after: str) -> None:
        place(self.survey, rows, after)

    def refuse(self, error: ValidationError) -> None:
        by_name = error.update_error_dict({})
        for name, errors in by_name.items():
            place = self.error_places.get(name, name)
            self.add_error(
                place if place in self.fields else NON_FIELD_ERRORS, ValidationError(errors)
            )


def ticked(value: object) -> list[str]:
    return ["on"] if value else []


def error_slot() -> forms.Field:
    """Holds the errors of a part of the form that is not one of its fields."""
    return forms.Field(required=False)
