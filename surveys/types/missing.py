"""Options such as “Not applicable”, which are counted but are no point on a scale."""

import re
from collections.abc import Iterable
from dataclasses import replace

from surveys.models import Option

# Not "No opinion" or "Not sure", which often name a scale's middle.
PHRASE = (
    "n ?a|not applicable|(?:does not|doesnt) apply|(?:i )?(?:do not|dont) know"
    "|(?:i |id |i would )?(?:prefer not to|rather not) (?:say|answer)"
)
USUAL_WORDING = re.compile(rf"(?:\d+ )?(?:{PHRASE})(?: (?:or )?(?:{PHRASE}))?")


def sounds_missing(label: str) -> bool:
    """Also "9 = Don’t know" and "Not applicable (N/A)"."""
    words = re.findall(r"\w+", re.sub("['’]", "", label.casefold()))
    return bool(USUAL_WORDING.fullmatch(" ".join(words)))


def with_usual_missing(options: Iterable[Option]) -> list[Option]:
    return [replace(o, missing=o.missing or sounds_missing(o.label)) for o in options]
