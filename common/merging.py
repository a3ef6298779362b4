"""Forms that save only what their user changed, however long they have been open."""

from datetime import datetime
from hashlib import sha256
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

BASELINE = "baseline"


class MergingForm(forms.BaseForm):
    """Carries a digest of what each field first showed; `initial` must be what is stored now.

    A field that was left alone takes what is stored, so a colleague's change to it stands. One
    that both changed is refused once, with the colleague's value. Check and save the form under
    one lock. `{{ form }}` includes the digests; field by field, add `{{ form.baseline }}`.
    """

    @property
    def baseline(self) -> SafeString:
        """A hidden field with the digests of what is stored now, even for a bound form."""
        digests = " ".join(f"{name}:{_digest(self._stored(name))}" for name in self.fields)
        return format_html('<input type="hidden" name="{}" value="{}">', BASELINE, digests)

    @property
    def changed_data(self) -> list[str]:
        """Those that differ from what is stored."""
        return [name for name in self.fields if not self._is_as_stored(name)]

    def full_clean(self) -> None:
        conflicts = self._merge() if isinstance(self.data, QueryDict) else []
        self.clean_merged()
        for name in conflicts:
            self.add_error(name, self._conflict(name))

    def clean_merged(self) -> None:
        """Override this where you would override `full_clean`."""
        super().full_clean()

    def _merge(self) -> list[str]:
        pairs = (each.partition(":") for each in self.data.get(BASELINE, "").split())
        shown = {name: digest for name, _colon, digest in pairs if name in self.fields}
        mine = {name for name in shown if _digest(self._sent(name)) != shown[name]}
        theirs = {name for name in shown if _digest(self._stored(name)) != shown[name]}
        merged: Any = self.data.copy()  # type: ignore[attr-defined]
        for name in shown:
            if name not in mine or self._was_left_out(name):
                merged.setlist(self.add_prefix(name), self._stored(name))
        self.data = merged
        return [name for name in mine & theirs if not self._is_as_stored(name)]

    def _stored(self, name: str) -> list[str]:
        field = self.fields[name]
        return _texts(field.widget, field.prepare_value(self[name].initial))

    def _sent(self, name: str) -> list[str]:
        if self.fields[name].disabled:
            return self._stored(name)
        return _texts(self.fields[name].widget, self[name].data)

    def _is_as_stored(self, name: str) -> bool:
        return sorted(self._sent(name)) == sorted(self._stored(name))

    def _was_left_out(self, name: str) -> bool:
        widget = self.fields[name].widget
        return bool(widget.value_omitted_from_data(self.data, self.files, self.add_prefix(name)))

    def _conflict(self, name: str) -> str:
        choices = getattr(self.fields[name].widget, "choices", ())
        labels = {str(value): str(label) for value, label in choices}
        theirs = ", ".join(labels.get(text, text) for text in self._stored(name))
        if isinstance(stored := self[name].initial, datetime):
            theirs = date_format(localtime(stored), "DATETIME_FORMAT")
        if not theirs:
            return _("While this was open, somebody cleared it. Save again to use yours.")
        return _(
            "While this was open, somebody changed it to “%(theirs)s”. Save again to use yours."
        ) % {"theirs": theirs}


def _texts(widget: forms.Widget, value: object) -> list[str]:
    """What a browser would send for a widget that shows `value`."""
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if widget.check_test(value) else []
    shown: Any = widget.format_value(value)
    texts = shown if isinstance(shown, list) else [shown or ""]
    return [text for each in texts if (text := str(each).strip().replace("\r\n", "\n"))]


def _digest(texts: list[str]) -> str:
    return sha256(ascii(sorted(texts)).encode()).hexdigest()[:12]
