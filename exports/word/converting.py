"""HTML as headings, paragraphs, lists, tables and pictures. It keeps what a printout would."""

from io import BytesIO
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement
from docx.document import Document

from exports.pictures.layout import picture_of
from exports.pictures.lettering import can_draw, words_in
from exports.pictures.styles import classes
from exports.word.paper import TEXT_WIDTH
from exports.word.tables import Cell, add_html_table, add_table
from exports.word.text import Words, storable, words_of, write

CONTROLS = {"button", "form", "input", "link", "nav", "script", "select", "template", "textarea"}
SCREEN_ONLY = {"no-print", "button", "menu", "pagination", "icon", "block-loading"}
# A card's own title is an h2.
HEADINGS = {"h1": 1, "h2": 1, "h3": 2, "h4": 3, "h5": 3, "h6": 3}
BLOCKS = {
    *HEADINGS,
    *("article", "aside", "blockquote", "details", "div", "dl", "figcaption", "figure", "footer"),
    *("header", "hr", "li", "ol", "p", "pre", "section", "summary", "table", "ul"),
}
# In pixels. A longer chart is cut into pieces, between which a page can end.
TALLEST_PICTURE = 240
FIGURES_ACROSS = 6


def add_html(document: Document, html: str) -> None:
    page = BeautifulSoup(html, "html.parser")
    _prune(page)
    _add_children(document, page, "Normal")


def _prune(parent: Tag) -> None:
    for child in parent.find_all(True, recursive=False):
        names = classes(child)
        is_closed = child.name == "details" and not child.has_attr("open")
        if (
            child.name in CONTROLS
            or child.has_attr("hidden")
            or SCREEN_ONLY.intersection(names)
            or (is_closed and parent.name not in ("th", "td"))
        ):
            child.extract()
        elif "chart" not in names:
            _prune(child)


def _is_block(node: PageElement) -> bool:
    return isinstance(node, Tag) and node.name in BLOCKS


def _add_children(document: Document, parent: Tag, style: str) -> None:
    for is_block, nodes in groupby(parent.children, _is_block):
        if not is_block:
            _add_paragraph(document, words_of(nodes), style)
            continue
        for node in nodes:
            assert isinstance(node, Tag)
            _add_block(document, node, style)


def _add_block(document: Document, block: Tag, style: str) -> None:
    if "chart" in classes(block):
        _add_chart(document, block)
    elif block.name in HEADINGS:
        # The headings in a note rank below the note's own.
        level = min(HEADINGS[block.name] + bool(block.find_parent(class_="prose")), 3)
        _add_paragraph(document, words_of(block.children), f"Heading {level}")
    elif block.name == "table":
        _add_table(document, block)
    elif block.name == "dl":
        _add_figures(document, block)
    elif block.name in ("ul", "ol"):
        _add_list(document, block)
    elif block.name == "pre":
        document.add_paragraph().add_run(storable(block.text).rstrip()).font.name = "Courier New"
    else:
        _add_children(document, block, "Small" if "small" in classes(block) else style)


def _add_paragraph(document: Document, words: list[Words], style: str) -> None:
    if words:
        write(document.add_paragraph(style=style), words)


def _add_list(document: Document, items: Tag) -> None:
    first = int(str(items.get("start", "1")))
    for number, item in enumerate(items.find_all("li", recursive=False), first):
        if item.find(["table", "dl", *HEADINGS]) or item.find(class_="chart"):
            _add_children(document, item, "Normal")
            continue
        inner = [each.extract() for each in item.find_all(["ul", "ol"], recursive=False)]
        for paragraph in item.find_all("p", recursive=False):
            if paragraph.find_previous_sibling():
                paragraph.insert_before(Tag(name="br"))
        words = words_of(item.children)
        if items.name == "ol":  # Word's own numbers would run on from one list to the next.
            _add_paragraph(document, [Words(f"{number}.\t"), *words], "List")
        else:
            _add_paragraph(
                document, words, "List Bullet 2" if items.find_parent("li") else "List Bullet"
            )
        for each in inner:
            _add_list(document, each)


def _add_figures(document: Document, figures: Tag) -> None:
    """Each name with its figure below it."""
    pairs = []
    for name in figures.find_all("dt"):
        lines: list[Words] = []
        for value in name.find_next_siblings(True):
            if value.name != "dd":
                break
            lines += [*[Words("\n")] * bool(lines), *words_of(value.children)]
        pairs.append((Cell(words_of(name.children), is_heading=True), Cell(lines)))
    for start in range(0, len(pairs), FIGURES_ACROSS):
        add_table(document, list(zip(*pairs[start : start + FIGURES_ACROSS], strict=True)))


def _add_table(document: Document, table: Tag) -> None:
    """A row that opens below another, to show a chart or a table, follows the whole table."""
    rows: list[Tag] = []
    details = []
    for row in [row for row in table.find_all("tr") if row.find_parent("table") is table]:
        if rows and (row.table or row.find(class_="chart")):
            details.append((rows[-1].find_all(["th", "td"])[0], row))
        elif row.get_text().strip():
            rows.append(row)
    if table.caption:
        _add_paragraph(document, words_of(table.caption.children), "Small")
    add_html_table(document, rows)
    for name, row in details:
        _add_paragraph(document, words_of(name.children), "Heading 2")
        for cell in row.find_all("td", recursive=False):
            _add_children(document, cell, "Normal")


def _add_chart(document: Document, chart: Tag) -> None:
    if chart.svg:
        _add_picture(document, chart)
    # A table shows what has no drawing, and the names that a picture has no letters for.
    if not chart.svg or not can_draw(words_in(chart)):
        for svg in chart.find_all("svg"):
            svg.extract()
        for table in chart.find_all("table")[-1:]:
            _add_table(document, table)


def _add_picture(document: Document, chart: Tag) -> None:
    for opening in document.paragraphs[-1:]:
        if not opening._p.xpath(".//w:drawing"):
            opening.paragraph_format.keep_with_next = True
    for piece in picture_of(chart).pieces(TALLEST_PICTURE):
        run = document.add_paragraph(style="Chart").add_run()
        shape = run.add_picture(BytesIO(piece.png()), width=TEXT_WIDTH)
        shape._inline.docPr.set("descr", storable(piece.title))
