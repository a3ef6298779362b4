from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from analysis.blocks.comments.written import takes_comments
from api.base import StrictFields, SurveyEndpoints
from surveys.access import Action
from surveys.models import Question, Tag
from surveys.storing import tags


class TagSerializer(StrictFields):
    id = serializers.IntegerField(read_only=True)
    question = serializers.CharField(source="question.name", help_text="Its short name.")
    name = serializers.CharField()
    responses = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="The numbers of all the responses whose comment has this tag.",
    )

    def to_representation(self, tag: Tag) -> dict[str, Any]:
        numbers = sorted(tags.tagged_numbers(tag).tolist())
        return {**super().to_representation(tag), "responses": numbers}


@extend_schema(tags=["Tags"])
class Tags(SurveyEndpoints):
    queryset = Tag.objects.none()
    serializer_class = TagSerializer
    to_write = Action.ANALYSE

    def get_queryset(self) -> QuerySet[Tag]:
        return tags.tags_of(self.survey)

    def list(self, request: Request, survey_id: int) -> Reply:
        """The tags on a survey's written answers."""
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def retrieve(self, request: Request, survey_id: int, pk: int) -> Reply:
        """One tag."""
        return Reply(self.get_serializer(self.get_object()).data)

    def create(self, request: Request, survey_id: int) -> Reply:
        """Tag these responses' comments. The tag is made if the question has none of this name."""
        given = self.given()
        named = [q for q in self.sample.questions if q.name == given["question"]["name"]]
        if not any(map(takes_comments, named)):
            message = "No question with written answers has this short name."
            raise serializers.ValidationError({"question": [message]})
        numbers = self._with_comments(named[0], given.get("responses", []))
        tag = tags.tag_named(named[0], given["name"])
        tags.put_on(tag, sorted(numbers))
        return Reply(self.get_serializer(tag).data, 201)

    def partial_update(self, request: Request, survey_id: int, pk: int) -> Reply:
        """Rename a tag, or replace the list of its responses."""
        tag, given = self.get_object(), self.given()
        if given.get("question", {}).get("name", tag.question.name) != tag.question.name:
            raise serializers.ValidationError({"question": ["A tag stays with its question."]})
        numbers = self._with_comments(tag.question, given.get("responses", []))
        if "name" in given:
            tags.rename(tag, given["name"])
        if "responses" in given:
            tags.put_on(tag, sorted(numbers))
            tags.take_off(tag, sorted(set(tags.tagged_numbers(tag).tolist()) - numbers))
        return Reply(self.get_serializer(tag).data)

    def destroy(self, request: Request, survey_id: int, pk: int) -> Reply:
        """Delete a tag, and take it off every comment."""
        tags.delete(self.get_object())
        return Reply(status=204)

    def _with_comments(self, question: Question, numbers: Iterable[int]) -> set[int]:
        table = self.sample.with_prose.stored.table
        written = table.numbers[np.asarray(question.kind.comments(question, table).is_valid())]
        if silent := set(numbers) - set(written.tolist()):
            message = f"Response {min(silent)} has no written answer to this question."
            raise serializers.ValidationError({"responses": [message]})
        return set(numbers)
