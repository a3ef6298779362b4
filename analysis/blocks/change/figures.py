"""The change in the total, in each scale and in each question."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from analysis.blocks.change.questions import Match, labelled
from analysis.blocks.change.rows import Row, Unit, adjusted, is_rare, row_of
from analysis.blocks.change.waves import Waves
from analysis.samples.groups import (
    MOST_GROUPS,
    can_group,
    can_measure,
    is_graded,
    measured,
    members,
)
from analysis.samples.privacy import withheld
from common.markup import plain_text
from common.text import folded
from common.undefined import Undefined
from grading.cohort import Cohort
from grading.scales import scale_scores
from grading.scoring import DECIMALS, Scores
from surveys.models import Option, Question, Scale, Treatment
from surveys.table.storage import Floats, Mask


class Figures:
    """Sorts the matched questions by how they can be compared, and tells `waves` of the rest."""

    def __init__(self, waves: Waves) -> None:
        self.waves = waves
        self.scored: list[Match] = []
        self.rated: list[Match] = []
        self.chosen: list[Match] = []
        for match in waves.matches:
            if reason := self._sort(match):
                waves.leave_out(match.later, reason)
        matched = {q for match in waves.matches for q in (match.earlier, match.later)}
        for cohort, reason in (
            (waves.earlier, _("Only in the earlier survey.")),
            (waves.later, _("Only in this survey.")),
        ):
            for question in cohort.questions:
                if question not in matched and _has_figures(question):
                    waves.leave_out(question, reason)

    def total(self) -> Row | None:
        """Over the questions that both surveys score, each worth what it is in the later one."""
        if not self.scored:
            return None
        weights = [float(match.later.points) for match in self.scored]
        before, first = _totals(self.waves.earlier, [m.earlier for m in self.scored], weights)
        after, second = _totals(self.waves.later, [m.later for m in self.scored], weights)
        unit, maximum, notes = Unit.POINTS, round(sum(weights), DECIMALS), []
        if not (np.isclose(first, maximum).all() and np.isclose(second, maximum).all()):
            before, after = _percents(before, first), _percents(after, second)
            unit, maximum = Unit.PERCENT, 100.0
            notes.append(_("People were given different questions, so totals are in percent."))
        scores = self.waves.earlier.scores, self.waves.later.scores
        if any(sum(q.points > 0 for q in each.questions) > len(self.scored) for each in scores):
            message = _("Counts only the questions that both surveys score (%(count)d).")
            notes.append(message % {"count": len(self.scored)})
        if any(match.earlier.points != match.later.points for match in self.scored):
            notes.append(_("Both totals use this survey’s points for each question."))
        notes.append(_altered(self.scored))
        note = " ".join(filter(None, notes))
        row = row_of(self.waves, _("Total score"), unit, before, after, maximum, note=note)
        return adjusted([self._untested_if_filtered(row, self.scored)])[0]

    def scales(self) -> list[Row]:
        """A scale of either survey is scored in both by one rule: the later one's, if it has it."""
        waves, rows = self.waves, []
        scales: dict[str, Scale] = {}
        for scale in (*waves.sample.private.scales, *waves.earlier_sample.scales):
            scales.setdefault(folded(scale.name), scale)
        for scale in scales.values():
            own, reverse = set(scale.questions), set(scale.reverse)
            shared = [match for match in self.rated if own & {match.earlier, match.later}]
            if not shared:
                continue
            turned = [m.with_same_ends() for m in shared if reverse & {m.earlier, m.later}]
            widened = {q: q for match in turned for q in (match.earlier, match.later)}
            before, after = (
                scale_scores(
                    replace(
                        scale,
                        questions=tuple(widened.get(q, q) for q in questions),
                        reverse=tuple(widened),
                    ),
                    cohort.table,
                )
                for cohort, questions in (
                    (waves.earlier, [match.earlier for match in shared]),
                    (waves.later, [match.later for match in shared]),
                )
            )
            note = _altered(shared)
            if len(shared) < len(own):
                message = _("Uses the %(shared)d of its %(all)d questions that can be compared.")
                note = f"{message % {'shared': len(shared), 'all': len(own)}} {note}".strip()
            row = row_of(waves, scale.name, Unit.MEAN, before, after, note=note)
            rows.append(self._untested_if_filtered(row, shared))
        return adjusted(rows)

    def questions(self) -> list[Row]:
        earlier, later, rows = self.waves.earlier, self.waves.later, []
        scored, rated, chosen = map(set, (self.scored, self.rated, self.chosen))
        for match in self.waves.matches:
            if match.later in self.waves.sample.filtered_questions:
                self.waves.leave_out(match.later, _("The filter fixes the answer."))
                continue
            name, text = match.later.name, plain_text(match.later.text)
            about = {"text": "" if text == name else text, "note": _alterations(match)}
            if match in scored:
                before, after = _credit(earlier, match.earlier), _credit(later, match.later)
                rows.append(row_of(self.waves, name, Unit.PERCENT, before, after, 100.0, **about))
            elif match in rated:
                before = measured(match.earlier, earlier.table)
                after = measured(match.later, later.table)
                rows.append(row_of(self.waves, name, Unit.MEAN, before, after, None, **about))
            elif match in chosen:
                rows += self._shares(match, about)
        return adjusted(rows)

    def _untested_if_filtered(self, row: Row, matches: list[Match]) -> Row:
        """People who are picked by a later answer seem to have moved towards it."""
        fixed = set(self.waves.sample.filtered_questions)
        if self.waves.pairing is None or not any(match.later in fixed for match in matches):
            return row
        untested = Undefined("It is not tested, because the filter fixes part of the score.")
        return replace(row, interval=untested, p=untested)

    def _sort(self, match: Match) -> str:
        """Returns why the match cannot be compared, if it cannot."""
        both = match.earlier, match.later
        if not any(map(_has_figures, both)):
            return ""
        if match.is_reworded and match.earlier.origin != match.later.origin:
            return _("The name is the same but the wording is not, so it may be another question.")
        if all(map(_counts_in_total, both)):
            reason, among = self._why_not_scored(match), self.scored
        elif any(map(_counts_in_total, both)):
            return _("Only one of the surveys scores it.")
        elif any(map(can_measure, both)):
            tables = self.waves.earlier.table, self.waves.later.table
            reason, among = match.why_not_measured(*tables), self.rated
        else:
            reason, among = _why_not_counted(match), self.chosen
        if not reason:
            among.append(match)
        return reason

    def _why_not_scored(self, match: Match) -> str:
        sides = (self.waves.earlier.scores, match.earlier), (self.waves.later.scores, match.later)
        for scores, question in sides:
            place = scores.places[question]
            if question.treatment == Treatment.CREDITED:
                return _("Everyone is credited for it in one of the surveys.")
            if scores.waiting[place]:
                return _("Some answers are still to be marked.")
            if not scores.asked_counts[place]:
                return _("In one of the surveys, nobody was given it.")
        return ""

    def _shares(self, match: Match, about: dict[str, str]) -> Iterator[Row]:
        """For each option, the percentage who chose it among those who answered."""
        waves = self.waves
        then = labelled(waves.earlier.table.options(match.earlier))
        now = labelled(waves.later.table.options(match.later))
        sides = _chose(waves.earlier, match.earlier, then), _chose(waves.later, match.later, now)
        rows = []
        for label, option in (now | then | now).items():
            before, after = (chose.get(label, chose[None]) for chose in sides)
            name = f"{match.later.name}: {plain_text(option.label)}"
            row = row_of(self.waves, name, Unit.PERCENT, before, after, None, **about)
            if waves.sample.public and is_rare(waves, before, after):
                waves.leave_out(match.later, withheld().reason)
                return
            if any((values == 100).any() for values in waves.compared(before, after)):
                rows.append(row)
        yield from rows


