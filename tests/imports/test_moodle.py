import csv
import io
import random

import pytest

from analysis.samples.sample import Sample
from tests.imports.support import cells, imported, labels, problem, reviewed, times, totals, types

pytestmark = pytest.mark.django_db

ENGLISH = ["Surname", "First name", "State", "Started", "Completed", "Duration", "Grade/{}"]
GERMAN = ["Nachname", "Vorname", "Status", "Begonnen", "Beendet", "Dauer", "Bewertung/{}"]
WORDS = {
    "en": (ENGLISH, ["Question", "Response", "Right answer"], "14 March 2025  9:10 AM"),
    "de": (GERMAN, ["Frage", "Antwort", "Richtige Antwort"], "14. März 2025 09:10"),
}


def report(out_of, questions, rows, language="en", parts=(0, 1, 2)):
    """`questions` are (text, right answer); `rows` are a grade and then the responses."""
    details, words, when = WORDS[language]
    writer = csv.writer(text := io.StringIO())
    numbered = [f"{words[part]} {n}" for n in range(1, len(questions) + 1) for part in parts]
    writer.writerow([*(header.format(f"{out_of:.2f}") for header in details), *numbered])
    for person, (grade, *responses) in enumerate(rows):
        triples = [
            (q, given, right) for (q, right), given in zip(questions, responses, strict=True)
        ]
        about = [f"S{person}", "Student", "Finished", when, when, "5", f"{grade:.2f}"]
        writer.writerow([*about, *(triple[part] for triple in triples for part in parts)])
    return text.getvalue()


PLANET, CAPITAL = ("Largest: Mars; Jupiter", "Jupiter"), ("Capital?", "Paris")


@pytest.mark.parametrize("parts", [(0, 1, 2), (1, 2)])
def test_a_translated_responses_report_is_known_by_its_shape(parts):
    rows = [(2, "Jupiter", "Paris"), (1, "Mars", "Paris"), (0, "-", "Lyon")]

    survey = imported(report(2, [PLANET, CAPITAL], rows, "de", parts))

    assert totals(survey) == [2, 1, 0]
    assert times(survey)[0] == "2025-03-14T09:10:00+00:00"


@pytest.mark.parametrize("seed", range(12))
def test_points_and_accepted_answers_are_found_from_the_grades_or_asked_about(seed):
    chance = random.Random(seed)
    weights = [chance.choice([1, 1, 2, 3]) for _ in range(4)]
    earns = {"Paris": 1, "Paname": 1, "Lutetia": 0.5, "Lyon": 0, "-": 0, "Jupiter": 1, "Mars": 0}
    questions = [(f"{n}. {text}", right) for n, (text, right) in enumerate([PLANET, CAPITAL] * 2)]
    rows, expected = [], []
    for _ in range(size := chance.choice([8, 60])):
        given = [chance.choice(some) for some in [[*earns][5:], [*earns][:5]] * 2]
        expected.append([earns[cell] for cell in given])
        points = sum(w * credit for w, credit in zip(weights, expected[-1], strict=True))
        rows.append((10 * points / sum(weights), *given))
    content = report(10, questions, rows)

    if problems := reviewed(content).problems:
        assert (problems[0].setting, size) == ("rescore", 8)
    else:
        scores = Sample(imported(content)).counted.scores
        assert (scores.points / scores.items.maxima).tolist() == expected
        assert scores.items.maxima / float(scores.maximum) * sum(weights) == pytest.approx(weights)


def test_grades_that_two_keys_would_explain_are_asked_about():
    questions = [CAPITAL, ("Pi?", "3.14")]
    content = report(2, questions, [(2, "Paris", "3.14"), (1, "Paname", "3.1"), (0, "Lyon", "4")])

    review = reviewed(content)

    assert "differ from the file’s “Grade/2.00” in 1 of 3 rows" in review.problems[0].message
    assert "Add any of these that it accepted: Paname | Lyon" in review.plan.entries[-2].notes[0]
    assert totals(imported(content, corrections={"Q1": {"answer": ["Paris", "Paname"]}})) == [
        2,
        1,
        0,
    ]
    assert totals(imported(content, rescore=True)) == [2, 0, 0]


def test_each_right_pair_of_a_matching_question_earns_its_share():
    question = ("Match: {a; b} -> {1; 2; 3}", "a -> 1; b -> 2")
    rows = [(1, "b -> 2; a -> 1"), (0.5, "a -> 1; b -> 3"), (0, "a -> 2; b -> 1")]

    survey = imported(report(1, [question], rows))

    assert totals(survey) == [1, 0.5, 0]
    assert (types(survey)["Q1"], survey.questions.last().text) == ("matching", "Match:")
    assert labels(survey, "Q1") == ["1", "2", "3"]
    assert cells(survey, "Q1")[0] == "a → 1; b → 2"


def test_embedded_answers_become_blanks():
    question = ("_____ is on the {Loire; Seine}.", "part 1: Paris; part 2: Seine")
    rows = [(1, "part 1: paris; part 2: Seine"), (0.5, "part 1: ; part 2: Seine"), (0, "-")]

    survey = imported(report(1, [question], rows))

    assert totals(survey) == [1, 0.5, 0]
    assert survey.questions.get(type="blanks").text == "[blank 1] is on the [blank 2]."


@pytest.mark.parametrize("end", ["", "\n"])
def test_an_option_may_hold_a_semicolon_or_a_colon(end):
    text = f"Note: pick one{end}: Wait; then go{end}; Ratio: 2{end}; Stop"
    rows = [(1, "Wait; then go"), (0, "Stop"), (0, "Ratio: 2")]

    survey = imported(report(1, [(text, "Wait; then go")], rows))

    assert (types(survey)["Q1"], survey.questions.last().text) == ("single", "Note: pick one")
    assert labels(survey, "Q1") == ["Wait; then go", "Ratio: 2", "Stop"]
    assert cells(survey, "Q1") == [response for _grade, response in rows]


GRADES = "Surname,First name,State,Completed,Grade/2.00,Q. 1 /2.00\n"
MARKED = GRADES + "One,S,Finished,2025-03-14 09:00,1.50,1.50\n"
WAITING = GRADES + "Two,S,Finished,2025-03-14 09:00,Not yet graded,Requires grading\n"


def test_marks_join_a_question_that_waits_for_others():
    survey = imported(WAITING)

    imported(MARKED, into=survey)

    scores = Sample(survey).counted.scores
    assert (scores.totals.tolist(), scores.provisional.tolist()) == ([0, 1.5], [True, False])


def test_a_pending_mark_is_never_added_as_zero():
    assert "still to be given" in problem(WAITING, into=imported(MARKED))
