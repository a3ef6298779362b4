from django.urls import path

from exports import pages, reports

urlpatterns = [
    path("surveys/<int:survey_id>/export/", pages.export, name="survey-export"),
    path("surveys/<int:survey_id>/gradebook.<format>", pages.gradebook, name="gradebook-download"),
    path("surveys/<int:survey_id>/chart.svg", reports.chart_picture, name="view-chart-picture"),
    path(
        "surveys/<int:survey_id>/views/<int:view_id>/document/",
        reports.document,
        name="view-document",
    ),
]
