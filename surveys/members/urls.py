from django.urls import path

from surveys.members import pages

urlpatterns = [
    path("surveys/<int:survey_id>/members/", pages.members, name="survey-members"),
    path(
        "surveys/<int:survey_id>/members/<int:member_id>/",
        pages.change_member,
        name="survey-member-change",
    ),
]