def _counts_in_total(question: Question) -> bool:
    return is_graded(question) and question.is_scored and question.points > 0


def _has_figures(question: Question) -> bool:
    return _counts_in_total(question) or can_measure(question) or can_group(question)


def _why_not_counted(match: Match) -> str:
    if match.earlier.type != match.later.type:
        return _("The type of question differs.")
    if max(len(match.earlier.options), len(match.later.options)) > MOST_GROUPS:
        return _("There are more than %(most)d options.") % {"most": MOST_GROUPS}
    return _("The options or their codes differ.") if match.has_other_options else ""


def _alterations(match: Match) -> str:
    found = [_("The wording differs.")] if match.is_reworded else []
    if _counts_in_total(match.later):
        found += [_("The options differ.")] if match.has_other_options else []
        found += [_("The key or the penalty differs.")] if match.has_other_key else []
    return " ".join(found)


def _altered(matches: list[Match]) -> str:
    if not (count := sum(bool(_alterations(match)) for match in matches)):
        return ""
    return _("Includes questions that differ between the surveys (%(count)d).") % {"count": count}


def _share_of_points(scores: Scores, question: Question) -> tuple[Floats, Mask]:
    """Each person's credit, and whether they were given the question."""
    place = scores.places[question]
    return np.divide(scores.points[:, place], float(question.points)), scores.asked[:, place]


def _credit(cohort: Cohort, question: Question) -> Floats:
    credit, asked = _share_of_points(cohort.scores, question)
    return 100 * credit if asked.all() else np.where(asked, 100 * credit, np.nan)


def _totals(
    cohort: Cohort, questions: list[Question], weights: list[float]
) -> tuple[Floats, Floats]:
    """Each person's points, and the most that they could have earned."""
    totals, maxima = np.zeros(len(cohort)), np.zeros(len(cohort))
    for question, weight in zip(questions, weights, strict=True):
        credit, asked = _share_of_points(cohort.scores, question)
        totals += weight * credit
        maxima += weight if asked.all() else weight * asked
    return totals.round(DECIMALS), maxima


def _percents(totals: Floats, maxima: Floats) -> Floats:
    return 100 * totals / np.where(maxima > 0, maxima, np.nan)


def _chose(
    cohort: Cohort, question: Question, options: dict[str, Option]
) -> dict[str | None, Floats]:
    """By label: 100 for who chose it, 0 for who chose another. None stands for an absent option."""
    ticks = {label: members(question, cohort.table, each.id) for label, each in options.items()}
    nobody = np.where(np.any([np.zeros(len(cohort), bool), *ticks.values()], axis=0), 0.0, np.nan)
    return {None: nobody, **{label: nobody + 100 * chose for label, chose in ticks.items()}}
