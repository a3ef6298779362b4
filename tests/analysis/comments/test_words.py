import pyarrow as pa
import pytest

from analysis.blocks.comments.words import common_terms


def counted(*texts):
    found = common_terms(pa.array(texts, pa.string()))
    return [{term.text: term.count for term in terms} for terms in found]


def test_a_word_counts_once_in_each_comment_whatever_its_capitals_and_punctuation():
    words, _ = counted("Good, good, GOOD work", "(good)", "The lecturer’s work", "a lecturer")
    assert words == {"good": 2, "work": 2, "lecturer": 2}


def test_a_phrase_keeps_its_negation_and_crosses_neither_punctuation_nor_comments():
    texts = ["It was not clear. Lack of feedback", "slides"] * 2
    assert counted(*texts)[1] == {"not clear": 2, "lack of feedback": 2}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Die Vorlesung war gut und die Übung auch", {"vorlesung", "gut", "übung"}),
        ("L’examen est dans la salle et le cours", {"examen", "salle", "cours"}),
        ("El curso y la clase de los profesores", {"curso", "clase", "profesores"}),
        ("Лекции и семинары не для меня", {"лекции", "семинары"}),
        ("शिक्षक और किताब", {"शिक्षक", "किताब"}),
        ("Výuka byla dobrá a to je moc práce", {"výuka", "dobrá", "práce"}),
        ("El trabajo y el tiempo de la clase", {"trabajo", "tiempo", "clase"}),
        ("The war and the men who die in it", {"war", "men", "die"}),
    ],
)
def test_only_the_function_words_of_the_comments_own_language_are_left_out(text, words):
    assert counted(text, text)[0].keys() == words


def test_two_languages_in_one_survey_both_lose_their_function_words():
    texts = [
        "The lab is in the cellar and it was cold",
        "Die Übung ist auf der Wiese und das Labor",
    ]
    assert counted(*texts * 2)[0].keys() == {"lab", "cellar", "cold", "übung", "wiese", "labor"}


def test_chinese_is_counted_in_pairs_of_characters():
    assert counted("作业太多", "喜欢作业")[1] == {"作业": 2}


@pytest.mark.parametrize("texts", [[], ["?"], ["a"], ["...", "👍", "12 12", "12", "''", " "]])
def test_comments_without_words_give_none(texts):
    assert counted(*texts) == [{}, {}]
