"""An empty document with our page, styles and page numbers."""

import docx
from django.utils import timezone
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor

from exports.pictures.styles import token

TEXT_WIDTH = Mm(170)
# Size, space before and space after, in points; and the colour.
STYLES = {
    "Normal": (10, 0, 5, "text"),
    "Title": (22, 0, 6, "text"),
    "Subtitle": (13, 0, 8, "text-muted"),
    "Heading 1": (14, 14, 4, "accent-text"),
    "Heading 2": (11, 9, 3, "text"),
    "Heading 3": (10, 7, 2, "text"),
    "Small": (8.5, 2, 4, "text-muted"),
    "Table Text": (8.5, 1.5, 1.5, "text"),
    "Chart": (10, 0, 0, "text"),
    "Footer": (8.5, 0, 0, "text-muted"),
}


def blank_document(title: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.last_modified_by, about.comments = title[:255], "", "", ""
    about.created = about.modified = timezone.now()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    _set_styles(document)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(page_number := element("fldSimple", instr="PAGE"))
    page_number.append(footer.add_run("1")._r)
    return document


def element(name: str, **attributes: str) -> BaseOxmlElement:
    """For what python-docx has no method."""
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})


def hex_digits(colour: str) -> str:
    digits = colour.removeprefix("#").upper()
    return digits if len(digits) == 6 else "".join(digit * 2 for digit in digits)


def _set_styles(document: Document) -> None:
    styles = document.styles
    for name, (size, before, after, colour) in STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        font, spacing = styles[name].font, styles[name].paragraph_format
        # A theme's font would overrule ours.
        styles[name].element.get_or_add_rPr()._remove_rFonts()
        font.name, font.size, font.italic = "Arial", Pt(size), False
        font.color.rgb = RGBColor.from_string(hex_digits(token(colour)))
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    borders = element("tblBorders")
    for side in ("top", "bottom", "insideH"):
        borders.append(
            element(side, val="single", sz="4", color=hex_digits(token("border-strong")))
        )
    grid = styles["Table Grid"].element.find(qn("w:tblPr"))
    grid.replace(grid.find(qn("w:tblBorders")), borders)
