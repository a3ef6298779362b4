import random
from datetime import date
from pathlib import Path

import pytest

from exports.spss.names import RESERVED, legal_names
from surveys.jobs.kinds import JobError
from tests import reference
from tests.exports.support import AWKWARD, LONG, mixed_survey, pspp, rated_survey, sav_of
from tests.factories import add_question, answer, change, reference_test, result


def test_variables_have_labels_levels_and_real_dates(export):
    frame, meta = sav_of(export(mixed_survey(), "sav"))
    assert meta.column_names_to_labels["Team"] == "Which?"
    assert meta.variable_value_labels["Team"] == {1: "R&D", 2: "R D", 3: "Unused"}
    levels = [meta.variable_measure[name] for name in ("Team", "Mood", "Q3", "Q1_points")]
    assert levels == ["nominal", "ordinal", "scale", "scale"]
    assert frame["Day"][2] == date(1999, 12, 31)
    assert frame["Day"].isna().sum() == 4


def test_clashing_names_become_distinct_with_the_originals_as_labels(export, survey):
    for name in ("all", "Q1", "q1", "Total"):
        add_question(survey, name=name, answer="A")
    add_question(survey, name="2nd—try", text="Again?", points=0)
    add_question(survey, "multiple", name="Team", options=["R&D", "R D"], points=0)
    labels = sav_of(export(survey, "sav"))[1].column_names_to_labels
    assert dict([*labels.items()][2:9]) == {
        "all_2": "all",
        "Q1": "Q1",
        "q1_2": "q1",
        "Total_2": "Total",
        "v2nd_try": "2nd—try: Again?",
        "Team_R_D": "Team: R&D",
        "Team_R_D_2": "Team: R D",
    }


def test_any_names_become_legal_and_distinct():
    draw = random.Random(1)
    wanted = [
        "".join(draw.choices("aA1_. é日ß…—²ﬁ", k=draw.choice([1, 2, 70]))) for _ in range(500)
    ]
    names = legal_names(wanted * 2)
    assert len({name.casefold() for name in names} - RESERVED) == len(wanted) * 2
    for name in names:
        assert len(name.encode()) <= 64
        assert name[0].isalpha()
        assert name[-1] not in "._"
        assert " " not in name


def test_a_long_label_is_shortened_with_a_warning_and_kept_whole(export, survey):
    add_question(survey, text="å" * 200, options=["ø" * 99 + "1", "ø" * 99 + "2"], points=0)
    meta = sav_of(export(survey, "sav"))[1]
    assert [label[-2:] for label in meta.variable_value_labels["Q1"].values()] == ["ø1", "ø2"]
    assert "…" in meta.column_names_to_labels["Q1"]
    assert "å" * 200 in "".join(meta.notes).replace("|", "")
    assert "those of Q1 are shortened" in export.warnings[0]


def test_an_answer_too_long_for_spss_names_csv(export, survey):
    add_question(survey, "long-text", points=0)
    answer(survey, "é" * 16_001)
    with pytest.raises(JobError, match=r"“Q1” is over the 32,000 bytes.*CSV"):
        export(survey, "sav")


def test_pspp_gives_the_apps_alpha_and_kr20(export):
    survey = reference_test("training-assessment", "weighted")
    output = pspp(
        export(survey, "sav"),
        "RELIABILITY /VARIABLES=Q1_points TO Q12_points.\n"
        "RELIABILITY /VARIABLES=Q1_binary TO Q12_binary.",
    )
    figures = [output[at + 1] for at, row in enumerate(output) if row[:1] == ["Cronbach's Alpha"]]
    ours = result(survey, "reliability")
    assert [float(row[0]) for row in figures] == pytest.approx(
        [ours["alpha"], ours["kr20"]], abs=1e-6
    )


def test_pspp_gives_the_published_kappa(export):
    output = pspp(export(rated_survey(), "sav"), "CROSSTABS rater_a BY rater_b /STATISTICS=KAPPA.")
    kappa = next(row[row.index("Kappa") + 1] for row in output if "Kappa" in row)
    expected = reference.facts("role-play-ratings")["expected"]["cohen"]["unweighted"]["kappa"]
    assert float(kappa) == pytest.approx(expected["value"], abs=1e-6)


def test_the_manuals_syntax_gives_kappa_when_a_rater_never_used_a_category(export, survey):
    for name in ("rater_a", "rater_b"):
        add_question(survey, name=name, points=0)
    for pair in ["AA"] * 5 + ["AB"] * 2 + ["BB"] * 4 + ["CB"] * 3:
        answer(survey, *pair)
    path = export(survey, "sav")
    manual = (Path(__file__).parents[2] / "docs/export.md").read_text(encoding="utf-8")
    syntax = next(block for block in manual.split("```") if "ADD FILES" in block)

    output = pspp(path, syntax.replace("ratings.sav", str(path)))

    kappa = next(row[row.index("Kappa") + 1] for row in output if "Kappa" in row)
    chance = (7 * 5 + 4 * 9) / 14**2
    assert float(kappa) == pytest.approx((9 / 14 - chance) / (1 - chance), abs=1e-6)


@pytest.mark.parametrize("values", ["labels", "recoded"])
def test_pspp_opens_awkward_names_and_texts_without_a_warning(export, survey, values):
    change(survey, title="日本語" * 30)
    add_question(survey, "text", name="Said", points=0)
    for name in ("all", "q1", "Q1", "_x.", "ß", "SS", "प्रश्न", "質問" * 40, "質問" * 41):
        add_question(survey, name=name, options=[LONG, "'=1"], points=0)
    add_question(survey, "multiple", name="by", options=["R&D", "R D"], points=0)
    for text in AWKWARD:
        answer(survey, text, LONG)
    answer(survey, "", "")
    path = export(survey, "sav", values)
    (sets,) = (line for line in sav_of(path)[1].notes if line.startswith("MRSETS"))
    output = pspp(path, f"{sets}\nLIST Said.\nFREQUENCIES all_2.")
    assert {LONG, "=1+1", "line\x0btab"} <= {cell for row in output for cell in row}
    assert next(row[2] for row in output if row[:1] == ["Missing"]) == "1"
