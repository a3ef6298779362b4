"""Ways in: signing in, accepting an invitation and resetting a password."""

from typing import Any

from axes.utils import reset as unlock
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _

from accounts import invitations
from accounts.forms import JoinForm, SetPasswordForm, SignInForm
from common.links import absolute_url
from common.throttles import Throttle, too_many_requests

BACKEND = "django.contrib.auth.backends.ModelBackend"
# django-axes guards each account. This stops one address from trying every account in turn.
FAILED_SIGN_INS = Throttle("sign-in", "30/minute")
RESETS = Throttle("reset", "30/hour")
RESETS_OF_ONE_ACCOUNT = Throttle("reset-account", "3/hour")


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(is_set_up=invitations.has_administrator(), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if FAILED_SIGN_INS.exceeded(request):
            return too_many_requests(request)
        return super().post(request, *args, **kwargs)

    def form_invalid(self, form: Any) -> HttpResponse:
        FAILED_SIGN_INS.count(self.request)
        return super().form_invalid(form)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        return render(request, "accounts/link_spent.html", status=404)
    data = request.POST if request.method == "POST" else None
    form = JoinForm(data, initial={"email": invitation.email})
    if not form.is_valid():
        return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
    if not (user := invitations.accept(invitation, form)):
        return render(request, "accounts/link_spent.html", status=404)
    login(request, user, BACKEND)
    return redirect(settings.LOGIN_REDIRECT_URL)


class RequestReset(auth.PasswordResetView):
    """The reply is the same whether or not the address has an account."""

    template_name = "accounts/reset_request.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_email.txt"
    success_url = reverse_lazy("password-reset-sent")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(email_enabled=settings.EMAIL_ENABLED, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.EMAIL_ENABLED:
            return self.form_invalid(form)
        email = form.cleaned_data["email"].casefold()
        if not (RESETS.count(self.request) and RESETS_OF_ONE_ACCOUNT.count(self.request, email)):
            return too_many_requests(self.request)
        self.extra_email_context = {"site": absolute_url(self.request, "/").rstrip("/")}
        return super().form_valid(form)


class Reset(auth.PasswordResetConfirmView):
    form_class = SetPasswordForm
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = settings.LOGIN_REDIRECT_URL

    def get_template_names(self) -> list[str]:
        return ["accounts/reset.html" if self.validlink else "accounts/link_spent.html"]

    def form_valid(self, form: Any) -> HttpResponse:
        if not form.user.is_active:
            return render(self.request, "accounts/link_spent.html", status=404)
        unlock(username=form.user.username)
        messages.success(self.request, _("Your password has been changed."))
        return super().form_valid(form)
