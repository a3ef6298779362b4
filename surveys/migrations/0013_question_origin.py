from typing import Any

from django.db import migrations, models

from common.tokens import new_token


def give_each_its_own(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("surveys", "Question")
    ids = model._base_manager.values_list("pk", flat=True)
    rows = [model(pk=pk, origin=new_token()) for pk in ids]
    model._base_manager.bulk_update(rows, ["origin"], 200)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0012_tags")]

    operations = [
        migrations.AddField(
            model_name="question",
            name="origin",
            field=models.CharField(db_index=True, default=new_token, max_length=32),
        ),
        migrations.RunPython(give_each_its_own, migrations.RunPython.noop),
    ]
