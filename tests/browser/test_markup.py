from io import BytesIO

from PIL import Image as Pillow

from common import markup
from surveys.editing import images
from tests.factories import add_question, make_survey

LONG = "$" + " + ".join(f"a_{{{n}}} x^{{{n}}}" for n in range(14)) + "$"


def test_formulas_and_diagrams_can_be_read_on_a_dark_phone(new_page):
    survey, file = make_survey(), BytesIO()
    Pillow.new("RGBA", (60, 30), (0, 0, 0, 0)).save(file, "PNG")
    address = images.store_image(BytesIO(file.getvalue()), survey).get_absolute_url()
    text = rf"Is $\boxed{{x}} = \frac{{\cancel{{y}}}}{{\hat A^2}}$ or $g_y$ equal to {LONG}?"
    options = [LONG, f"${LONG}$", markup.image_code("A diagram", address)]
    add_question(survey, text=f"{text}\n\n${LONG}$", options=options)
    add_question(survey, "text", text=f"- 5 + {LONG}")
    page = new_page(viewport={"width": 360, "height": 900}, color_scheme="dark")

    page.goto(f"/s/{survey.token}/")

    edges = page.locator("math > *").evaluate_all(
        "all => all.map(term => term.getBoundingClientRect().right)"
    )
    assert page.locator("math").count() == 7
    assert max(edges) <= 360 == page.evaluate("document.documentElement.scrollWidth")
    box = page.locator("menclose").first
    assert box.evaluate("box => getComputedStyle(box).borderTopWidth") == "1px"
    diagram = Pillow.open(BytesIO(page.get_by_alt_text("A diagram").screenshot()))
    assert diagram.convert("L").getpixel((30, 15)) == 255
