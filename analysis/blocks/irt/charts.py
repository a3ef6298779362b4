"""The pictures of a fitted item response model."""

import numpy as np
from django.utils.translation import gettext as _

from analysis.blocks.base import Data
from analysis.charts import Axis, Lines, Marker, MirroredHistogram, Series
from analysis.formatting import percent
from common.undefined import Undefined

CURVES_A_CHART = 6


def person_item_map(data: Data) -> MirroredHistogram:
    edges = data["map_edges"].tolist()
    names: list[list[str]] = [[] for _edge in edges[1:]]
    for row in data["questions"]:
        if not isinstance(row["difficulty"], Undefined):
            names[np.digitize(row["difficulty"], edges[1:-1])].append(row["question"].name)
    return MirroredHistogram(
        _("Person-item map"),
        edges,
        Series(_("Respondents, by ability"), data["map_people"].round().tolist()),
        Series(_("Questions, by difficulty"), [len(column) for column in names]),
        Axis(_("Ability and difficulty")),
        below_names=[", ".join(column) for column in names],
    )


def information(data: Data) -> Lines:
    return Lines(
        _("Test information"),
        data["abilities"].tolist(),
        [Series(_("Information"), data["information"].tolist(), strong=True)],
        _ability_axis(data),
        Axis(_("Information"), low=0),
        markers=[Marker(0, _("Average respondent"))],
    )


def question_curves(data: Data) -> list[Lines]:
    """A few curves to a chart, so that each can be told from the others."""
    rows = data["questions"]
    return [
        Lines(
            _("Question curves"),
            data["abilities"].tolist(),
            [
                Series(row["question"].name, row["curve"].tolist(), dashed=bool(place % 2))
                for place, row in enumerate(rows[start : start + CURVES_A_CHART])
            ],
            _ability_axis(data),
            Axis(_("Chance of a right answer"), 0, 1, percent),
            size="small",
        )
        for start in range(0, len(rows), CURVES_A_CHART)
    ]


def _ability_axis(data: Data) -> Axis:
    return Axis(_("Ability"), float(data["abilities"][0]), float(data["abilities"][-1]))
