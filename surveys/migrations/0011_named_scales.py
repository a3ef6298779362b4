from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('surveys', '0010_attempt_given'),
    ]

    operations = [
        migrations.AddField(
            model_name='survey',
            name='stored_scales',
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
    ]
