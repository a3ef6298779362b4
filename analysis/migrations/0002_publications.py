import django.db.models.deletion
import django.utils.timezone
import common.tokens
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('analysis', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Publication',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=common.tokens.new_token, max_length=32, unique=True)),
                ('published_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_number', models.PositiveIntegerField(default=0)),
                ('responses_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('title', models.TextField()),
                ('html', models.TextField()),
                ('static_url', models.CharField(max_length=200)),
                ('census', models.JSONField(default=dict)),
                ('design', models.PositiveBigIntegerField(default=0)),
                ('made_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('view', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='publication', to='analysis.view')),
            ],
        ),
    ]
