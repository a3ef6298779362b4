from statistics import median
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.key_check.suspects import Evidence, Suspect, can_check, check_keys
from analysis.charts import Axis, Bar, Bars, Lines, Series
from analysis.charts.parts import Chart
from analysis.formatting import percent
from analysis.naming import listed, shortened
from analysis.reliability.scored_test import enough_items, scope_notes, why_withheld
from analysis.samples.sample import Sample
from analysis.stats.key_check import MIN_RESPONDENTS
from common.direction import isolated
from common.markup import plain_text
from surveys.models import Option

# Below this, a wrong key is missed often enough to say so.
SMALL_CLASS = 100
MOST_FINDINGS = 3
MOST_CHARTED = 8
LONGEST_LABEL = 72


@blocks.register
class KeyCheck(Block):
    key = "key-check"
    position = 40
    category = Category.QUIZ
    title = gettext_lazy("Key Check")
    description = gettext_lazy(
        "Questions where stronger respondents prefer another option, and distractors nobody picks."
    )

    def compute(self, sample: Sample, options: Options) -> Data:
        items, withheld = enough_items(sample), why_withheld(sample)
        checked = [] if withheld else list(check_keys(sample, items))
        suspects = [each.suspect for each in checked if each.suspect]
        done = {each.question for each in checked}
        return {
            "suspects": sorted(suspects, key=lambda suspect: -suspect.log_odds),
            "dead_distractors": [each.dead for each in checked if each.dead.shares],
            "checked": len(checked),
            "not_checked": [question for question in items.questions if question not in done],
            "has_choice_questions": any(map(can_check, items.questions)),
            "respondents": len(sample.first.graded),
            "small_class": median(items.asked_counts.tolist()) < SMALL_CLASS,
            "notes": scope_notes(sample, items),
            "withheld": withheld,
        }

    def present(self, data: Data) -> dict[str, Any]:
        return {
            "suspects": [(each, _chart(each), _in_words(each)) for each in data["suspects"]],
            "not_checked": listed(data["not_checked"]),
            "fewest": MIN_RESPONDENTS,
        }

    def findings(self, data: Data) -> list[Finding]:
        suspects = data["suspects"]
        found = [Finding(_review(suspect), Urgency.ACT) for suspect in suspects[:MOST_FINDINGS]]
        if others := [suspect.question for suspect in suspects[MOST_FINDINGS:]]:
            text = _("Also review the key of %(names)s.") % {"names": listed(others)}
            found.append(Finding(text, Urgency.ACT))
        if found or not data["checked"]:
            return found
        text = ngettext(
            "The one key checked raised no flag.",
            "None of the %(count)d keys checked raised a flag.",
            data["checked"],
        ) % {"count": data["checked"]}
        if data["small_class"]:
            text += " " + _("In a class this small, that does not clear a key.")
        return [Finding(text)]


def _review(suspect: Suspect) -> str:
    text = (
        _("Review the key of %(name)s: the answers point clearly to %(suggested)s, not %(key)s.")
        if suspect.strong
        else _("Review the key of %(name)s: the answers may point to %(suggested)s, not %(key)s.")
    )
    return text % {
        "name": isolated(suspect.question.name),
        "suggested": _named(suspect, suspect.suggested_options),
        "key": _named(suspect, suspect.keyed_options),
    }


def _label(suspect: Suspect, option: Option) -> str:
    options = [each.option for each in suspect.evidence]
    labels = shortened([plain_text(each.label) for each in options], LONGEST_LABEL)
    return isolated(labels[options.index(option)])


def _named(suspect: Suspect, options: list[Option]) -> str:
    quoted = [_("“%(label)s”") % {"label": _label(suspect, option)} for option in options]
    return str(get_text_list(quoted, str(suspect.question.kind.key_conjunction)))


def _in_words(suspect: Suspect) -> list[str]:
    """One sentence for each option that the suggestion would change, the new one first."""
    changed = [each for each in suspect.evidence if each.keyed != each.suggested]
    sentences = []
    for each in sorted(changed, key=lambda each: each.keyed):
        figures = {"label": _label(suspect, each.option), "share": percent(each.share)}
        if not each.share:
            text = _("Nobody chose “%(label)s”.")
        elif each.thirds:
            figures |= {"weak": percent(each.thirds[0]), "strong": percent(each.thirds[-1])}
            text = _(
                "“%(label)s” was chosen by %(strong)s of the strongest third"
                " and %(weak)s of the weakest."
            )
        else:
            text = _("“%(label)s” was chosen by %(share)s.")
        sentences.append(text % figures)
    return sentences


def _role(each: Evidence) -> tuple[str, str]:
    """A word and a tone."""
    if each.keyed:
        return _("key"), "1" if each.suggested else "bad"
    return (_("suggested"), "good") if each.suggested else ("", "muted")


def _chart(suspect: Suspect) -> Chart:
    title = _("Who chose each option of %(name)s") % {"name": isolated(suspect.question.name)}
    series, bars = [], []
    ranked = sorted(suspect.evidence, key=lambda e: (not (e.keyed or e.suggested), -e.share))
    for each in (each for each in suspect.evidence if each in ranked[:MOST_CHARTED]):
        label, (role, tone) = _label(suspect, each.option), _role(each)
        bars.append(Bar(label, each.share, tone=tone, note=role))
        if each.thirds:
            name, dashed = f"{label} ({role})" if role else label, tone == "bad"
            series.append(Series(name, each.thirds, tone, dashed=dashed, strong=bool(role)))
    if not series:
        return Bars(title, bars, percent, high=1)
    return Lines(
        title,
        [_("Weakest"), _("Middle"), _("Strongest")],
        series,
        Axis(_("Thirds, by score on the other questions")),
        Axis(_("Share choosing it"), 0, 1, percent),
        size="small",
    )
