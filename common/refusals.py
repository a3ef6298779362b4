"""A form's errors, for where its fields are not shown beside them."""

from django import forms
from django.core.exceptions import ValidationError

ABOUT_A_FIELD = "about-a-field"


def refusal(form: forms.BaseForm) -> ValidationError:
    """Calls each field by its label, which is all that a reader of the pages knows of it."""
    errors = []
    for name, problems in form.errors.items():
        for problem in problems:
            if name in form.fields:
                words = {"label": form[name].label, "name": name, "problem": problem}
                errors.append(ValidationError("%(label)s: %(problem)s", ABOUT_A_FIELD, words))
            else:
                errors.append(ValidationError(str(problem)))
    return ValidationError(errors)


def for_programs(error: ValidationError) -> ValidationError:
    """Calls each field by its name instead, which is what a command or the API was given."""
    for each in getattr(error, "error_list", ()):
        if each.code == ABOUT_A_FIELD:
            each.message = "%(name)s: %(problem)s"
    return error
