from surveys.table.encoding import read_rows
from tests.factories import add_question, answer


def test_huge_and_tiny_numbers_read_back_and_text_beside_them_is_untouched(survey):
    number, text = add_question(survey, "number"), add_question(survey, "text")
    numbers, typed = [6.02e23, -1e90, 1.25e-40, 3.0], '": 602000000000000000000000, \\'
    for value in numbers:
        answer(survey, value, typed)
    rows = read_rows(survey.responses.order_by("number"), [number, text])
    assert rows[number.column].to_pylist() == numbers
    assert set(rows[text.column].to_pylist()) == {typed}
