"""API tokens, sent as `Authorization: Bearer TOKEN`."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from accounts.models import ApiToken, digest
from common.tokens import new_token

# Recording every use would turn each read into a write.
LAST_USED_PRECISION = timedelta(minutes=5)


def create_token(user: User, name: str) -> str:
    """Returns the token. Only its hash is stored, so it cannot be shown again."""
    secret = f"sl_{new_token()}"
    ApiToken.objects.create(user=user, name=name, digest=digest(secret), ending=secret[-4:])
    return secret


def revoke_tokens(user: User) -> None:
    user.api_tokens.all().delete()


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.filter(digest=digest(key))
        token = tokens.filter(user__is_active=True).select_related("user").first()
        if token is None:
            raise AuthenticationFailed(_("This token is wrong or has been revoked."))
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION:
            tokens.update(last_used_at=now)
        return token.user, token
