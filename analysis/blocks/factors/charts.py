from django.utils.translation import gettext as _

from analysis.blocks.base import Data
from analysis.blocks.factors.sentences import factor_name
from analysis.blocks.factors.solution import SALIENT, Item
from analysis.charts.heatmap import Heatmap
from analysis.charts.lines import Lines
from analysis.charts.parts import Axis, Series
from analysis.formatting import fixed
from analysis.naming import short_titles

FEWEST_IN_SCREE = 10


def scree(data: Data) -> Lines:
    shown = max(FEWEST_IN_SCREE, data["suggested"] + 3)
    found, chance = data["eigenvalues"][:shown], data["chance"][:shown]
    return Lines(
        _("Scree plot"),
        range(1, len(found) + 1),
        [
            Series(_("These answers"), found, strong=True),
            Series(_("Random answers"), chance, tone="muted", dashed=True),
        ],
        x=Axis(_("Factor"), 1, len(found), whole=True),
        y=Axis(_("Eigenvalue"), low=0),
    )


def loadings(data: Data) -> Heatmap:
    """Factor by factor, strongest first. Only loadings that count are tinted."""
    items: list[Item] = sorted(
        data["items"],
        key=lambda item: (not item.factor, item.factor or 0, -max(map(abs, item.loadings))),
    )
    return Heatmap(
        _("Loadings"),
        short_titles([item.question for item in items], 70),
        [factor_name(factor.number) for factor in data["factors"]],
        [[each * (abs(each) >= SALIENT) for each in item.loadings] for item in items],
        texts=[[_loading(each) for each in item.loadings] for item in items],
    )


def factor_correlations(data: Data) -> Heatmap:
    names = [factor_name(factor.number) for factor in data["factors"]]
    values = data["factor_correlations"].tolist()
    return Heatmap(_("Correlations between the factors"), names, names, values, fixed)


def _loading(value: float) -> str:
    # Just beyond −0.3, so that the threshold holds for the size of a negative loading too.
    return fixed(value, 2, (SALIENT, 1e-12 - SALIENT))
