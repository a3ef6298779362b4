"""An HTML table as a Word table, whose heading repeats on every page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bs4 import Tag
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu, Pt
from docx.table import _Cell

from exports.pictures.lettering import width_of
from exports.pictures.styles import classes, style_of, token
from exports.word.paper import TEXT_WIDTH, element, hex_digits
from exports.word.text import Words, words_of, write

# A wider table goes on in another, which repeats the first column.
MOST_COLUMNS = 10
# A table of up to this many rows stays on one page.
SHORT = 8
# In the pixels of `width_of`.
PADDING, LONGEST_WORD, LONGEST_LINE, ROOM = 21, 110, 330, 642


@dataclass(frozen=True)
class Cell:
    words: Sequence[Words] = ()
    is_heading: bool = False
    is_figure: bool = False
    fill: str = ""
    continues: bool = False
    """It is a further column of the cell to its left."""

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.words)

    @property
    def has_bold(self) -> bool:
        return self.is_heading or any("bold" in each.emphasis for each in self.words)


def add_html_table(document: Document, rows: Sequence[Tag]) -> None:
    grid = list(_grid(rows))
    columns = max(map(len, grid), default=0)
    grid = [row + [Cell()] * (columns - len(row)) for row in grid]
    for start in range(1, max(columns, 2), MOST_COLUMNS - 1) if columns else ():
        add_table(document, [[row[0], *row[start : start + MOST_COLUMNS - 1]] for row in grid])


def add_table(document: Document, grid: Sequence[Sequence[Cell]]) -> None:
    widths = _widths(grid)
    table = document.add_table(0, len(widths), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    # Looking a style up by name for each cell would take most of the time.
    style = document.styles["Table Text"].style_id
    for place, cells in enumerate(grid):
        row = table.add_row()
        is_heading = all(cell.is_heading for cell in cells)
        row._tr.get_or_add_trPr().extend(map(element, ["cantSplit", *["tblHeader"] * is_heading]))
        stays_with_next = place < len(grid) - 1 and (is_heading or len(grid) <= SHORT)
        previous = None
        for target, cell in zip(row.cells, cells, strict=True):
            if cell.continues and previous:
                previous = previous.merge(target)
            else:
                _fill(previous := target, cell, style, stays_with_next)
    # Without a paragraph between them, Word joins two tables into one.
    gap = document.add_paragraph().paragraph_format
    gap.space_after, gap.line_spacing = Pt(0), Pt(6)


def _fill(target: _Cell, cell: Cell, style: str, stays_with_next: bool) -> None:
    paragraph = target.paragraphs[0]
    paragraph._p.style = style
    write(paragraph, cell.words, bold=cell.is_heading)
    if stays_with_next:
        paragraph.paragraph_format.keep_with_next = True
    if cell.is_figure:
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    if fill := cell.fill or (cell.is_heading and token("surface-2")):
        target._tc.get_or_add_tcPr().append(element("shd", val="clear", fill=hex_digits(fill)))


def _grid(rows: Sequence[Tag]) -> Iterator[list[Cell]]:
    """A cell that spans rows is written in the first of them."""
    covered: set[tuple[int, int]] = set()
    for down, row in enumerate(rows):
        line: list[Cell] = []
        for source in row.find_all(["th", "td"], recursive=False):
            while (down, len(line)) in covered:
                line.append(Cell())
            cell = _cell(source, is_first=not line)
            for across in range(int(str(source.get("colspan", "1")))):
                spanned = range(down, down + int(str(source.get("rowspan", "1"))))
                covered.update((each, len(line)) for each in spanned)
                line.append(Cell(is_heading=cell.is_heading, continues=True) if across else cell)
        yield line


def _cell(source: Tag, is_first: bool) -> Cell:
    names = classes(source)
    return Cell(
        words_of(source.children),
        is_heading=bool(source.find_parent("thead")),
        is_figure="num" in names or (not is_first and bool(source.find_parent(class_="chart"))),
        fill=style_of(source)["background"] if "heat" in names else "",
    )


def _widths(grid: Sequence[Sequence[Cell]]) -> list[Emu]:
    """Each column gets its longest word, and the rest goes to those whose cells would wrap."""
    least, wanted = [], []
    for column in zip(*grid, strict=True):
        words = (width_of(word, cell.has_bold) for cell in column for word in cell.text.split())
        least.append(min(max(words, default=0), LONGEST_WORD) + PADDING)
        lines = (width_of(cell.text) / (1 + cell.is_heading) for cell in column)
        wanted.append(max(min(max(lines), LONGEST_LINE) + PADDING, least[-1]))
    share = min(max(ROOM - sum(least), 0) / (sum(wanted) - sum(least) or 1), 1)
    widths = [low + (high - low) * share for low, high in zip(least, wanted, strict=True)]
    return [Emu(int(TEXT_WIDTH * width / sum(widths))) for width in widths]
