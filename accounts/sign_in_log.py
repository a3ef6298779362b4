"""Who signed in, and which addresses failed to. Never what was typed: it may be a password."""

import logging
from typing import Any

from axes.helpers import get_client_ip_address
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest

logger = logging.getLogger(__name__)


@receiver(user_logged_in)
def log_sign_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    logger.info("User %s signed in from %s", user.pk, get_client_ip_address(request))


@receiver(user_login_failed)
def log_failure(request: HttpRequest | None = None, **kwargs: Any) -> None:
    logger.info("A sign-in from %s failed", request and get_client_ip_address(request))
