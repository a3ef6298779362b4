from django.urls import path

from analysis.workspace.comments import reading, tagging

urlpatterns = [
    path("", reading.first_question, name="survey-comments"),
    path("<int:question_id>/", reading.read, name="question-comments"),
    path("<int:question_id>/tag/", tagging.tag_one, name="tag-one"),
    path("<int:question_id>/tag-all/", tagging.tag_all, name="tag-all"),
    path("<int:question_id>/undo/", tagging.undo_tag_all, name="tag-all-undo"),
    path("<int:question_id>/tags/<int:tag_id>/rename/", tagging.rename, name="tag-rename"),
    path("<int:question_id>/tags/<int:tag_id>/delete/", tagging.delete, name="tag-delete"),
]
