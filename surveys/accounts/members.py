"""Changes to who works on a survey. surveys.access says what each role may do."""

from django.contrib.auth.models import User

from surveys.models import Member, Role, Survey


def set_role(survey: Survey, user: User, role: Role) -> None:
    Member.objects.update_or_create(survey=survey, user=user, defaults={"role": role})


def hand_over(survey: Survey, user: User) -> None:
    """The former owner stays on as an editor."""
    with survey.editing(None):
        if survey.owner and survey.owner.is_active:
            set_role(survey, survey.owner, Role.EDITOR)
        survey.members.filter(user=user).delete()
        survey.owner = user
        survey.save()
