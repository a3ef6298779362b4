from django.utils.translation import gettext_lazy as _

from surveys.models import question_types
from surveys.types.text import TextType


@question_types.register
class Identifier(TextType):
    """Names a response in lists. Left out of analysis, and of exports unless asked for."""

    key = "identifier"
    position = 80
    label = _("Name or ID")
    description = _("Says who is answering")
    icon = "user"
    is_identifier = True
    gradable = False
