from typing import Any

from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import FILTER, Conflict, StrictFields, SurveyEndpoints
from exports.exporting import CellValues, Export
from exports.formats import formats
from exports.tasks import EXPORT, start_export
from surveys.access import Action
from surveys.jobs import dispatch
from surveys.jobs.views import file_response
from surveys.models.job import Job, JobQuerySet


class ExportSerializer(StrictFields):
    format = serializers.ChoiceField([*formats], source="arguments.format")
    values = serializers.ChoiceField(CellValues.values, source="arguments.values", required=False)
    identifiers = serializers.BooleanField(source="arguments.identifiers", default=False)
    id = serializers.UUIDField(read_only=True)
    state = serializers.CharField(read_only=True, help_text=", ".join(Job.State.values))
    progress = serializers.FloatField(read_only=True, help_text="From 0 to 1.")
    message = serializers.CharField(read_only=True, help_text="Why it failed, or a warning.")
    file = serializers.SerializerMethodField(help_text="Its address once it is done, or null.")
    file_name = serializers.CharField(read_only=True)
    file_size = serializers.IntegerField(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True, allow_null=True)

    def get_file(self, job: Job) -> str | None:
        path = reverse("api-export-file", args=[job.survey_id, job.pk])
        return self.context["request"].build_absolute_uri(path) if job.file_name else None


@extend_schema(tags=["Exports"])
class Exports(SurveyEndpoints):
    serializer_class = ExportSerializer
    queryset = Job.objects.none()
    lookup_url_kwarg = "job_id"
    lookup_value_regex = "[0-9a-f-]{36}"
    to_write = Action.ANALYSE

    def get_queryset(self) -> JobQuerySet:
        return Job.objects.unexpired().filter(user=self.user, survey=self.survey, kind=EXPORT.key)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may well ask for the file by its own type."""
        return super().perform_content_negotiation(request, force or self.action == "file")

    def list(self, request: Request, survey_id: int) -> Response:
        """Your exports of the last 24 hours, the newest first."""
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(parameters=[FILTER], responses={201: ExportSerializer, 202: ExportSerializer})
    def create(self, request: Request, survey_id: int) -> Response:
        """Export the responses. A small export is done at once (201); poll a large one (202)."""
        export = Export(**self.given()["arguments"], filter=self.sample.filter.query)
        job = start_export(self.survey, self.user, export)
        if job.state == Job.State.FAILED:
            raise Conflict(job.message)
        return Response(self.get_serializer(job).data, 202 if job.active else 201)

    def retrieve(self, request: Request, survey_id: int, job_id: str) -> Response:
        """How far an export has got."""
        dispatch.revive(job := self.get_object())
        return Response(self.get_serializer(job).data)

    def destroy(self, request: Request, survey_id: int, job_id: str) -> Response:
        """Cancel an export, or delete its file if it is done."""
        if (job := self.get_object()).active:
            dispatch.cancel(job)
        else:
            job.delete()
        return Response(status=204)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Request, survey_id: int, job_id: str) -> FileResponse:
        """Download the file."""
        return file_response(self.get_object())
