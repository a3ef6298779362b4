from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Draws every form and field with the design system's markup."""

    form_template_name = "common/form.html"
    field_template_name = "common/field.html"
