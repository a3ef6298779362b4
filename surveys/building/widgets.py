from typing import Any

from django import forms


class MarkdownInput(forms.Textarea):
    """Draw it with markdown_field.html, which adds the image button and the preview."""

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"rows": 2, "dir": "auto", "data-markdown": True} | (attrs or {}))


class Switch(forms.CheckboxInput):
    def __init__(self) -> None:
        super().__init__({"class": "switch", "role": "switch"})
