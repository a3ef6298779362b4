from django.urls import path

from analysis.comparing import pages

urlpatterns = [
    path("surveys/<int:survey_id>/compare/", pages.compare, name="survey-compare"),
    path(
        "surveys/<int:survey_id>/compare/workbook/", pages.download, name="survey-compare-workbook"
    ),
]
