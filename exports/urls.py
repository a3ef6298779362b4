from django.urls import path

from exports import pages

urlpatterns = [
    path("surveys/<int:survey_id>/export/", pages.export, name="survey-export"),
    path("surveys/<int:survey_id>/gradebook.<format>", pages.gradebook, name="gradebook-download"),
]
