from typing import Any, cast

import numpy as np
from django import forms
from django.core.exceptions import ValidationError
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.change import display
from analysis.blocks.change.figures import Figures
from analysis.blocks.change.people import Side
from analysis.blocks.change.waves import NOBODY, Waves
from analysis.blocks.options import OptionsForm, QuestionField
from analysis.samples.privacy import withheld
from analysis.samples.sample import Sample, UnavailableError
from analysis.totals import require_respondents
from grading.cohort import Cohort
from surveys.access import surveys_to_analyse
from surveys.models import Question, Survey
from surveys.types.naming import naming_questions

# The same words whether or not the survey exists, so that they tell an outsider nothing.
NO_ACCESS = _(
    "The earlier survey has been deleted, or you have no role on it that lets you analyse it."
    " Ask its owner to add you, or choose another in this block’s options."
)


class EarlierField(forms.Field):
    """Takes a survey's id, and cleans to the survey if the sample's reader may analyse it."""

    widget: Any = forms.Select

    def bind(self, sample: Sample) -> None:
        self.surveys = surveys_to_analyse(sample.reader).exclude(pk=sample.survey.pk)
        self.own = sample.survey
        self.widget.choices = self._choices

    def _choices(self) -> list[tuple[int, str]]:
        """Surveys that share a question with this one come first."""
        kin = Question.objects.filter(origin__in=self.own.questions.values("origin"))
        related = set(kin.values_list("survey", flat=True))
        listed = sorted(self.surveys, key=lambda survey: survey.pk not in related)
        return [(each.pk, f"{each.title} ({date_format(each.created_at)})") for each in listed]

    def prepare_value(self, value: Any) -> Any:
        return value.get("survey") if isinstance(value, dict) else value

    def to_python(self, value: Any) -> Survey | None:
        if not (given := str(self.prepare_value(value) or "")):
            return None
        if given == str(self.own.pk):
            raise ValidationError(_("Choose a survey other than this one."))
        if not given.isdecimal() or len(given) > 18:
            raise ValidationError(_("Give the earlier survey’s id, which is a number."))
        if not (survey := self.surveys.filter(pk=int(given)).first()):
            raise ValidationError(NO_ACCESS)
        return survey


class MatchField(QuestionField):
    def empty_choice(self) -> list[tuple[str, str]]:
        return [("", str(_("Any ID that both surveys have")))]


class ChangeOptions(OptionsForm):
    earlier = EarlierField(required=False, label=_("Earlier survey"))
    match = MatchField(
        lambda question: bool(naming_questions([question])),
        lambda sample: [(NOBODY, str(_("Do not match people")))],
        required=False,
        label=_("Match people by"),
        help_text=_("Without a match, the two surveys are compared as separate groups."),
    )

    def __init__(self, sample: Sample, *args: Any, **kwargs: Any) -> None:
        super().__init__(sample, *args, **kwargs)
        cast(EarlierField, self.fields["earlier"]).bind(sample)


@blocks.register
class ChangeSinceEarlier(Block):
    key = "change"
    position = 65
    category = Category.ANSWERS
    title = _("Change")
    description = _("What has changed since a pre-test or an earlier wave of this survey.")
    options_form = ChangeOptions

    def compute(self, sample: Sample, options: Options) -> Data:
        waves = _waves(sample, options)
        figures = Figures(waves)
        total, scales, questions = figures.total(), figures.scales(), figures.questions()
        if not waves.matches:
            raise UnavailableError(
                _("The surveys have no question in common. Give the same questions the same names.")
            )
        return {
            "earlier": {"title": waves.earlier_survey.title},
            "paired": waves.pairing is not None,
            "people": _people(waves),
            "total": total,
            "scales": scales,
            "questions": questions,
            "left_out": [
                {"reason": reason, "questions": some} for reason, some in waves.left_out.items()
            ],
            "notes": display.notes(waves),
        }

    def other_cohorts(self, sample: Sample, options: Options) -> dict[str, Cohort]:
        waves = _waves(sample, options)
        name = f"since {waves.earlier_survey.pk} by {getattr(waves.match_by, 'pk', waves.match_by)}"
        earlier, later = (
            cohort.take(np.isin(np.arange(len(cohort)), rows))
            for cohort, rows in zip((waves.earlier, waves.later), waves.rows, strict=True)
        )
        return {f"{name}, before": earlier, f"{name}, after": later}

    def present(self, data: Data) -> dict[str, Any]:
        return display.card(data)

    def findings(self, data: Data) -> list[Finding]:
        moved = [row for row in display.summaries(data) if row.beyond_chance]
        return [Finding(display.sentence(row), Urgency.INFORM) for row in moved]


def _waves(sample: Sample, options: Options) -> Waves:
    if not options["earlier"]:
        raise UnavailableError(_("Choose the earlier survey in this block’s options."))
    require_respondents(sample)
    if sample.filter.is_on_score:
        raise UnavailableError(
            _(
                "Change is not shown under a filter on scores. People who are picked for a high"
                " score seem to have gained, and those picked for a low one to have lost."
            )
        )
    waves = Waves(sample, options["earlier"], options["match"])
    if not len(waves.earlier):
        raise UnavailableError(_("The earlier survey has no responses."))
    if any(sample.hides(len(rows)) for rows in waves.rows):
        raise UnavailableError(withheld().reason)
    return waves


def _people(waves: Waves) -> Data:
    sample, (before, after) = waves.sample, map(len, waves.rows)
    if (pairing := waves.pairing) is None:
        return {"matched_by": None, "pairs": 0, "before": before, "after": after, "unmatched": []}

    def unmatched(survey: str, side: Side) -> list[Data]:
        groups = {"alone": side.alone, "repeated": side.repeated, "no_id": side.without_id}
        return [
            {
                "survey": survey,
                "why": why,
                "count": withheld() if sample.hides(len(rows)) else len(rows),
                "ids": []
                if sample.public or why == "no_id"
                else list(dict.fromkeys(side.ids.take(rows[: display.MOST_NAMED]).to_pylist())),
            }
            for why, mask in groups.items()
            if len(rows := np.flatnonzero(mask))
        ]

    return {
        "matched_by": pairing.by,
        "pairs": after,
        "before": before,
        "after": after,
        "unmatched": unmatched("earlier", pairing.earlier) + unmatched("later", pairing.later),
    }
