import numpy as np
import pytest
from django.template import Context, Template

from analysis.formatting import fixed, number, p_clause, percent, signed
from common.undefined import Undefined


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (fixed(-8 / 3, 3), "−2.667"),
        (fixed(-0.0001), "0.00"),
        (fixed(0.125), "0.13"),
        (fixed(np.float32(0.5)), "0.50"),
        (number(np.int64(1200)), "1,200"),
        (number(9.8), "9.8"),
        (signed(0.25), "+0.25"),
        (signed(0.001), "0.00"),
        (percent(0.584), "58%"),
        (percent(0.999), "99%"),
        (p_clause(0.0004), "p < 0.001"),
        (p_clause(0.04996), "p = 0.049"),
        (fixed(float("nan")), "—"),
        (percent(None), "—"),
    ],
)
def test_figures_read_as_people_write_them(shown, expected):
    assert shown == expected


def test_rounding_never_crosses_a_threshold():
    assert fixed(0.69996, 3, [0.7]) == "0.699"
    assert fixed(0.7, 3, [0.7]) == "0.700"
    assert percent(26 / 29, 0, [0.9]) == "89%"
    assert percent(29 / 50, 0, [0.58]) == "58%"
    assert percent(0.624, 0, [0.622]) == "63%"


def test_the_largest_float_can_be_shown():
    assert fixed(1.7e308).startswith("170,000,")


def test_an_undefined_figure_is_a_dash_with_its_reason_as_text():
    page = Template("{% load figures %}{{ x|fixed:3 }}").render(Context({"x": Undefined("a <b>")}))
    assert "—" in page
    assert 'title="a &lt;b&gt;"' in page
