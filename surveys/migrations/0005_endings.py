from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone


def date_closed_tests(apps: Any, schema_editor: Any) -> None:
    surveys = apps.get_model("surveys", "Survey")._base_manager
    surveys.filter(was_closed_as_test=True).update(called_in_at=timezone.now())


def undate_anonymous_attempts(apps: Any, schema_editor: Any) -> None:
    """An ending keeps its attempt's stamps, and these ones are times."""
    attempts = apps.get_model("surveys", "Attempt")._base_manager
    for attempt in attempts.filter(survey__is_anonymous=True):
        attempt.entries = {
            name: [min(stamp, 1), values] for name, (stamp, values) in attempt.entries.items()
        }
        attempt.save(update_fields=["entries"])


class Migration(migrations.Migration):
    dependencies = [
        ("surveys", "0004_codes_follow_labels"),
    ]

    operations = [
        migrations.RunPython(undate_anonymous_attempts),
        migrations.AddField(
            model_name="attempt",
            name="extra_minutes_spent",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="attempt",
            name="reopened_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="attempt",
            name="turned_back",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="participant",
            name="has_new_link",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="survey",
            name="called_in_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
        migrations.RunPython(date_closed_tests),
        migrations.RemoveField(model_name="survey", name="was_closed_as_test"),
        migrations.CreateModel(
            name="Ending",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("receipt", models.CharField(max_length=32)),
                ("ran_out", models.BooleanField(default=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("stamps", models.JSONField(default=dict)),
                ("has_unread", models.BooleanField(default=False)),
                ("late", models.JSONField(default=dict)),
                ("arrived_at", models.DateTimeField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("waiting", "Waiting"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "response",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ending",
                        to="surveys.response",
                    ),
                ),
                (
                    "survey",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="endings",
                        to="surveys.survey",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("survey", "receipt"), name="one_ending_per_receipt"
                    )
                ],
            },
        ),
    ]
