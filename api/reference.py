"""The API's reference page, drawn from its OpenAPI schema."""

from collections import defaultdict
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

Schema = dict[str, Any]


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", {"groups": _groups()})


@require_safe
def openapi(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_schema())


@cache  # Anybody may ask for it, and it is slow to work out.
def _schema() -> Schema:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@cache
def _groups() -> dict[str, list[Schema]]:
    schema = _schema()
    groups = defaultdict(list)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            success = min(operation["responses"].items())
            groups[operation["tags"][0]].append(
                {
                    "method": method.upper(),
                    "path": path,
                    "description": operation.get("description", ""),
                    "query": [
                        _row(parameter["name"], parameter["schema"] | parameter)
                        for parameter in operation.get("parameters", [])
                        if parameter["in"] == "query"
                    ],
                    "body": _fields(operation.get("requestBody", {}), schema),
                    "status": success[0],
                    "reply": _fields(success[1], schema),
                }
            )
    return dict(groups)


def _fields(message: Schema, schema: Schema) -> list[Schema]:
    shape = _resolved(
        message.get("content", {}).get("application/json", {}).get("schema", {}), schema
    )
    return [
        _row(name, _resolved(field, schema)) for name, field in shape.get("properties", {}).items()
    ]


def _resolved(shape: Schema, schema: Schema) -> Schema:
    pointer = shape.get("$ref") or shape.get("allOf", [{}])[0].get("$ref")
    return schema["components"]["schemas"][pointer.rsplit("/")[-1]] | shape if pointer else shape


def _row(name: str, shape: Schema) -> Schema:
    choices = ", ".join(map(str, shape.get("enum", [])))
    return {
        "name": name,
        "type": shape.get("type", ""),
        "about": choices or shape.get("description"),
    }
