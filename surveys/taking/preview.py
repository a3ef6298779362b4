"""The respondent's form for its author. Nothing is stored: earlier pages travel in the form."""

from django.http import HttpResponse
from django.shortcuts import render

from common.repeats import repeatable
from common.tokens import new_token
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey
from surveys.taking import entries
from surveys.taking.form import Form
from surveys.taking.questionnaire import questionnaire_of
from surveys.taking.thanks import closing_words


@repeatable
@survey_page(Action.EDIT)
def preview(request: SurveyRequest, survey: Survey) -> HttpResponse:
    posted = request.POST
    values = entries.values_of(entries.read(posted, questionnaire_of(survey).by_name, now=1))
    form = Form(survey, posted.get("receipt") or new_token(), values).at(posted.get("page"))
    if posted and (answers := form.press(posted.get("go", "submit"))) is not None:
        closing = {"thanks_text": closing_words(survey, answers)}
        return render(request, "surveys/taking/preview_done.html", closing)
    context = form.context() | {"link": request.path, "carried": form.elsewhere()}
    return render(
        request, "surveys/taking/preview.html", context, status=422 if form.errors else 200
    )
