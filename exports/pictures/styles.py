"""How an element of a chart looks on paper, read from the style sheets that pages use."""

import re
from functools import cache, lru_cache

import soupsieve
from bs4 import BeautifulSoup, Tag
from django.conf import settings
from PIL import ImageColor

Style = dict[str, str]
# The name and classes of each element, from the chart down.
Ancestry = tuple[tuple[str, str], ...]

PIXELS_IN_REM = 16
INHERITED = ("--", "color", "font-weight")
# Comments, and the rules for dark or narrow screens.
IGNORED = re.compile(r"/\*.*?\*/|^@.*?^}", re.DOTALL | re.MULTILINE)
# Stands in for a pseudo-element, so that the other selectors of its rule still apply.
NOTHING = ":not(*)"
RULE = re.compile(r"([^{}]+){([^{}]*)}")
DECLARATION = re.compile(r"([\w-]+):\s*([^;!]*[^;!\s])")
VARIABLE = re.compile(r"var\((--[\w-]+)(?:,\s*([^()]*))?\)")
MIXTURE = re.compile(r"color-mix\(in \w+, (#\w+) ([\d.]+)%, (#\w+)\)")


def style_of(element: Tag) -> Style:
    ancestry = []
    for each in (element, *element.parents):
        ancestry.append((each.name, " ".join(classes(each))))
        if "chart" in classes(each):
            break
    return _computed(tuple(reversed(ancestry)))


def classes(element: Tag) -> list[str]:
    return element.get_attribute_list("class")


def token(name: str) -> str:
    """A colour of the light theme, such as `text-muted`."""
    return _computed(())[f"--{name}"]


def pixels(length: str) -> float:
    if length.endswith("rem"):
        return float(length.removesuffix("rem")) * PIXELS_IN_REM
    return float(length.removesuffix("px"))


@lru_cache(maxsize=2048)
def _computed(ancestry: Ancestry) -> Style:
    """Of two rules that match, the later wins, however specific the earlier is."""
    if not ancestry:
        return _resolved(_rules("tokens.css")[0][1])
    above = _computed(ancestry[:-1])
    style = {name: value for name, value in above.items() if name.startswith(INHERITED)}
    element: Tag = (page := BeautifulSoup("", "html.parser"))
    for name, names in ancestry:
        element.append(child := page.new_tag(name, attrs={"class": names}))
        element = child
    for selector, declarations in _rules("charts.css"):
        if selector.match(element):
            style |= declarations
    return _resolved(style)


@cache
def _rules(sheet: str) -> list[tuple[soupsieve.SoupSieve, Style]]:
    css = IGNORED.sub("", (settings.ASSETS_DIR / "static/css" / sheet).read_text("utf-8"))
    return [
        (soupsieve.compile(selector.replace("::before", NOTHING)), dict(DECLARATION.findall(body)))
        for selector, body in RULE.findall(css)
        if "-child" not in selector
    ]


def _resolved(style: Style) -> Style:
    def resolve(value: str) -> str:
        while VARIABLE.search(value):  # A variable's value or fallback may name another.
            value = VARIABLE.sub(lambda found: style.get(found[1], found[2] or ""), value)
        return MIXTURE.sub(_mixed, value)

    return {name: resolve(value) for name, value in style.items()}


def _mixed(found: re.Match[str]) -> str:
    share = float(found[2]) / 100
    channels = zip(ImageColor.getrgb(found[1]), ImageColor.getrgb(found[3]), strict=True)
    return "#" + bytes(round(a * share + b * (1 - share)) for a, b in channels).hex()
