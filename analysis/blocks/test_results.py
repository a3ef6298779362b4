from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options
from analysis.charts import Bar, Bars
from analysis.formatting import number, percent, reason
from analysis.naming import short_titles
from analysis.samples.privacy import withheld
from analysis.samples.sample import Sample
from analysis.totals import counted_scores, pass_rate, score_notes, share_correct
from common.undefined import Undefined

# From this many questions on, their bars stand in two columns where there is room.
TWO_COLUMNS_FROM = 8
LONGEST_TITLE = 90
# Enough to tell whether partial credit is common.
ROWS_SEEN = 5000


@blocks.register
class TestResults(Block):
    key = "test-results"
    position = 10
    category = Category.QUIZ
    title = _("Test Results")
    description = _("Pass rate, mean, median and range, and the percent correct on each question.")

    def compute(self, sample: Sample, options: Options) -> Data:
        scores = counted_scores(sample)
        scale = scores.comparable
        totals = scale.totals
        passed, failed = int(scores.passed.sum()), int(scores.failed.sum())
        rate = pass_rate(sample, passed, failed, int(scores.provisional.sum()))
        is_hidden = sample.public and isinstance(rate, Undefined)
        notes = score_notes(sample)
        if sample.first is not sample.counted:
            notes.append(str(_("Percent correct uses each person’s first attempt.")))
        if ((scores.points[:ROWS_SEEN] > 0) & ~scores.correct[:ROWS_SEEN]).any():
            notes.append(str(_("Percent correct counts full points only, not partial credit.")))
        return {
            "respondents": len(totals),
            "in_percent": scale.in_percent,
            "maximum": scale.maximum,
            "pass_mark": scale.pass_mark,
            "pass_percent": float(scores.pass_percent),
            "pass_rate": rate,
            "passed": rate if is_hidden else passed,
            "failed": rate if is_hidden else failed,
            "provisional": bool(scores.provisional.any()),
            "mean": float(totals.mean()),
            "median": float(np.median(totals)),
            "lowest": withheld() if sample.public else float(totals.min()),
            "highest": withheld() if sample.public else float(totals.max()),
            "questions": [
                {"question": question, "correct": share_correct(sample, sample.first.scores, place)}
                for place, question in enumerate(scores.questions)
            ],
            "notes": notes,
            "is_chosen_by_score": sample.filter.is_on_score,
        }

    def present(self, data: Data) -> dict[str, Any]:
        titles = short_titles([row["question"] for row in data["questions"]], LONGEST_TITLE)
        bars = list(map(Bar, titles, (row["correct"] for row in data["questions"])))
        half = (len(bars) + 1) // 2
        columns = [bars[:half], bars[half:]] if len(bars) >= TWO_COLUMNS_FROM else [bars]
        title = str(_("Percent correct per question"))
        return {
            "sentence": _sentence(data),
            "charts": [Bars(title, column, percent, high=1) for column in columns],
            "shares": {name: _share(data, name) for name in ("mean", "median")},
            "unscored": [row for row in data["questions"] if reason(row["correct"])],
        }

    def findings(self, data: Data) -> list[Finding]:
        """None under a filter on score: it is no news that those picked for passing have passed."""
        return [] if data["is_chosen_by_score"] else [Finding(_sentence(data))]


def _share(data: Data, name: str) -> str:
    return percent(round(data[name] / data["maximum"], 12), 1, [data["pass_percent"] / 100])


def _sentence(data: Data) -> str:
    words = {
        "passed": number(data["passed"]),
        "respondents": number(data["respondents"]),
        "rate": percent(data["pass_rate"]),
        "mean": number(data["mean"], 2, [data["pass_mark"]]),
        "maximum": number(data["maximum"]),
        "mark": number(data["pass_mark"], 4),
    }
    mean = _("The mean score is %(mean)s out of %(maximum)s, against a pass mark of %(mark)s.")
    if data["in_percent"]:
        mean = _("The mean score is %(mean)s%%, against a pass mark of %(mark)s%%.")
    if data["provisional"]:
        mean = _("The mean score so far is %(mean)s out of %(maximum)s, with marks still to come.")
    if why := reason(data["pass_rate"]):
        return f"{mean % words} {why}"
    passes = _("%(passed)s of %(respondents)s passed (%(rate)s).")
    return f"{passes % words} {mean % words}"
