from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import CONFIRM, Endpoints, StrictFields
from api.key_changes import with_proposal
from common.links import absolute_url
from surveys.access import Action, authorised_survey, rights_of, surveys_of
from surveys.bin import move_to_bin
from surveys.building.readiness import set_status
from surveys.editing.context import editing
from surveys.editing.design import assign
from surveys.models import Survey


class SurveySerializer(StrictFields, serializers.ModelSerializer[Survey]):
    link = serializers.SerializerMethodField(help_text="Where people answer. For editors only.")

    class Meta:
        model = Survey
        fields = [
            "id",
            "title",
            "description",
            "thanks_text",
            "status",
            "is_graded",
            "pass_percent",
            "counted_attempt",
            "purpose",
            "time_zone",
            "is_synthetic",
            "created_at",
            "link",
        ]
        extra_kwargs = {"pass_percent": {"coerce_to_string": False}}

    def get_link(self, survey: Survey) -> str | None:
        request = self.context["request"]
        if not rights_of(request.user, survey)[Action.EDIT]:
            return None
        return absolute_url(request, reverse("take", args=[survey.token]))


@extend_schema(tags=["Surveys"])
class Surveys(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    """The surveys that you own or are a member of."""

    queryset = Survey.objects.none()
    serializer_class = SurveySerializer
    lookup_url_kwarg = "survey_id"

    def get_queryset(self) -> QuerySet[Survey]:
        return surveys_of(self.request.user)

    @transaction.atomic
    def create(self, request: Request) -> Response:
        """Create a survey, which you then own. It can be opened once it has questions."""
        survey = Survey.objects.create(owner=self.user, **self.given())
        set_status(survey, survey.status)
        return Response(self.get_serializer(survey).data, 201)

    @extend_schema(parameters=[CONFIRM], responses={200: SurveySerializer, 202: SurveySerializer})
    def partial_update(self, request: Request, survey_id: int) -> Response:
        """Change a survey. A change that could move scores is proposed, with status 202."""
        survey, _can = authorised_survey(request.user, survey_id, Action.EDIT)
        given = self.given()
        with editing(survey, self.user, confirmed=self.confirmed) as edit:
            status = given.pop("status", None)
            assign(survey, given).save()
            if status:
                set_status(survey, status)
        return with_proposal(self.get_serializer(survey).data, edit.proposal)

    def destroy(self, request: Request, survey_id: int) -> Response:
        """Move a survey to the bin."""
        survey, _can = authorised_survey(request.user, survey_id, Action.MANAGE)
        move_to_bin(survey)
        return Response(status=204)
