from tests import reference
from tests.factories import add_question, add_rows, make_survey

GRADES = ["Excellent", "Good", "Fair", "Poor"]


def rated(columns, options=GRADES, owner=None, type="single", **fields):
    """An ungraded survey from `{rater: cells}`. `options` is one list, or a list by rater."""
    survey = make_survey(owner, is_graded=False)
    for name in columns:
        listed = options[name] if isinstance(options, dict) else options
        add_question(survey, type, name=name, options=listed, **fields)
    add_rows(survey, columns)
    return survey


def reference_ratings(name, owner=None):
    design = reference.facts(name)["design"]
    columns = reference.table(name)[design["raters"]].to_dict("list")
    options = [str(label) for label in design.get("categories", [])]
    return rated(columns, options, owner, "single" if options else "number")
