import pytest
from rest_framework.exceptions import AuthenticationFailed

from accounts.models import ApiToken
from accounts.tokens import TokenAuthentication, create_token


@pytest.fixture
def user_of(rf):
    def user_of(secret):
        request = rf.get("/", headers={"Authorization": f"Bearer {secret}"})
        return TokenAuthentication().authenticate(request)[0]

    return user_of


def test_a_token_is_shown_once_and_stored_hashed(signed_in, owner, user_of):
    secret = signed_in.post("/account/tokens/", {"name": "Script"}).context["secret"]
    assert user_of(secret) == owner
    assert ApiToken.objects.get().last_used_at
    assert secret not in signed_in.get("/account/tokens/").text
    assert secret not in str(ApiToken.objects.values())


def test_only_its_user_revokes_a_token(client, owner, outsider, user_of):
    secret = create_token(owner, "Script")
    url = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    client.force_login(outsider)
    assert client.post(url).status_code == 404
    client.force_login(owner)
    client.post(url)
    with pytest.raises(AuthenticationFailed):
        user_of(secret)


def test_the_token_of_a_deactivated_user_is_refused(owner, user_of):
    secret = create_token(owner, "Script")
    owner.is_active = False
    owner.save()
    with pytest.raises(AuthenticationFailed):
        user_of(secret)
