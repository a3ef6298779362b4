from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Undefined:
    """A statistic that these data cannot give, with a sentence that says why.

    `makemessages` collects a sentence that is written out in the call. This package cannot import
    Django, so `analysis.apps` supplies `translate`.
    """

    sentence: str
    translate: ClassVar[Callable[[str], str]] = str

    @property
    def reason(self) -> str:
        return Undefined.translate(self.sentence)


Figure = float | Undefined
