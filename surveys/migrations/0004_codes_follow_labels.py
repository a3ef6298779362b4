from dataclasses import asdict
from typing import Any

from django.db import migrations
from django.db.models import F

from surveys.editing.codes import following_labels
from surveys.models import Option


def recode_numbered_scales(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("surveys", "Question")._base_manager
    surveys = apps.get_model("surveys", "Survey")._base_manager
    for question in questions.filter(type="rating").iterator():
        options = [Option(**stored) for stored in question.stored_options]
        if (recoded := following_labels(options)) != options:
            questions.filter(pk=question.pk).update(stored_options=list(map(asdict, recoded)))
            # Results and exports are kept by revision.
            surveys.filter(pk=question.survey_id).update(revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0003_marking_notes_and_grids")]

    operations = [migrations.RunPython(recode_numbered_scales)]
