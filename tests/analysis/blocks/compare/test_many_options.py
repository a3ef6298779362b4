from collections import Counter
from itertools import product

import numpy as np
import pytest

from analysis.blocks.compare import block
from analysis.samples.sample import UnavailableError
from tests.analysis.blocks.agreement.support import rated
from tests.analysis.blocks.compare.test_block import compared
from tests.factories import result

pytestmark = pytest.mark.django_db


def test_two_multiple_choices_of_a_thousand_options_count_every_pair_of_ticks(signed_in, owner):
    labels, random = [f"o{n}" for n in range(1000)], np.random.default_rng(1)
    ticks = [[set(random.integers(990, 1000, 3).tolist()) for _ in range(30)] for _ in range(2)]
    cells = [["|".join(labels[n] for n in each) for each in side] for side in ticks]
    survey = rated({"group": cells[0], "answer": cells[1]}, labels, owner, "multiple")
    counts = np.array(compared(survey).table.counts)
    pairs = Counter(pair for both in zip(*ticks, strict=True) for pair in product(*both))
    assert {(row, column): counts[row, column] for row, column in np.argwhere(counts)} == pairs
    download = signed_in.get(f"/surveys/{survey.pk}/compare/workbook/?by=group&question=answer")
    assert "up to 250,000 cells" in download.text


def test_too_many_cells_at_once_are_refused(monkeypatch):
    monkeypatch.setattr(block, "MOST_CELLS", 16)
    survey = rated({name: ["Good"] for name in ("group", "answer", "other")})
    assert compared(survey).n == 1
    with pytest.raises(UnavailableError, match="Choose one"):
        result(survey, "compare", by="group")
