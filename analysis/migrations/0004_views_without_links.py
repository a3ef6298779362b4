from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [('analysis', '0003_keep_shared_links')]

    operations = [
        migrations.RemoveField(
            model_name='view',
            name='last_shared',
        ),
        migrations.RemoveField(
            model_name='view',
            name='share_token',
        ),
        migrations.RemoveField(
            model_name='view',
            name='shared_at',
        ),
    ]
