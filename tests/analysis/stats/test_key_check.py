import numpy as np
import pytest
from scipy.special import expit

from analysis.stats.key_check import review_key
from benchmarks.key_check import OPTIONS, key_check, measure, plain_rule, rest_scores, simulate
from tests.analysis.stats.simulated_tests import choices_and_keys, degenerate_matrices


def suggestions(choices, keys):
    rest = rest_scores(choices, keys)
    return [
        review_key(column, range(1, column.max() + 1), {key}, scores).suggested
        for column, key, scores in zip(choices.T, keys, rest.T, strict=True)
    ]


@pytest.mark.parametrize(("respondents", "floor"), [(200, 0.95), (30, 0.7)])
def test_it_finds_wrong_keys_and_leaves_sound_ones(respondents, floor):
    rates = measure(key_check, respondents, tests=50, seed=3)
    assert rates.found >= floor
    assert rates.found >= measure(plain_rule, respondents, tests=50, seed=3).found
    assert rates.false_alarms <= 0.01


@pytest.mark.parametrize(
    "name", ["icar-ability", "training-assessment", "lsat6", "medical-admission-biology"]
)
@pytest.mark.parametrize("copies", [1, 20])
def test_sound_tests_raise_no_flag_however_many_sit(name, copies):
    choices, keys = choices_and_keys(name)
    assert not any(suggestions(np.tile(choices, (copies, 1)), keys))


def test_a_wrong_key_on_any_real_question_is_traced_to_the_right_one():
    choices, keys = choices_and_keys("icar-ability")
    for question, key in enumerate(keys):
        moved = keys.copy()
        moved[question] = key % 6 + 1
        expected = [key if other == question else None for other in range(len(keys))]
        assert suggestions(choices, moved) == expected


def test_a_popular_distractor_on_a_question_unrelated_to_the_rest_is_not_suggested():
    rng = np.random.default_rng(1)
    choices = rng.choice(OPTIONS, 5000, p=[0.2, 0.6, 0.1, 0.1])
    assert review_key(choices, OPTIONS, {1}, rng.binomial(30, 0.6, 5000)).suggested is None


def test_a_key_that_nobody_chose_is_flagged():
    review = review_key(np.full(30, 2), OPTIONS, {1}, np.arange(30))
    assert (review.suggested, review.strong) == (2, True)


def test_accepting_the_right_option_beside_the_wrong_one_settles_the_flag():
    choices, rest = np.repeat([1, 3, 2], [15, 5, 40]), np.arange(60)
    assert review_key(choices, OPTIONS, {1}, rest).suggested == 2
    assert review_key(choices, OPTIONS, {1, 2}, rest).suggested is None


def test_distractors_chosen_by_under_one_in_twenty_are_dead():
    choices = np.repeat([0, 2, 3, 1], [7, 2, 1, 37])
    review = review_key(choices, OPTIONS, {1}, np.arange(47))
    assert review.answered == 40
    assert [use.option for use in review.options if use.dead] == [3, 4]


def test_people_tied_across_a_boundary_are_shared_between_the_thirds():
    review = review_key(np.repeat([1, 2], 6), (1, 2), {2}, np.repeat([0, 1], 6))
    assert review.options[1].thirds == pytest.approx((0, 0.5, 1))


@pytest.mark.parametrize("people", [12, 45, 60])
def test_a_class_gets_the_same_odds_from_the_table_of_ranks(people, monkeypatch):
    rest = np.arange(people) // 2
    choices = np.where(rest > people // 5, 2, np.resize([1, 3, 4, 0], people))
    tabulated = review_key(choices, OPTIONS, {1}, rest)
    monkeypatch.setattr("analysis.stats.key_check.MOST_PEOPLE_TABULATED", 0)
    assert tabulated.suggested == 2
    assert tabulated.log_odds == pytest.approx(review_key(choices, OPTIONS, {1}, rest).log_odds)


def test_row_order_and_option_ids_change_nothing():
    rng = np.random.default_rng(2)
    choices, truth, keys = simulate(rng, 60)
    question = np.flatnonzero(truth != keys)[0]
    column, rest = choices[:, question], rest_scores(choices, keys)[:, question]
    rows, ids = rng.permutation(60), np.array([0, 9, 3, 7, 1])

    before = review_key(column, OPTIONS, {keys[question]}, rest)
    after = review_key(ids[column[rows]], (1, 3, 7, 9), {ids[keys[question]]}, rest[rows])
    assert after.suggested == ids[before.suggested]
    assert after.log_odds == pytest.approx(before.log_odds)


@pytest.mark.filterwarnings("error")
def test_degenerate_answers_give_no_error_and_no_nan():
    for right in degenerate_matrices():
        rest = right[:, 1:].sum(axis=1, dtype=int)
        review = review_key(right[:, 0].astype(int) + 1, OPTIONS, {2}, rest)
        assert (review is None) == (len(right) < 10)
        assert "nan" not in repr(review)


def test_sound_true_or_false_questions_are_seldom_flagged_in_a_small_class():
    rates = measure(key_check, 30, tests=50, seed=3, true_false=True)
    assert rates.found >= 0.5
    assert rates.false_alarms <= 0.01


def test_a_long_list_of_unused_options_does_not_favour_the_popular_distractor():
    rng, ability = np.random.default_rng(1), np.linspace(-2, 2, 30)
    for _ in range(20):
        choices = np.where(rng.random(30) < expit(ability - 0.5), 1, 2)
        assert review_key(choices, range(1, 301), {1}, np.arange(30)).suggested is None
