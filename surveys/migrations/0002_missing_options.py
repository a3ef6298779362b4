"""Options gain two flags: `missing`, and `from_answers` for those that an import found."""

from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import F

from surveys.editing.worded_scales import is_worded_scale
from surveys.types.missing import sounds_missing


def flag_options(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("surveys", "Question")._base_manager
    imported = _made_by_an_import(apps)
    for question in questions.exclude(stored_options=[]).iterator():
        labels = [option["label"] for option in question.stored_options]
        is_ungraded = question.key is None
        is_worded = question.type == "single" and is_worded_scale(labels)
        is_scale = is_ungraded and (question.type == "rating" or is_worded)
        # An order is only guessed for options from answers. Where it is not, a graded question's
        # may have come from a question sheet, and must not be erased with a response.
        from_answers = question.order_is_guessed or (is_ungraded and question.survey_id in imported)
        flagged = [
            option | {"missing": is_scale and sounds_missing(label), "from_answers": from_answers}
            for option, label in zip(question.stored_options, labels, strict=True)
        ]
        questions.filter(pk=question.pk).update(stored_options=flagged)


def _made_by_an_import(apps: Any) -> set[int]:
    """The ids of the surveys whose first responses came from a file as they were created."""
    at_once = F("survey__created_at") + timedelta(seconds=10)
    batches = apps.get_model("surveys", "Batch")._base_manager.exclude(file_name="")
    return set(batches.filter(first=1, created_at__lt=at_once).values_list("survey", flat=True))


class Migration(migrations.Migration):
    dependencies = [("surveys", "0001_initial")]

    operations = [migrations.RunPython(flag_options)]
