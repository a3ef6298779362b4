from django.db import migrations, models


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
    ]
