from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.naming import gist, shortened

STEM = "Which of the following statements about the handling of a complaint is true"


def test_labels_that_begin_alike_keep_the_words_that_differ():
    labels = [
        f"{STEM} {place}, according to the handbook for new staff?" for place in ("here", "there")
    ]
    assert shortened(labels, 40) == [
        "Which of … here, according to the handb…",
        "Which of … there, according to the hand…",
    ]


def test_a_label_that_fits_is_whole_and_one_unlike_the_rest_keeps_its_start():
    assert shortened(["Oslo", STEM], 20) == ["Oslo", "Which of the follow…"]


def test_a_lone_label_keeps_both_ends():
    assert gist(f"{STEM} in Oslo?", 40) == "Which of the … is true in Oslo?"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab ", max_size=80), st.text("ab ", max_size=80), st.integers(14, 60))
def test_two_labels_stay_apart_wherever_they_differ(start, end, length):
    one, other = shortened([f"{start}X{end}", f"{start}Y{end}"], length)
    assert one != other
    assert len(one) <= length
