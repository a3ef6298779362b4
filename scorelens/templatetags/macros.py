from django import template
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def macro(file: str, name: str, /, *arguments: object, **named: object) -> SafeString:
    """What one macro of a Jinja file draws."""
    from scorelens.macros import environment  # Commands have no use for Jinja.

    drawing = getattr(environment().get_template(file).module, name)
    return SafeString(drawing(*arguments, **named))
