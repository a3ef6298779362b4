"""Two models move to `accounts` and two fields get plainer names. No table changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0005_endings")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("ApiToken"),
                migrations.DeleteModel("Invitation"),
                migrations.RenameField("survey", "issued", "last_number"),
                migrations.RenameField("survey", "unlisted", "hidden_count"),
                migrations.AlterField(
                    "survey",
                    "last_number",
                    models.PositiveIntegerField(db_column="issued", default=0, editable=False),
                ),
                migrations.AlterField(
                    "survey",
                    "hidden_count",
                    models.PositiveIntegerField(db_column="unlisted", default=0, editable=False),
                ),
            ]
        )
    ]
