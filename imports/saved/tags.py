"""A survey's tags belong to its design. Which responses carry them is saved beside it."""

from collections.abc import Iterable, Mapping, Sequence

from imports.saved.records import Record
from surveys.models import Question, Survey, Tag
from surveys.storing.tags import put_on, tag_named, tagged_numbers


def tags_in(questions: Iterable[Question]) -> list[Record]:
    tags = Tag.objects.filter(question__in=questions)
    return [{"id": tag.pk, "question": tag.question_id, "name": tag.name} for tag in tags]


def taggings_of(survey: Survey) -> dict[str, list[int]]:
    """The numbers of each tag's responses, by its id."""
    tags = Tag.objects.filter(question__survey=survey)
    return {str(tag.pk): sorted(tagged_numbers(tag).tolist()) for tag in tags}


def build_tags(design: Record, questions: Mapping[int, Question]) -> dict[int, Tag]:
    """By their former ids. Any that exist already are used."""
    return {
        int(record["id"]): tag_named(questions[record["question"]], record["name"])
        for record in design.get("tags", [])
    }


def restore_taggings(
    design: Record, questions: Mapping[int, Question], former_numbers: Sequence[int]
) -> None:
    numbers = {former: number for number, former in enumerate(former_numbers, 1)}
    for former_id, tag in build_tags(design, questions).items():
        tagged = design["taggings"].get(str(former_id), [])
        # A response may have been submitted and tagged while the file was written.
        put_on(tag, [numbers[former] for former in tagged if former in numbers])
