from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import TemplateView

from accounts.pages import account, entry, users
from common.repeats import once

reset_sent = TemplateView.as_view(template_name="accounts/reset_sent.html")

urlpatterns = [
    path("sign-in/", once(entry.SignIn.as_view()), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("join/<slug:token>/", once(entry.join), name="join"),
    path("reset/", once(entry.RequestReset.as_view()), name="password-reset"),
    path("reset/sent/", reset_sent, name="password-reset-sent"),
    path("reset/<slug:uidb64>/<slug:token>/", once(entry.Reset.as_view()), name="password-set"),
    path("account/", account.account, name="account"),
    path("account/tokens/", account.tokens, name="api-tokens"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="api-token-revoke"),
    path("users/", users.users, name="users"),
    path("users/<int:user_id>/", users.change_user, name="user-change"),
    path("invitations/<int:invitation_id>/", users.revoke_invitation, name="invitation-revoke"),
]
