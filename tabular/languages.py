"""A few everyday words in every language that Django speaks, for files with translated cells."""

import gettext
from functools import cache
from pathlib import Path

import django.conf
from django.utils.dates import MONTHS, MONTHS_3, MONTHS_ALT
from django.utils.translation import override

LOCALES = Path(django.conf.__file__).with_name("locale")


@cache
def _meanings() -> tuple[dict[str, bool], dict[str, int]]:
    """A word that means different things in two languages is left out."""
    with override(None):
        months = [(n, str(names[n])) for names in (MONTHS, MONTHS_3) for n in MONTHS]
        inflected = [(n, str(name)) for n, name in MONTHS_ALT.items()]
    truths: dict[str, set[bool]] = {"yes": {True}, "no": {False}}
    numbers: dict[str, set[int]] = {}
    for path in LOCALES.glob("*/LC_MESSAGES/django.mo"):
        with path.open("rb") as file:
            language = gettext.GNUTranslations(file)
        for truth, word in ((True, "Yes"), (False, "No")):
            truths.setdefault(_bare(language.gettext(word)), set()).add(truth)
        for number, name in months:
            numbers.setdefault(_bare(language.gettext(name)), set()).add(number)
        for number, name in inflected:
            numbers.setdefault(_bare(language.pgettext("alt. month", name)), set()).add(number)
    return (
        {word: found.pop() for word, found in truths.items() if len(found) == 1},
        {word: found.pop() for word, found in numbers.items() if len(found) == 1},
    )


def _bare(word: str) -> str:
    return word.casefold().strip(".,")


def yes_or_no(word: str) -> bool | None:
    return _meanings()[0].get(_bare(word))


def month_number(word: str) -> int | None:
    return _meanings()[1].get(_bare(word))
