"""The templates that + New View offers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from analysis.blocks import blocks
from analysis.blocks.base import GRADING_HINT
from analysis.models import Placement, View
from analysis.samples.sample import Sample
from analysis.workspace import layouts
from analysis.workspace.arranging import create_view, stored_options
from analysis.workspace.layouts import Wanted
from surveys.models import Survey


@dataclass(frozen=True)
class Preset:
    title: StrOrPromise
    description: StrOrPromise
    icon: str
    layout: Callable[[Sample], Iterable[Wanted]]
    needs_grading: bool = False
    shows_findings: bool = False

    def suits(self, survey: Survey) -> bool:
        return survey.is_graded or not self.needs_grading


PRESETS = {
    "blank": Preset(_("Blank view"), _("Choose the blocks yourself."), "plus", lambda sample: ()),
    "smart": Preset(
        _("Smart Report"),
        _("What suits this survey, headed by the main findings."),
        "sparkle",
        layouts.smart_report,
        shows_findings=True,
    ),
    "assessment": Preset(
        _("Assessment Report"),
        _("Results and test quality, for an exam committee."),
        "target",
        layouts.assessment_report,
        needs_grading=True,
    ),
    "questions": Preset(
        _("Question Review"),
        _("Doubtful keys and weak questions, to fix for next time."),
        "search",
        layouts.question_review,
        needs_grading=True,
    ),
    "summary": Preset(
        _("Survey Summary"),
        _("A chart for every question, and responses over time."),
        "chart",
        layouts.survey_summary,
    ),
}


def offered_presets(sample: Sample) -> list[tuple[str, Preset, bool]]:
    return [(key, preset, preset.suits(sample.survey)) for key, preset in PRESETS.items()]


def create_from_preset(survey: Survey, key: str, name: str = "") -> View:
    if (preset := PRESETS.get(key)) is None:
        message = _("There is no template “%(key)s”. The templates are: %(known)s.")
        raise ValidationError(message % {"key": key, "known": ", ".join(PRESETS)})
    if not preset.suits(survey):
        raise ValidationError(GRADING_HINT)
    sample = Sample(survey)
    placements = list(_placements(sample, preset.layout(sample)))
    name = name.strip() or str(preset.title if placements else _("Untitled view"))
    return create_view(survey, name, placements, shows_findings=preset.shows_findings)


def opening_report(survey: Survey) -> View:
    """Where an import lands: the Assessment Report, or without grading the Smart Report."""
    key = "assessment" if survey.is_graded else "smart"
    existing = survey.views.filter(name=str(PRESETS[key].title)).first()
    return existing or create_from_preset(survey, key)


def _placements(sample: Sample, layout: Iterable[Wanted]) -> Iterator[Placement]:
    for wanted in layout:
        block = blocks[wanted.key]
        try:
            options = stored_options(block, sample, wanted.options) if wanted.options else {}
        except ValidationError:
            # The layout guessed at questions that the block cannot take.
            continue
        yield Placement(block=block.key, options=options)
