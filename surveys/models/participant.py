from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from common.tokens import new_token
from surveys.models.survey import Survey


class Participant(models.Model):
    """A person on a survey's roster. Responses that share one are that person's attempts."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="participants")
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    student_id = models.CharField(max_length=100, blank=True)
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    # Once the link has been replaced, the addresses of results need `token` as well as a receipt.
    has_new_link = models.BooleanField(default=False, editable=False)
    extra_minutes = models.PositiveSmallIntegerField(default=0)
    # All that an anonymous survey knows about a person's attempt.
    used = models.BooleanField(default=False)
    emailed = models.BooleanField(default=False)

    class Meta:
        ordering = ["name", "email", "id"]

    def __str__(self) -> str:
        return self.name or self.email or self.student_id

    def get_absolute_url(self) -> str:
        return reverse("take", args=[self.token])

    def replace_link(self) -> None:
        self.token, self.has_new_link, self.emailed = new_token(), True, False
        self.save(update_fields=["token", "has_new_link", "emailed"])

    def clean(self) -> None:
        if not str(self):
            raise ValidationError(_("Give a name, an email address or an ID."))
