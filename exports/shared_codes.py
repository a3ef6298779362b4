"""Giving one label one code in all the questions that offer it, as kappa in SPSS and R needs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from analysis.blocks.agreement.sources import shared_categories
from analysis.samples.groups import can_group, can_measure, divides_people
from common.text import folded
from surveys.models import Question
from surveys.table.answer_table import AnswerTable


@dataclass(frozen=True)
class Coding:
    codes: dict[int, int]  # From each option's own code to the one that is exported.
    # The exported codes in order, including those that only similar questions offer.
    scale: list[int]

    @property
    def is_changed(self) -> bool:
        return any(own != exported for own, exported in self.codes.items())


def codings(questions: Iterable[Question], table: AnswerTable) -> dict[Question, Coding]:
    """For each question that sorts people by option."""
    options = {q: table.options(q) for q in questions if can_group(q)}
    found = {
        question: Coding({o.code: o.code for o in own}, [o.code for o in own])
        for question, own in options.items()
    }
    for family in _families(filter(_has_arbitrary_codes, options)):
        places = shared_categories(family, [options[question] for question in family]).places
        pairs = {(place, option.code) for own in places for option, place in own.items()}
        codes = dict(pairs)
        if not len(pairs) == len(codes) == len(set(codes.values())):
            codes = {place: place + 1 for place in codes}
        scale = [codes[place] for place in sorted(codes)]
        for question, own in zip(family, places, strict=True):
            found[question] = Coding({o.code: codes[place] for o, place in own.items()}, scale)
    return found


def _has_arbitrary_codes(question: Question) -> bool:
    """Whether its codes may be changed: nobody chose them, and they are not a rating's values."""
    return (
        divides_people(question)
        and (question.order_is_guessed or not can_measure(question))
        and all(option.code == option.id for option in question.all_options)
    )


def _families(questions: Iterable[Question]) -> Iterator[list[Question]]:
    """Questions that have most of their labels in common. A rater may not have used them all."""
    families: list[tuple[set[str], list[Question]]] = []
    for question in sorted(questions, key=lambda question: -len(question.stored_options)):
        own = {folded(option.label) for option in question.options}
        for labels, family in families:
            if 2 * len(own & labels) > len(own):
                family.append(question)
                break
        else:
            families.append((own, [question]))
    return (family for _labels, family in families if len(family) > 1)
