from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def mark_earlier_responses(apps: Any, schema_editor: Any) -> None:
    """Nothing says what they were given, so they keep counting as given every question."""
    Lineup = apps.get_model("surveys", "Lineup")
    answered = apps.get_model("surveys", "Survey")._base_manager.filter(last_number__gt=0)
    Lineup.objects.bulk_create(
        Lineup(survey_id=pk, last=last) for pk, last in answered.values_list("pk", "last_number")
    )


class Migration(migrations.Migration):
    dependencies = [("surveys", "0007_parts")]

    operations = [
        migrations.CreateModel(
            name="Lineup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last", models.PositiveIntegerField()),
                ("places", models.JSONField(null=True)),
                ("survey", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="lineups", to="surveys.survey")),
            ],
            options={
                "ordering": ["last"],
                "constraints": [models.UniqueConstraint(fields=("survey", "last"), name="one_lineup_per_run")],
            },
        ),
        migrations.RunPython(mark_earlier_responses, migrations.RunPython.noop),
    ]
