from tests.surveys.building.support import new_question, open_editor, save


def rows(labels):
    tokens = [f"new{place}" for place in range(len(labels))]
    return {"option": tokens, "option_label": labels, "option_code": [""] * len(labels)}


def stored(question):
    question.refresh_from_db()
    return [(option.code, option.missing) for option in question.options]


def test_a_typed_wording_is_missing_until_its_box_is_cleared(signed_in, survey):
    new_question(signed_in, survey, "rating", **rows(["0", "1", "N/A"]))
    question = survey.questions.get()
    assert stored(question) == [(0, False), (1, False), (2, True)]
    save(signed_in, survey, open_editor(signed_in, survey, question), text="Reworded")
    assert stored(question)[2] == (2, True)
    save(signed_in, survey, open_editor(signed_in, survey, question), option_missing=[])
    assert not stored(question)[2][1]


def test_a_missing_option_takes_no_code_from_the_points_after_it(signed_in, survey):
    new_question(signed_in, survey, "rating", **rows(["N/A", "Low", "High"]))
    assert stored(survey.questions.get()) == [(3, True), (1, False), (2, False)]


def test_every_statement_of_a_grid_shares_them(signed_in, survey):
    values = open_editor(signed_in, survey, new="grid")
    scale = rows(["Low", "High", "Don’t know", "Away"]) | {"option_missing": ["new3"]}
    save(signed_in, survey, values, grid="How was it?", statement_text=["A", "B", "C"], **scale)
    flags = [[flag for _code, flag in stored(row)] for row in survey.questions.all()]
    assert flags == [[False, False, True, True]] * 3
