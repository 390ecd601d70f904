"""JSON bodies. They are read as a file would be, so that the API accepts and refuses what the command line does."""

from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from ..core.files import parse_json
from ..core.records import checked
from ..core.refusal import Refusal

MOST_QUESTIONS = 20
SMALL_BYTES = 10_000
"""Read sooner than a thread could be handed it, on a busy server."""


async def _json(request: Request) -> Any:
    if len(body := await request.body()) <= SMALL_BYTES:
        return parse_json(body, "The request")
    return await run_in_threadpool(parse_json, body, "The request")


SentJson = Annotated[Any, Depends(_json)]


def sent(kind: type[BaseModel], name: str = "The request") -> Any:
    """For a route's `Annotated[kind, sent(kind)]`. Describe it with `schemas.takes`."""

    def read(data: SentJson) -> BaseModel:
        return checked(kind, data, name)

    return Depends(read)


async def _questions(data: SentJson) -> list[Any]:
    if not isinstance(data, list) or len(data) > MOST_QUESTIONS:
        raise Refusal(f"The questions should be a list in [brackets], of at most {MOST_QUESTIONS}.")
    return data


SentQuestions = Annotated[list[Any], Depends(_questions)]
