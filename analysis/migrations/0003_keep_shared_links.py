from typing import Any

from django.db import migrations


def keep_links(apps: Any, schema_editor: object) -> None:
    """Their reports are drawn once every migration has run: see `analysis.apps`."""
    Publication = apps.get_model('analysis', 'Publication')
    for view in apps.get_model('analysis', 'View').objects.exclude(share_token=None):
        times = dict.fromkeys(['published_at', 'responses_until'], view.shared_at) if view.shared_at else {}
        Publication.objects.create(view=view, token=view.share_token, last_number=view.last_shared, **times)


class Migration(migrations.Migration):

    dependencies = [('analysis', '0002_publications')]

    operations = [migrations.RunPython(keep_links, migrations.RunPython.noop)]
