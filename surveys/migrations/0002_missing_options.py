from typing import Any

from django.db import migrations

from surveys.types.missing import sounds_missing


def mark_usual_wordings(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("surveys", "Question")._base_manager
    for question in questions.exclude(stored_options=[]).iterator():
        is_scale = question.type == "rating" and question.key is None
        marked = [
            option | {"missing": is_scale and sounds_missing(option["label"])}
            for option in question.stored_options
        ]
        questions.filter(pk=question.pk).update(stored_options=marked)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0001_initial")]

    operations = [migrations.RunPython(mark_usual_wordings)]
