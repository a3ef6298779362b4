from typing import Any

from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.blocks import blocks
from analysis.blocks.base import Block
from analysis.results import as_json, run
from api.base import FILTER, SurveyEndpoints


class BlockSerializer(serializers.Serializer[Block]):
    key = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    category = serializers.CharField()
    options = serializers.SerializerMethodField()
    unavailable = serializers.SerializerMethodField(help_text="Why it cannot be used, or null.")

    def get_options(self, block: Block) -> list[str]:
        return list(block.options_form.base_fields)

    def get_unavailable(self, block: Block) -> str | None:
        return block.why_unavailable(self.context["view"].sample)


@extend_schema(tags=["Blocks"])
class Blocks(SurveyEndpoints):
    serializer_class = BlockSerializer
    lookup_field = "key"
    lookup_value_regex = "[a-z0-9-]+"

    def list(self, request: Request, survey_id: int) -> Response:
        """The blocks, and whether this survey can use each."""
        page = self.paginate_queryset([*blocks.values()])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        parameters=[OpenApiParameter("key", str, "path", enum=[*blocks]), FILTER],
        responses={200: OpenApiTypes.OBJECT, 409: OpenApiTypes.OBJECT},
    )
    def retrieve(self, request: Request, survey_id: int, key: str) -> Response:
        """A block's figures. Its options are query parameters; 409 says why there are none."""
        if key not in blocks:
            raise Http404(f"There is no block “{key}”.")
        options: dict[str, Any] = {
            name: values if len(values) > 1 else values[0]
            for name, values in request.query_params.lists()
            if name != "filter"
        }
        return Response(as_json(run(blocks[key], self.sample, options)))
