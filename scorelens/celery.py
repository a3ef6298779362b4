"""The Celery app: `celery -A scorelens worker`."""

import os
import ssl
import sys
from urllib.parse import urlsplit

from celery import Celery
from django.conf import settings

os.environ["DJANGO_SETTINGS_MODULE"] = "scorelens.settings"

if not settings.CELERY_BROKER_URL:  # Celery would try a broker of its own choosing.
    sys.exit("A worker needs CELERY_BROKER_URL. Without one, the server runs jobs itself.")

_broker = urlsplit(settings.CELERY_BROKER_URL)
# Left to itself, Celery encrypts the connection but trusts whoever answers.
_certificate_checks = {
    "rediss": {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True},
    "amqps": {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": _broker.hostname},
}

app = Celery("scorelens", include=["surveys.jobs.tasks"])
app.conf.update(
    broker_url=settings.CELERY_BROKER_URL,
    broker_use_ssl=_certificate_checks.get(_broker.scheme, False),
    # A page must learn quickly that the broker is down, while a worker waits for it for good.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_max_memory_per_child=500_000,  # In KiB: a process is replaced after a huge job.
)
