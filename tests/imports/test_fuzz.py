"""Seeded damage to good files: each is read, or refused with a message, and nothing else."""

import random
import re
from contextlib import suppress

import pytest

from imports.pages.rows import Row
from imports.questions import read_questions
from imports.questions.adding import Additions
from tabular.errors import UnreadableError
from tests.imports.support import SAMPLES, reviewed, sample

ROUNDS = 25
QUESTION_FILES = ["aiken.txt", "gift.txt", "sheet.csv"]
RESPONSE_FILES = sorted({path.name for path in SAMPLES.glob("*.csv")} - {*QUESTION_FILES})
SCRAPS = [
    *'",;|\t\n\r\0\\{}=~#%:-/[]²٣\x1f\u2003',
    *[
        "",
        "",
        "Key",
        "Total",
        "Points",
        "1e999",
        "-1",
        "0",
        "1,500",
        "99/99/99",
        "9" * 30,
        "::",
        "..",
    ],
]


def damaged(name, seed):
    chance = random.Random(f"{name}{seed}")
    pieces = re.split(r'([,;\n" {}])', sample(name).decode())
    for _ in range(chance.choice([1, 2, 5, 20])):
        place = chance.randrange(0, len(pieces), chance.choice([1, 2, 2, 2]))
        pieces[place] = chance.choice(SCRAPS if chance.random() < 0.6 else pieces[::2])
    return "".join(
        pieces[: chance.choice([None, None, None, chance.randrange(len(pieces))])]
    ).encode()


@pytest.mark.django_db
@pytest.mark.parametrize("name", RESPONSE_FILES)
def test_damaged_responses_are_read_or_refused(name):
    read = 0
    for seed in range(ROUNDS):
        with suppress(UnreadableError):
            review = reviewed(damaged(name, seed), scored=seed % 5 == 0, out_of=5)
            rows = [Row(0, entry) for entry in review.plan.entries]
            assert all(len(row.pills) == len(row.draft.options) for row in rows if row.has_options)
            assert all(len(column) == review.plan.size for column in review.converted.answers)
            read += 1

    assert read


@pytest.mark.parametrize("name", QUESTION_FILES)
def test_no_item_of_a_damaged_question_file_is_lost_without_a_word(name, survey):
    kept = 0
    for seed in range(ROUNDS):
        with suppress(UnreadableError):
            found = read_questions(damaged(name, seed))
            items = len(found.drafts) + len(found.left_out)
            built = Additions(survey, found).questions

            assert len(built) + len(found.left_out) == items
            kept += bool(built)

    assert kept
