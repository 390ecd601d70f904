"""The OpenAPI schemas of the bodies that routes read or write themselves, and of what the games declare."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..rules_adapter import GAME_IDS, find_game
from .bodies import MOST_QUESTIONS

_PREFIX = "#/components/schemas/"
_bodies: list[type[BaseModel]] = []


def reference(schema: type[BaseModel] | str) -> dict[str, str]:
    """A string names one of `game_schemas`."""
    if not isinstance(schema, str):
        _bodies.append(schema)
    return {"$ref": _PREFIX + (schema if isinstance(schema, str) else schema.__name__)}


def json_of(schema: type[BaseModel] | str) -> dict[str, Any]:
    """The `content` of a body."""
    return {"content": {"application/json": {"schema": reference(schema)}}}


def takes(schema: type[BaseModel] | str) -> dict[str, Any]:
    """For a route's `openapi_extra`."""
    return {"requestBody": {"required": True, **json_of(schema)}}


def gives(description: str, *media_types: str) -> dict[int | str, dict[str, Any]]:
    """For the `responses` of a route that gives a file or a stream."""
    return {200: {"description": description, "content": {media_type: {} for media_type in media_types}}}


def body_schemas() -> dict[str, Any]:
    """Those of every model that `reference` has been given."""
    _, found = models_json_schema([(kind, "validation") for kind in _bodies], ref_template=_PREFIX + "{model}")
    return dict(found["$defs"])


@cache
def game_schemas() -> dict[str, Any]:
    """`Question`, `Answer`, and their members. Games reuse names, so each member's begins with its game's id."""
    schemas: dict[str, Any] = {"Question": {"anyOf": []}, "Answer": {"anyOf": []}}
    schemas["Questions"] = {"type": "array", "items": reference("Question"), "maxItems": MOST_QUESTIONS}
    for game in map(find_game, GAME_IDS):
        kinds: list[tuple[type[BaseModel], Literal["validation", "serialization"]]] = []
        for question in game.questions.values():
            kinds += [(question, "validation"), (question.answer_type(), "serialization")]
        references, found = models_json_schema(kinds, ref_template=f"{_PREFIX}{game.id}.{{model}}")
        schemas |= {f"{game.id}.{name}": schema for name, schema in found["$defs"].items()}
        for (_, mode), member in references.items():
            schemas["Question" if mode == "validation" else "Answer"]["anyOf"].append(member)
            if mode == "validation":  # a model needs no `ask`, but a request does
                schemas[member["$ref"].removeprefix(_PREFIX)].setdefault("required", []).insert(0, "ask")
    return schemas
