from typing import Any

from django.db import migrations, models

from surveys.editing.grids import number_grids


def number_stored_grids(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("surveys", "Question")._base_manager
    sections = apps.get_model("surveys", "Section")._base_manager
    for survey in set(questions.exclude(grid="").values_list("survey", flat=True)):
        rows = list(questions.filter(survey=survey).values())
        number_grids(sections.filter(survey=survey).values(), rows)
        for row in rows:
            if row["grid"]:
                questions.filter(pk=row["id"]).update(grid_number=row["grid_number"])


class Migration(migrations.Migration):
    dependencies = [
        ("surveys", "0002_missing_options"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="grid_number",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="question",
            name="marking_notes",
            field=models.TextField(blank=True, max_length=20000),
        ),
        migrations.RunPython(number_stored_grids, migrations.RunPython.noop),
    ]
