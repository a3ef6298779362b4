from typing import Any

from django.db import migrations, models


def give_every_question(apps: Any, schema_editor: Any) -> None:
    attempts = apps.get_model("surveys", "Attempt")._base_manager
    questions = apps.get_model("surveys", "Question")._base_manager.filter(removed=False)
    for survey in set(attempts.values_list("survey", flat=True)):
        ids = questions.filter(survey=survey).values_list("pk", flat=True)
        attempts.filter(survey=survey).update(given=" ".join(sorted(map(str, ids))))


class Migration(migrations.Migration):
    dependencies = [("surveys", "0009_question_offered_at")]

    operations = [
        migrations.AddField(model_name="attempt", name="given", field=models.TextField(blank=True)),
        migrations.RunPython(give_every_question, migrations.RunPython.noop),
    ]
