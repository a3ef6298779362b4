from django.urls import path

from surveys.taking import autosave, preview, thanks, views

urlpatterns = [
    path("s/<slug:token>/", views.take, name="take"),
    path("s/<slug:token>/save/", autosave.autosave, name="take-save"),
    path("s/<slug:token>/thanks/<slug:receipt>/", thanks.thanks, name="take-thanks"),
    path("surveys/<int:survey_id>/preview/", preview.preview, name="survey-preview"),
]
