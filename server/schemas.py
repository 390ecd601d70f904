"""The OpenAPI schemas of questions and answers, made from what the games declare."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..rules_adapter import GAME_IDS, find_game

_PREFIX = "#/components/schemas/"


def json_of(schema: str) -> dict[str, Any]:
    """The `content` of a body that a route reads or writes itself."""
    return {"content": {"application/json": {"schema": {"$ref": _PREFIX + schema}}}}


def takes(schema: str) -> dict[str, Any]:
    """For a route's `openapi_extra`."""
    return {"requestBody": {"required": True, **json_of(schema)}}


@cache
def game_schemas() -> dict[str, Any]:
    """`Question`, `Answer`, and their members. Games reuse names, so each member's begins with its game's id."""
    schemas: dict[str, Any] = {"Question": {"anyOf": []}, "Answer": {"anyOf": []}}
    for game in map(find_game, GAME_IDS):
        kinds: list[tuple[type[BaseModel], Literal["validation", "serialization"]]] = []
        for question in game.questions.values():
            kinds += [(question, "validation"), (question.answer_type(), "serialization")]
        references, found = models_json_schema(kinds, ref_template=f"{_PREFIX}{game.id}.{{model}}")
        schemas |= {f"{game.id}.{name}": schema for name, schema in found["$defs"].items()}
        for (_, mode), reference in references.items():
            schemas["Question" if mode == "validation" else "Answer"]["anyOf"].append(reference)
            if mode == "validation":  # a model needs no `ask`, but a request does
                schemas[reference["$ref"].removeprefix(_PREFIX)].setdefault("required", []).insert(0, "ask")
    return schemas
