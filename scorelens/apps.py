from importlib import import_module

from django.apps import AppConfig
from django.conf import settings


class ScorelensConfig(AppConfig):
    name = "scorelens"

    def ready(self) -> None:
        if settings.CELERY_BROKER_URL:
            import_module("scorelens.celery")
