"""Nothing outside surveys/types/ knows what kind a question is, so a new type is one module."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

from surveys.models import question_types

ROOT = Path(__file__).parents[2]
HOMES = ("surveys/types/", "templates/surveys/types/")
NOT_THE_PRODUCT = ("tests/", "benchmarks/", "docs/", ".")
# These make questions of their own, and so have to say of which type.
AUTHORS = {
    "analysis/workspace/raters/sheet.py",
    "imports/demo_class.py",
    "exports/questions/shapes.py",
    "imports/demo_questionnaire.py",
    "imports/demos.py",
    "imports/layout.py",
    "imports/planning/keys.py",
    "imports/planning/kinds.py",
    "imports/planning/questionnaire/rankings.py",
    "imports/planning/questionnaire/scales.py",
    "imports/questions/aiken.py",
    "imports/questions/answers.py",
    "imports/questions/sheet.py",
}
# Each says which of our types the columns of one tool's download hold.
ADAPTERS = "imports/sources/"
TELLING = ast.ImportFrom | ast.Compare | ast.keyword | ast.Subscript | ast.Attribute


@cache
def flags():
    """Whatever a type answers with a plain yes or no."""
    kinds = question_types.values()
    return {name for kind in kinds for name in dir(kind) if isinstance(getattr(kind, name), bool)}


@cache
def classes():
    """Those of the registered types, and the families between them and `QuestionType`."""
    lines = ([each.__name__ for each in type(kind).__mro__] for kind in question_types.values())
    return {name for line in lines for name in line[: line.index("QuestionType")]}


def names_a_key(node):
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return any(map(names_a_key, node.elts))
    return isinstance(node, ast.Constant) and node.value in list(question_types)


def holds_a_key(node):
    return bool(re.search(r"(^|[._])type$|kind\.key$", ast.unparse(node)))


def reads_a_flag(node):
    match node:
        case ast.Attribute(value=value, attr=name):
            return name in flags() and bool(re.search(r"kind$|_types\[", ast.unparse(value)))
    return False


def knows_a_type(node):
    match node:
        case ast.ImportFrom(module=str(module), names=names) if module.startswith("surveys.types"):
            return any(each.name in classes() for each in names)
        case ast.Compare(left=left, comparators=others):
            sides = [left, *others]
            return any(map(names_a_key, sides)) and any(map(holds_a_key, sides))
        case ast.keyword(arg="type" | "type__in" | "question__type", value=value):
            return names_a_key(value)
        case ast.Subscript(value=ast.Name(id="question_types"), slice=key):
            return names_a_key(key)
    return reads_a_flag(node)


def lines_in_code(source, is_wrong=knows_a_type):
    nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, TELLING))
    return sorted({node.lineno for node in nodes if is_wrong(node)})


def lines_in_template(source):
    keys = "|".join(question_types)
    pattern = (
        rf"""kind\.({"|".join(flags())})\b|(\.type|kind\.key) (==|!=|in|not in) ["']({keys})\b"""
    )
    return [at for at, line in enumerate(source.splitlines(), 1) if re.search(pattern, line)]


def product_files(pattern):
    for folder in ROOT.iterdir():
        if folder.name == "templates" or (folder / "__init__.py").exists():
            for path in folder.rglob(pattern):
                name = path.relative_to(ROOT).as_posix()
                if not name.startswith((*HOMES, *NOT_THE_PRODUCT)) and "/migrations/" not in name:
                    yield name, path.read_text(encoding="utf-8")


def listed(found):
    return "\n".join(f"{name}: {lines}" for name, lines in sorted(found.items()) if lines)


def test_no_code_names_a_type_or_reads_a_flag():
    """Authors and adapters may name a type, but even they may not read its flags."""
    sources = dict(product_files("*.py"))
    assert len(sources) > 300
    assert [name for name in AUTHORS if not lines_in_code(sources[name])] == []
    may_name = {name for name in sources if name in AUTHORS or name.startswith(ADAPTERS)}
    found = {
        name: lines_in_code(source, reads_a_flag if name in may_name else knows_a_type)
        for name, source in sources.items()
    }
    assert not any(found.values()), listed(found)


def test_no_template_names_a_type_or_reads_a_flag():
    templates = [*product_files("*.html"), *product_files("*.jinja")]
    found = {name: lines_in_template(source) for name, source in templates}
    assert len(found) > 100
    assert not any(found.values()), listed(found)


@pytest.mark.parametrize(
    "source",
    [
        "question.kind.is_identifier",
        "question.type == 'rating'",
        "kind.key in ('single', 'multiple')",
        "questions.filter(type='text')",
        "question_types['date']",
        "from surveys.types.text import TextType",
    ],
)
def test_each_way_of_knowing_a_type_is_found(source):
    assert lines_in_code(source) == [1]


def test_each_way_of_knowing_a_type_in_a_template_is_found():
    source = '{% if q.kind.is_identifier %}\n<input type="text">\n{% if q.type == "rating" %}'
    assert lines_in_template(source) == [1, 3]
