from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.results import as_json
from api.base import SurveyEndpoints
from responses.key_changes.preview import preview
from responses.key_changes.wording import differences, questions_changed
from surveys.editing import keys
from surveys.models import Question, ScoreChange


def with_proposal(
    body: Mapping[str, Any], change: ScoreChange | None, status: int = 200
) -> Response:
    if change and not change.applied_at:
        return Response({**body, "proposed_change": change.pk}, 202)
    return Response(body, status)


class KeyChangeSerializer(serializers.ModelSerializer[ScoreChange]):
    author = serializers.CharField(allow_null=True, read_only=True)
    differences = serializers.SerializerMethodField()

    class Meta:
        model = ScoreChange
        fields = ["id", "author", "applied_at", "note", "undoes", "differences"]

    def get_differences(self, change: ScoreChange) -> list[dict[str, str | None]]:
        return [as_json(each) for each in differences(change, self._questions)]

    @cached_property
    def _questions(self) -> dict[int, Question]:
        """Read once for a whole page of changes."""
        changes: Any = self.parent.instance if self.parent else [self.instance]
        return questions_changed(self.context["view"].survey, changes)


class PreviewedChangeSerializer(KeyChangeSerializer):
    preview = serializers.SerializerMethodField(help_text="Null unless it can be applied.")

    class Meta(KeyChangeSerializer.Meta):
        fields = [*KeyChangeSerializer.Meta.fields, "preview"]

    def get_preview(self, change: ScoreChange) -> dict[str, Any] | None:
        if change.applied_at or keys.obstacle(change):
            return None
        return dict(as_json(preview(change)))


@extend_schema(tags=["Key changes"])
class KeyChanges(mixins.ListModelMixin, mixins.RetrieveModelMixin, SurveyEndpoints):
    """The history of a survey's scoring. A proposed change is read by its id, with its preview."""

    queryset = ScoreChange.objects.none()

    def get_queryset(self) -> QuerySet[ScoreChange]:
        changes = self.survey.score_changes
        return (changes.applied() if self.action == "list" else changes).select_related("author")

    def get_serializer_class(self) -> type[KeyChangeSerializer]:
        return KeyChangeSerializer if self.action == "list" else PreviewedChangeSerializer

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def apply(self, request: Request, survey_id: int, pk: int) -> Response:
        """Apply a proposed change. Doing so twice changes nothing."""
        change = self.get_object()
        keys.apply(change, self.user)
        return Response(self.get_serializer(change).data)

    @extend_schema(request=None, responses={201: PreviewedChangeSerializer})
    @action(["POST"], detail=True)
    def undo(self, request: Request, survey_id: int, pk: int) -> Response:
        """Propose the reverse of an applied change."""
        applied = get_object_or_404(self.survey.score_changes.undoable(), pk=pk)
        return Response(self.get_serializer(keys.propose_undo(applied, self.user)).data, 201)
