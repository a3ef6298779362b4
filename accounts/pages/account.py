"""A user's own email address, password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.forms import ChangePasswordForm, EmailForm, TokenForm
from accounts.requests import UserRequest
from accounts.tokens import create_token
from common.links import absolute_url
from common.throttles import Throttle, too_many_requests

# Somebody at an unlocked screen must not be able to guess the password here.
PASSWORD_CHECKS = Throttle("account", "20/hour")


@login_required
def account(request: UserRequest) -> HttpResponse:
    user, posted = request.user, request.POST
    if posted and not PASSWORD_CHECKS.count(request, user.pk):
        return too_many_requests(request)
    email_form = EmailForm(user, posted if "email" in posted else None)
    password_form = ChangePasswordForm(user, posted if "old_password" in posted else None)
    if email_form.is_valid():
        user.email = email_form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, _("Your email address has been saved."))
        return redirect("account")
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, _("Password changed. Your other browsers are signed out."))
        if password_form.cleaned_data.get("revoke_tokens"):
            messages.success(request, _("Your API tokens have been revoked."))
        return redirect("account")
    context = {"email_form": email_form, "password_form": password_form}
    return render(request, "accounts/account.html", context)


@login_required
def tokens(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        form, secret = TokenForm(), create_token(request.user, form.cleaned_data["name"])
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.api_tokens.all(),
        "example_url": absolute_url(request, "/api/v1/surveys/"),
    }
    return render(request, "accounts/tokens.html", context)


@login_required
@require_POST
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=token_id).delete()
    messages.success(request, _("The token has been revoked."))
    return redirect("api-tokens")
