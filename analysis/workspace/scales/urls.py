from django.urls import include, path

from analysis.workspace.scales import from_factors, pages

scale_patterns = [
    path("", pages.list_scales, name="scales"),
    path("from-factors/", from_factors.make_scales, name="scale-from-factors"),
    path("new/", pages.edit_scale, name="scale-new"),
    path("<int:scale_id>/", pages.edit_scale, name="scale-edit"),
    path("<int:scale_id>/reverse/", pages.reverse_items, name="scale-reverse"),
    path("<int:scale_id>/delete/", pages.delete_scale, name="scale-delete"),
]
urlpatterns = [path("surveys/<int:survey_id>/scales/", include(scale_patterns))]
