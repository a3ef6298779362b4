from html import escape
from html.parser import HTMLParser

import pytest
from django.template import Context, Template

from common.markup import literal, plain_text, render, render_inline

IMAGE = "/images/" + "0123456789abcdef" * 2


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_emphasis_and_code_are_rendered():
    assert render("**Not** `a < b`") == "<p><strong>Not</strong> <code>a &lt; b</code></p>"
    assert render("```python\nx = 1\n```") == "<pre><code>x = 1\n</code></pre>"


def test_a_formula_becomes_mathml():
    assert "<mfrac><mrow><mn>1</mn></mrow><mrow><mi>x</mi></mrow></mfrac>" in render(
        r"$\frac{1}{x}$"
    )
    assert render("$$x^2$$").startswith('<math alttext="x^2" display="block">')


def test_a_formula_can_name_the_control_that_it_labels():
    assert elements(render_inline('$a<"b"$'))[0] == (
        "math",
        {"aria-label": 'a<"b"', "display": "inline"},
    )


def test_prices_are_not_formulas():
    assert render("Is it $5 or $10?") == "<p>Is it $5 or $10?</p>"


@pytest.mark.parametrize("latex", ["x^", r"\def\a{\a\a}\a", "x" * 2001], ids=len)
def test_a_formula_that_cannot_be_typeset_shows_its_source(latex):
    assert render(f"${latex}$") == f"<p><code>{latex}</code></p>"


def test_html_stays_text():
    assert render("What does <div> do?") == "<p>What does &lt;div&gt; do?</p>"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[click](javascript:alert(1))",
        r"$\text{<script>alert(1)</script><img src=x onerror=alert(1)>}$",
        r"$\text{<img src=/elsewhere>}$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\style{color:red}{x}$",
        "![tracker](https://example.org/pixel.png)",
    ],
)
def test_nothing_runs_or_loads(text):
    for tag, attributes in elements(render(text)):
        assert tag == "p" or tag.startswith("m")
        assert not {"href", "src", "style", "onerror"} & set(attributes)


def test_an_uploaded_image_keeps_its_description():
    assert elements(render_inline(f"![A cell]({IMAGE})")) == [
        ("img", {"src": IMAGE, "alt": "A cell"})
    ]


@pytest.mark.parametrize(
    "label", ["1. Paris", "- 3", "# of cases", "2*3*4", "x**2 + y**2", "__init__"]
)
def test_a_label_that_only_looks_like_markdown_stays_as_typed(label):
    assert render_inline(label) == plain_text(label) == label


@pytest.mark.parametrize(
    "line",
    ["- 5 + 3", "+ 5 - 3", "1984. By whom?", "> 5 or not?", ">= 5", ">>> print(1)", "# of cases"],
)
def test_a_line_that_only_looks_like_markdown_stays_as_typed(line):
    assert render(line) == f"<p>{escape(line)}</p>"
    assert render(f"Look:\n{line}\nWell?") == f"<p>Look:<br>\n{escape(line)}<br>\nWell?</p>"
    assert plain_text(f"{line}\nWell?") == f"{line} Well?"


def test_lists_quotations_and_headings_are_still_made():
    found = elements(render("# Title\n\n> Said\n\n- 5\n- 3"))
    assert [tag for tag, _attributes in found] == ["h3", "blockquote", "p", "ul", "li", "li"]


def test_a_formula_may_stand_between_brackets():
    assert render(r"2\(x^2\)").startswith('<p>2<math alttext="x^2"')
    assert render(r"\\(x\\) `\(y\)`") == r"<p>\(x\) <code>\(y\)</code></p>"


@pytest.mark.parametrize("words", [r"\\a\(b\) *c* `d` $e$ ~~f~~", "[a](b) <a@b.cd> &lt; < 1"])
def test_literal_words_show_as_they_are(words):
    assert render(literal(words)) == f"<p>{escape(words)}</p>"


def test_plain_text_is_one_line_of_words():
    text = f"Which is **not** $x^2$?\nSee ![a graph]({IMAGE})\n\n```\nprint(1)\n```"
    assert plain_text(text) == "Which is not x^2? See a graph print(1)"


def test_the_plain_text_filter_is_escaped():
    template = Template("{% load markup %}{{ text|plain_text }} {{ text|markdown }}")
    assert template.render(Context({"text": "<b>"})) == "&lt;b&gt; <p>&lt;b&gt;</p>"
