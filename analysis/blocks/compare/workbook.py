"""Comparisons as a formatted Excel file. Each matrix pastes straight into the kappa calculator."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from analysis.blocks.compare import sentences
from analysis.blocks.compare.comparison import Comparison, Table
from analysis.blocks.compare.display import share
from analysis.blocks.compare.sides import name_of
from analysis.formatting import number
from analysis.samples.sample import Sample
from analysis.stats.crosstab import Association
from analysis.stats.estimate import limits
from analysis.stats.group_means import WelchTest
from common.undefined import Undefined
from tabular.workbook_writing import (
    PERCENT,
    THREE_DECIMALS,
    TWO_DECIMALS,
    Book,
    Sheet,
    Styled,
    TooLargeError,
    Value,
    fitted_width,
)

AGREEMENT_FILL = "E3F4E8"
P_VALUE = "[<0.001]0.00E+00;0.000"
# The workbook repeats each cell up to five times, and is written while the page waits.
MOST_CELLS = 250_000

Tabled = list[tuple[Comparison, Table]]


def workbook(sample: Sample, by: str, comparisons: Sequence[Comparison]) -> Book:
    tables = [(found, found.table) for found in comparisons if found.table]
    if sum(len(found.rows) * len(table.columns) for found, table in tables) > MOST_CELLS:
        raise TooLargeError(
            _("A workbook holds tables of up to %s cells in all. Compare fewer options at once.")
            % number(MOST_CELLS)
        )
    book = Book()
    labels = [label for found in comparisons for label in [*found.rows, _corner(by, found)]]
    columns = max((len(table.columns) for _found, table in tables), default=0)
    widths = [fitted_width(labels, least=24), *[14] * max(columns + 1, 6)]
    sheet = partial(book.sheet, widths=widths, freeze="B1")
    if tables:
        _observed(sheet(_("Observed Frequencies")), by, tables)
        _expected(sheet(_("Expected Frequencies")), by, tables)
        _percentages(sheet(_("Percentages")), by, tables)
    if any(found.means for found in comparisons):
        _means(sheet(_("Means")), by, comparisons)
    _statistics(book.sheet(_("Statistics"), [30, 18, *[13] * 10, 70]), sample, by, comparisons)
    return book


def _corner(by: str, found: Comparison) -> str:
    return f"{by} \\ {name_of(found.question)}"


def _observed(sheet: Sheet, by: str, tables: Tabled) -> None:
    bold = partial(Styled, bold=True)
    for found, table in tables:
        diagonal = found.same_options and found.rows == table.columns
        sheet.heading([_corner(by, found), *table.columns, _("Total")])
        for row, (name, counts) in enumerate(zip(found.rows, table.counts, strict=True)):
            cells = [
                Styled(count, fill=AGREEMENT_FILL if diagonal and column == row else None)
                for column, count in enumerate(counts)
            ]
            sheet.row([bold(name), *cells, bold(table.row_totals[row])])
        sheet.row([bold(_("Total")), *map(bold, table.column_totals), bold(found.n)])
        sheet.row()


def _matrix(
    sheet: Sheet,
    heading: Sequence[str],
    names: Sequence[str],
    rows: Iterable[Iterable[Value]],
    number_format: str,
) -> None:
    sheet.heading(heading)
    for name, values in zip(names, rows, strict=True):
        sheet.row([Styled(name, bold=True), *(Styled(value, number_format) for value in values)])
    sheet.row()


def _expected(sheet: Sheet, by: str, tables: Tabled) -> None:
    for found, table in tables:
        if isinstance(table.test, Undefined):
            sheet.heading([_corner(by, found)])
            sheet.row([table.test.reason])
            sheet.row()
            continue
        heading = [_corner(by, found), *table.columns]
        _matrix(sheet, heading, found.rows, table.test.expected, TWO_DECIMALS)
        heading = [_("Adjusted residuals"), *table.columns]
        _matrix(sheet, heading, found.rows, table.test.adjusted_residuals, TWO_DECIMALS)


def _percentages(sheet: Sheet, by: str, tables: Tabled) -> None:
    for found, table in tables:
        rows = zip(table.counts, table.row_totals, strict=True)
        of_rows = [[share(count, total) for count in counts] for counts, total in rows]
        of_columns = [list(map(share, counts, table.column_totals)) for counts in table.counts]
        for name, values in [(_("Row %"), of_rows), (_("Column %"), of_columns)]:
            heading = [f"{name}: {_corner(by, found)}", *table.columns]
            _matrix(sheet, heading, found.rows, values, PERCENT)


def _means(sheet: Sheet, by: str, comparisons: Sequence[Comparison]) -> None:
    for found in comparisons:
        if not found.means:
            continue
        # xgettext:no-python-format
        interval = [_("95% from"), _("95% to")]
        sheet.heading([_corner(by, found), "n", _("Mean"), _("SD"), *interval])
        for name, group in zip(found.rows, found.means.groups, strict=True):
            figures: list[Value] = [group.mean, group.sd, *limits(group.interval)]
            sheet.row(
                [Styled(name, bold=True), group.n, *(Styled(f, TWO_DECIMALS) for f in figures)]
            )
        sheet.row()


def _statistics(sheet: Sheet, sample: Sample, by: str, comparisons: Sequence[Comparison]) -> None:
    headings = [_("Test"), "n", _("Statistic"), "df", _("df (error)"), "p", _("Holm’s p")]
    effects = [_("Cramér’s V"), _("Eta squared")]
    sheet.heading(
        [_("Question"), *headings, _("Fisher’s p"), _("Simulated p"), *effects, _("Note")]
    )
    figure: Callable[[Value], Styled] = partial(Styled, number_format=THREE_DECIMALS)
    p: Callable[[Value], Styled] = partial(Styled, number_format=P_VALUE)
    tested: list[Value | Styled]
    for found in comparisons:
        name, test, note = name_of(found.question), found.test, sentences.caution(found)
        if isinstance(test, Undefined):
            sheet.row([name, _("No test"), found.n, *[None] * 9, test.reason])
        if isinstance(test, Association):
            tested = [figure(test.chi_square), test.df, None, p(test.p), p(found.adjusted_p)]
            sizes = [p(test.fisher_p), p(test.simulated_p), figure(test.cramers_v), None]
            sheet.row([name, _("Chi-square"), found.n, *tested, *sizes, note])
        if found.means and isinstance(welch := found.means.test, WelchTest):
            adjusted = p(None if found.table else found.adjusted_p)
            tested = [figure(welch.f), welch.df1, figure(welch.df2), p(welch.p), adjusted]
            sizes = [None, None, None, figure(found.means.eta_squared)]
            sheet.row([name, _("Welch’s F"), found.n, *tested, *sizes, "" if found.table else note])
    sheet.row()
    for label, value in [
        (_("Survey"), sample.survey.title),
        (_("Grouped by"), by),
        (_("Filter"), str(sample.filter) or _("None")),
        (_("Made"), timezone.localtime().strftime("%Y-%m-%d %H:%M %Z")),
        (_("Attempts"), sample.attempts_note(first=False)),
        (_("Data"), _("Synthetic: no real people.") if sample.survey.is_synthetic else ""),
    ]:
        if value:
            sheet.row([Styled(label, bold=True), value])
