from django.urls import include, path

from analysis.raters.markers import compare_markers
from analysis.responses import pages

urlpatterns = [
    path(
        "surveys/<int:survey_id>/responses/",
        include(
            [
                path("", pages.responses_tab, name="survey-responses"),
                path("blank/", pages.mark_blank_absent, name="survey-mark-blank-absent"),
                path("<int:number>/", pages.show, name="survey-response"),
                path("<int:number>/edit/", pages.edit, name="response-edit"),
                path("<int:number>/absence/", pages.set_absence, name="response-absence"),
                path("<int:number>/delete/", pages.delete, name="response-delete"),
                path("<int:number>/erase/", pages.erase, name="response-erase"),
            ]
        ),
    ),
    path(
        "surveys/<int:survey_id>/marking/<int:question_id>/agreement/",
        compare_markers,
        name="marking-agreement",
    ),
]
