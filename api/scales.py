from math import isnan
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.samples.measures import Measure
from api.base import FILTER, StrictFields, SurveyEndpoints
from surveys.editing import scales
from surveys.models import Scale, scales_of

SCALE_ID = OpenApiParameter("id", int, "path")


class ScaleSerializer(StrictFields):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    questions = serializers.ListField(child=serializers.CharField(), help_text="Their short names.")
    reverse = serializers.ListField(child=serializers.CharField(), required=False)
    method = serializers.ChoiceField(Scale.Method.choices, required=False)
    least_percent = serializers.IntegerField(
        required=False, help_text="The share of its questions that a score needs; 80 by default."
    )


@extend_schema(tags=["Scales"])
class Scales(SurveyEndpoints):
    """A survey's named scales."""

    serializer_class = ScaleSerializer

    def list(self, request: Request, survey_id: int) -> Response:
        """List the scales."""
        page = self.paginate_queryset(scales_of(self.survey))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def create(self, request: Request, survey_id: int) -> Response:
        """Define a scale."""
        scale = scales.add(self.survey, self.user, **self._fields())
        return Response(self.get_serializer(scale).data, 201)

    @extend_schema(parameters=[SCALE_ID])
    def retrieve(self, request: Request, survey_id: int, pk: str) -> Response:
        """Read a scale."""
        return Response(self.get_serializer(self._scale(pk)).data)

    @extend_schema(parameters=[SCALE_ID])
    def partial_update(self, request: Request, survey_id: int, pk: str) -> Response:
        """Change a scale."""
        scale = scales.edit(self.survey, self.user, self._scale(pk).id, **self._fields())
        return Response(self.get_serializer(scale).data)

    @extend_schema(parameters=[SCALE_ID])
    def destroy(self, request: Request, survey_id: int, pk: str) -> Response:
        """Delete a scale. Its questions stay."""
        scales.remove(self.survey, self.user, self._scale(pk).id)
        return Response(status=204)

    @extend_schema(parameters=[SCALE_ID, FILTER], responses=OpenApiTypes.OBJECT)
    @action(["GET"], detail=True)
    def scores(self, request: Request, survey_id: int, pk: str) -> Response:
        """Each person's score, by response number; null for somebody who answered too little."""
        people = self.sample.counted
        scores = Measure(self._scale(pk)).values(people).tolist()
        numbered = zip(people.table.numbers.tolist(), scores, strict=True)
        return Response({"scores": {n: None if isnan(score) else score for n, score in numbered}})

    def _scale(self, pk: str) -> Scale:
        for scale in scales_of(self.survey):
            if scale.id == int(pk):
                return scale
        raise exceptions.NotFound

    def _fields(self) -> dict[str, Any]:
        given, named = self.given(), {q.name: q for q in self.survey.questions.all()}
        for field in given.keys() & {"questions", "reverse"}:
            if unknown := [name for name in given[field] if name not in named]:
                raise exceptions.ValidationError({field: [f"No question is named “{unknown[0]}”."]})
            given[field] = [named[name] for name in given[field]]
        return given
