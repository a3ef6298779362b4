"""Charts laid out as a table: a name that wraps, a strip of SVG, and the value as text."""

from collections.abc import Iterable

from django.utils.safestring import SafeString

from analysis.charts.markup import join, tag


def row(label: object, strip: Iterable[SafeString], value: object) -> SafeString:
    """Written out, since a report draws a thousand."""
    return SafeString(
        f'<tr><th scope="row">{join([label])}</th>'
        f'<td class="chart-strip" aria-hidden="true"><svg>{join(strip)}</svg></td>'
        f'<td class="chart-value">{join([value])}</td></tr>'
    )


def rows(title: str, body: Iterable[SafeString]) -> SafeString:
    return tag("table", tag("tbody", *body), class_="chart-rows", aria_label=title)


def ruler(marks: Iterable[SafeString]) -> SafeString:
    """A row that holds only labels for the strips."""
    strip = tag("td", tag("svg", *marks), class_="chart-strip")
    return tag("tr", tag("td"), strip, tag("td"), class_="chart-ruler", aria_hidden="true")
