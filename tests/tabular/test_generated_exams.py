"""Any exam sheet gives the right totals or a question, and the right totals once it is answered."""

import csv
import io
import random
from dataclasses import dataclass

import numpy as np
import pytest

from imports.review import _grade
from tests.analysis.calculators.pasting import pasted
from tests.imports.support import reviewed

pytestmark = pytest.mark.django_db

NAMES = ["Amy", "Ben", "Noor", "Zoe", "Li Wei", "Ó Sé", "O'Neil, Pat", "Jo", "Kai", "A", "Nan"]
AWKWARD = ["Mark", "Max", "Min", "Key", "Marks", "Sum", "Mean", "Count", "N", "SD", "MARK"]
TOPICS = ["Cells", "Genes", "Plants", "Bones", "Blood", "Food", "Soil"]
STATISTICS = {
    "Average": np.mean,
    "Mean": np.mean,
    "Moyenne": np.mean,
    "Total": np.sum,
    "Sum": np.sum,
    "St Dev": lambda cells: np.std(cells, ddof=1),
    "Highest": np.max,
    "Lowest": np.min,
}
EXAMS = 150


@dataclass
class Exam:
    text: str
    totals: list[float]
    roles: dict[str, str]  # What a user would answer, if asked.
    is_lettered: bool
    has_maxima: bool
    most: int


def generated(seed):
    chance = random.Random(seed)
    pick, maybe = chance.choice, lambda share=0.5: chance.random() < share
    size, length, most = chance.randint(5, 14), chance.randint(3, 7), pick([1, 1, 3, 5])
    is_lettered = maybe()
    key = chance.choices("ABCD", k=length)
    if is_lettered:
        most = 1
        answers = [[k if maybe(0.6) else pick("ABCD") for k in key] for _ in range(size)]
        earned = np.array(answers) == np.array(key)
    else:
        answers = earned = np.array(
            [chance.choices(range(most + 1), k=length) for _ in range(size)]
        )
    names = [pick(AWKWARD if maybe(0.25) else NAMES) for _ in range(size)]
    rows = [("person", *person) for person in zip(names, answers, earned.sum(1), strict=True)]
    full = most * length
    has_maxima = maybe(0.4)
    if has_maxima:
        rows.insert(
            pick([0, size]), ("points", pick(["Max points", "Points"]), [most] * length, full)
        )
    if is_lettered:
        label = pick(["Key", "KEY", "Answer key"])
        rows.insert(pick([0, 0, len(rows), size // 2]), ("key", label, key, full))
    for label in chance.sample(list(STATISTICS), pick([0, 0, 1, 2])):
        figures = [round(float(STATISTICS[label](c)), 2) for c in (*earned.T, earned.sum(1))]
        rows.append(("summary", label, figures[:-1], figures[-1]))

    # Each column: its role, its header, and its cell given a row's place, role and total.
    numbers_all, fills_down = maybe(), maybe()

    def where_filled(fills, cell):
        return lambda at, role, total: (
            cell(at) if role == "person" or (fills and role == "key") else ""
        )

    before = [("id", pick(["Name", "Student", "Trainee"]), None)]
    if maybe():
        header = pick(["ID", "Student ID", "Roll No", "ID number", "No", "#"])
        start = pick([1, 1001])
        before.insert(0, ("id", header, where_filled(numbers_all, lambda at: start + at)))
    if maybe():
        classes = pick([["7A"], ["7A", "7B"], [7, 8], ["Red", "Blue"]])
        header = pick(["Class", "Group", "Year", "House"])
        before.append(("detail", header, where_filled(fills_down, lambda at: pick(classes))))
    results = [
        ("total", pick(["Total", "Score", "Insgesamt"]), lambda at, role, total: total),
        ("total", pick(["%", "Score (%)"]), lambda at, role, total: round(100 * total / full)),
        ("total", "Avg", lambda at, role, total: round(total / length, 2)),
        ("total", "Passed", lambda at, role, total: int(total >= full / 2)),
    ]
    after = [column for column in results if maybe(0.3)]
    stem = pick(["Q", "Item ", "", None])
    headers = TOPICS if stem is None else [f"{stem}{number}" for number in range(1, 8)]
    asked = [("answers", header, None) for header in headers[:length]]
    columns = [*before, *asked, *after]

    lines = [["Biology, spring"]] if maybe(0.2) else []
    lines.append([header for _role, header, _cell in columns])
    roles = {f"column-{n}": role for n, (role, *_rest) in enumerate(columns, 1)}
    roles[f"row-{len(lines)}"] = "heading"
    for at, (role, name, cells, total) in enumerate(rows):
        left, right = ([c(at, role, total) if c else name for *_, c in s] for s in (before, after))
        lines.append([*left, *cells, *right])
        roles[f"row-{len(lines)}"] = role
    csv.writer(text := io.StringIO(), delimiter=pick("\t,;")).writerows(lines)
    return Exam(text.getvalue(), earned.sum(1).tolist(), roles, is_lettered, has_maxima, most)


def answered(exam, read):
    """The totals once every question has its true answer, and whether any was asked."""
    given = {}
    while True:
        reading, totals = read(given)
        if not reading.doubts:
            return totals(), bool(given)
        name = reading.doubts[0].name
        assert name not in given
        given[name] = exam.roles[name]


def by_import(exam):
    def read(roles):
        scored = not exam.is_lettered and not exam.has_maxima
        review = reviewed(exam.text, roles=roles, scored=scored, out_of=exam.most)
        assert bool(review.problems) == bool(review.plan.reading.doubts)
        return review.plan.reading, lambda: _grade(review)[0].tolist()

    return answered(exam, read)


def by_calculator(exam):
    def read(roles):
        form = pasted(exam.text, roles)
        assert not form.errors
        return form.table.reading, lambda: form.cleaned_data["matrix"].values.sum(1).tolist()

    return answered(exam, read)


def test_the_importer_and_the_calculators_give_the_right_totals_or_ask():
    unasked = 0
    for exam in map(generated, range(EXAMS)):
        totals, was_asked = by_import(exam)
        assert totals == exam.totals, exam.text
        assert exam.is_lettered or by_calculator(exam)[0] == exam.totals, exam.text
        unasked += not was_asked
    assert unasked > EXAMS / 3  # A reader that always asked would be right too.
