"""Every failure has one shape: a code for programs, and a message for people."""

from typing import Any, Literal, TypeAlias

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ..core.records import describe_fault
from ..core.refusal import Refusal

Code: TypeAlias = Literal["malformed", "foreign", "not_found", "wrong_method", "too_large", "refused", "busy"]

_MEANINGS: dict[int, tuple[Code, str]] = {
    400: ("malformed", "The body is not the form that its headers say."),
    403: ("foreign", "The Host or Origin is not this computer."),
    404: ("not_found", "There is no such table."),
    405: ("wrong_method", "The route does not take this method."),
    413: ("too_large", "The body is over the limit."),
    422: ("refused", "The input cannot be used. The message says why."),
    429: ("busy", "Too many scans are waiting."),
}


class Problem(BaseModel):
    error: Code
    message: str = Field(description="One message for the player: the cause and, where there is one, the remedy.")


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {status: {"model": Problem, "description": _MEANINGS[status][1]} for status in statuses}


def problem(status: int, message: str) -> JSONResponse:
    return JSONResponse(Problem(error=_MEANINGS[status][0], message=message).model_dump(), status)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> JSONResponse:
        return problem(422, str(refusal))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        name = fault["loc"][-1]
        if name == "photo":
            return problem(422, "The photo is missing. Send it as a file in a form, like curl -F photo=@photo.jpg.")
        return problem(422, describe_fault({**fault, "loc": (name,)}, {name: None}))

    @app.exception_handler(HTTPException)
    async def failed(request: Request, error: HTTPException) -> JSONResponse:
        response = problem(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
