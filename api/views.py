from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.blocks import blocks
from analysis.blocks.base import Width
from analysis.models import Placement, View
from analysis.results import as_json, run
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample, UnavailableError
from analysis.workspace import arranging
from analysis.workspace.presets import PRESETS, create_from_preset
from api.base import FILTER, StrictFields, SurveyEndpoints
from exports.reports import WORD, document_download
from surveys.access import Action


class PlacementSerializer(StrictFields):
    block = serializers.ChoiceField(list(blocks))
    title = serializers.CharField(
        required=False, allow_blank=True, help_text="Shown in place of the block's own title."
    )
    options = serializers.DictField(required=False)
    width = serializers.ChoiceField(Width.choices, required=False)


class ViewSerializer(StrictFields):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100, required=False)
    template = serializers.ChoiceField(list(PRESETS), required=False, write_only=True)
    position = serializers.IntegerField(required=False, min_value=0)
    filter = serializers.CharField(
        required=False, allow_blank=True, help_text="The query string of a filtered page."
    )
    blocks = PlacementSerializer(
        source="placements", many=True, required=False, help_text="Replaces all of its blocks."
    )


@extend_schema(tags=["Views"])
class Views(mixins.ListModelMixin, mixins.RetrieveModelMixin, SurveyEndpoints):
    """A survey's saved views, with their blocks."""

    queryset = View.objects.none()
    serializer_class = ViewSerializer
    to_write = Action.ANALYSE

    def get_queryset(self) -> QuerySet[View]:
        return self.survey.views.prefetch_related("placements")

    @transaction.atomic
    def create(self, request: Request, survey_id: int) -> Response:
        """Create a view: blank, from a template, or with the blocks given."""
        given = self.given()
        view = create_from_preset(
            self.survey, given.get("template", "blank"), given.pop("name", "")
        )
        return self._arrange(view, given, 201)

    @transaction.atomic
    def partial_update(self, request: Request, survey_id: int, pk: int) -> Response:
        """Rename, move, filter or refill a view."""
        if "template" in (given := self.given()):
            raise serializers.ValidationError({"template": ["Only a new view takes a template."]})
        return self._arrange(self.get_object(), given, 200)

    def destroy(self, request: Request, survey_id: int, pk: int) -> Response:
        """Delete a view."""
        self.get_object().delete()
        return Response(status=204)

    @extend_schema(parameters=[FILTER], responses=OpenApiTypes.OBJECT)
    @action(["GET"], detail=True)
    def results(self, request: Request, survey_id: int, pk: int) -> Response:
        """Each block's figures or its reason, under the filter given or else the saved one."""
        sample = self._sample_for(view := self.get_object())
        return Response({"blocks": [_result(each, sample) for each in view.placements.all()]})

    @extend_schema(parameters=[FILTER], responses={(200, WORD): OpenApiTypes.BINARY})
    @action(["GET"], detail=True)
    def document(self, request: Request, survey_id: int, pk: int) -> FileResponse:
        """The view as a Word document, under the filter given or else the saved one."""
        view = self.get_object()
        return document_download(view, self._sample_for(view))

    def _sample_for(self, view: View) -> Sample:
        if self.sample.filter:
            return self.sample
        return replace(self.sample, filter=Filter.from_query(self.survey, view.filter))

    def _arrange(self, view: View, given: Mapping[str, Any], status: int) -> Response:
        if "name" in given:
            arranging.rename_view(view, given["name"])
        if "position" in given:
            arranging.move_view(view, given["position"])
        if "filter" in given:
            arranging.save_filter(view, Filter.from_query(self.survey, given["filter"]))
        if "placements" in given:
            view.placements.all().delete()
            for each in given["placements"]:
                arranging.add_block(view, each.pop("block", ""), **each, reader=self.user)
        return Response(self.get_serializer(self.get_queryset().get(pk=view.pk)).data, status)


def _result(placement: Placement, sample: Sample) -> dict[str, Any]:
    try:
        figures = as_json(run(blocks[placement.block], sample, placement.options))
    except UnavailableError as reason:
        return {"block": placement.block, "result": None, "reason": str(reason)}
    except ValidationError as error:
        return {"block": placement.block, "result": None, "reason": " ".join(error.messages)}
    return {"block": placement.block, "result": figures}
