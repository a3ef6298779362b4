"""Changes to who works on a survey. surveys.access says what each role may do."""

from django.contrib.auth.models import User
from django.dispatch import receiver

from accounts.standing import taken_over
from surveys.editing.context import editing
from surveys.models import Member, Role, Survey


def set_role(survey: Survey, user: User, role: Role) -> None:
    Member.objects.update_or_create(survey=survey, user=user, defaults={"role": role})


def hand_over(survey: Survey, user: User) -> None:
    """The former owner stays on as an editor."""
    with editing(survey, None):
        if survey.owner and survey.owner.is_active:
            set_role(survey, survey.owner, Role.EDITOR)
        survey.members.filter(user=user).delete()
        survey.owner = user
        survey.save()


@receiver(taken_over)
def hand_over_all(user: User, successor: User, **kwargs: object) -> None:
    for survey in user.surveys.all():
        hand_over(survey, successor)
