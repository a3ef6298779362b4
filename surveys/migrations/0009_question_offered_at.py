from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0008_lineups")]

    operations = [
        migrations.AddField(
            model_name="question",
            name="offered_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
    ]
