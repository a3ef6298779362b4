from decimal import Decimal

from grading import marks
from tests.factories import add_question, add_rows, make_user, result

TYPED = ["oslo", "OSLO", "Oslo", "Oslo", "Bergen", "Bergen", "Bergen", "Christiania", ""]


def tallies(survey):
    (summary,) = result(survey, "question-summary")["questions"]
    return [(tally.answer, tally.count, tally.is_right) for tally in summary.tallies]


def test_short_answers_are_counted_as_the_key_counts_them(survey):
    add_question(survey, "text", answer="oslo")
    add_rows(survey, {"Q1": TYPED})
    assert tallies(survey) == [("Oslo", 4, True), ("Bergen", 3, False), ("Christiania", 1, False)]


def test_a_key_that_minds_capitals_keeps_them_apart(survey):
    add_question(survey, "text", key={"accepted": ["Oslo"], "match_case": True})
    add_rows(survey, {"Q1": TYPED})
    assert tallies(survey)[:2] == [("Bergen", 3, False), ("Oslo", 2, True)]


def test_without_a_key_capitals_and_spacing_do_not_matter(survey):
    add_question(survey, "text")
    add_rows(survey, {"Q1": ["New  York", "new york", "New York", "New York", "Rome"]})
    assert tallies(survey) == [("New York", 4, False), ("Rome", 1, False)]


def test_a_spelling_that_a_marker_gave_full_points_is_marked_right(survey):
    question = add_question(survey, "text", key={"accepted": ["Oslo"], "mark_others": True})
    add_rows(survey, {"Q1": TYPED})
    marks.give(survey.responses.get(number=8), question, make_user("marker"), Decimal(1))
    assert tallies(survey)[2] == ("Christiania", 1, True)
