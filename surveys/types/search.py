from collections.abc import Iterable

from common.searching import those_containing
from surveys.models import Question


class Search:
    """The words to look for in answers, and which labels of options and parts hold them."""

    def __init__(self, words: str, questions: Iterable[Question]) -> None:
        self.words = words
        # All at once: preparing to search takes longer than searching one question's labels.
        listed = (each for q in questions for each in (*q.stored_options, *q.stored_parts))
        self.labels = those_containing((each["label"] for each in listed), words)
