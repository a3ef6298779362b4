import re

import pytest
from django.conf import settings

STATIC = settings.ASSETS_DIR / "static"
TEMPLATES = sorted((settings.ASSETS_DIR / "templates").rglob("*.*"))
SURFACES = ["bg", "surface", "surface-2"]
TEXT_ON_BACKGROUND = [
    *((text, surface) for text in ["text", "text-muted", "accent-text"] for surface in SURFACES),
    *((tone, back) for tone in ["good", "warn", "bad"] for back in [*SURFACES, f"{tone}-soft"]),
    *((f"chart-{number}", "surface") for number in range(1, 9)),
    ("text-muted", "surface-3"),
    ("text-muted", "accent-soft"),
    ("accent-text", "accent-soft"),
    ("on-accent", "accent"),
    ("on-bad", "bad"),
]


def luminance(colour):
    """Relative luminance as WCAG 2.2 defines it."""
    digits = colour if len(colour) == 6 else "".join(digit * 2 for digit in colour)
    channels = [byte / 255 for byte in bytes.fromhex(digits)]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", [0, 1], ids=["light", "dark"])
def test_text_and_controls_have_enough_contrast(scheme):
    css = (STATIC / "css/tokens.css").read_text().split("@media")[scheme]
    tokens = dict(re.findall(r"--([\w-]+): #(\w+);", css))

    def contrast(*names):
        darker, lighter = sorted(luminance(tokens[name]) for name in names)
        return (lighter + 0.05) / (darker + 0.05)

    assert [pair for pair in TEXT_ON_BACKGROUND if contrast(*pair) < 4.5] == []
    assert contrast("border-control", "surface") >= 3


def test_every_icon_that_a_template_names_is_drawn():
    drawn = set(re.findall(r'id="([\w-]+)"', (STATIC / "icons.svg").read_text()))
    named = {n for path in TEMPLATES for n in re.findall(r'\bicon[ (]"(.+?)"', path.read_text())}
    assert named <= drawn
