"""The routes under /api/v1. Each is a plain function, which FastAPI runs in a thread, so that none blocks another."""

import threading
from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Depends, File, Form, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field

from ..calibration.mat import Near
from ..core.files import parse_json
from ..core.records import checked
from ..core.refusal import Refusal
from ..core.table import Mat, Table
from ..overlays.overlay import Format
from ..play.drawing import draw
from ..play.scanning import Scan
from ..rules_adapter import GAME_IDS, Answer, ask, find_game
from .errors import documented
from .scanner import Scanner
from .schemas import json_of, takes
from .shelf import Shelf, table_of

router = APIRouter(prefix="/api/v1", responses=documented(403, 422))
_painters = threading.Semaphore(2)
"""Painting copies the photo, so few may do it at once."""


class HeldTable(BaseModel):
    id: str = Field(description="Names the table in later requests, until the server stops.")
    table: Table
    corners_px: list[tuple[float, float]] | None = Field(
        description="The mat in the upright photo: near-left, near-right, far-right, far-left. Null with no photo."
    )


class GameSummary(BaseModel):
    id: str
    title: str
    length_unit: Literal["in", "cm"]
    questions: list[str] = Field(description="What a question's `ask` may be.")


class Defaults(BaseModel):
    mat: Mat | None
    game: str


class Look(BaseModel):
    view: Literal["photo", "map"] | None = Field(default=None, description="The default is the photo, if there is one.")
    format: Format = "svg"


async def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


async def _scanner(request: Request) -> Scanner:
    scanner: Scanner = request.app.state.scanner
    return scanner


async def _body(request: Request) -> bytes:
    return await request.body()


def _json(body: Annotated[bytes, Depends(_body)]) -> Any:
    """Read as a file would be, so that the API accepts and refuses what the command line does."""
    return parse_json(body, "The request")


def _table(data: Annotated[Any, Depends(_json)]) -> Table:
    table = checked(Table, data, "The table")
    find_game(table.game).check(table)
    return table


TheShelf = Annotated[Shelf, Depends(_shelf)]
TheScanner = Annotated[Scanner, Depends(_scanner)]
SentTable = Annotated[Table, Depends(_table)]
SentQuestion = Annotated[Any, Depends(_json)]

_MEDIA_TYPES = {format: "image/svg+xml" if format == "svg" else f"image/{format}" for format in get_args(Format)}
_PICTURE = {"description": "The drawing.", "content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}


@router.post("/scans", status_code=201, responses=documented(400, 413, 429))
def scan_photo(
    shelf: TheShelf,
    scanner: TheScanner,
    photo: Annotated[UploadFile, File(description="JPEG, HEIC, PNG, WebP, AVIF, TIFF or BMP.")],
    mat: Annotated[str | None, Form(description="Near edge first: 72x48, 6x4ft or 180x120cm.")] = None,
    corners: Annotated[str | None, Form(description="X,Y X,Y X,Y X,Y in the upright photo, from near-left.")] = None,
    near: Annotated[Near | None, Form(description="Where the near edge is in the photo.")] = None,
    bases: Annotated[str | None, Form(description="The sizes in play, in mm: 25,32,25x50,35x60oval.")] = None,
    game: Annotated[str | None, Form(description="An id from /rules.")] = None,
) -> HeldTable:
    """Measure the table in a photo. A field left out takes the value given to `tapeless serve`."""
    scanned = scanner.scan(photo.file, mat=mat, corners=corners, near=near, bases=bases, game=game)
    return _described(shelf.add(scanned), scanned)


@router.post("/tables", status_code=201, responses=documented(413), openapi_extra=takes("Table"))
def add_table(shelf: TheShelf, table: SentTable) -> HeldTable:
    """Hold a typed or saved table, which has no photo."""
    return _described(shelf.add(table), table)


@router.get("/tables/{id}", responses=documented(404))
def get_table(shelf: TheShelf, id: str) -> HeldTable:
    """The table as it now stands."""
    return _described(id, shelf.get(id))


@router.put("/tables/{id}", responses=documented(404, 413), openapi_extra=takes("Table"))
def correct_table(shelf: TheShelf, id: str, table: SentTable) -> HeldTable:
    """Replace the table with a corrected one. It keeps its photo."""
    return _described(id, shelf.correct(id, table))


@router.delete("/tables/{id}", status_code=204, responses=documented(404))
def forget_table(shelf: TheShelf, id: str) -> None:
    """Forget the table and its photo."""
    shelf.remove(id)


@router.post(
    "/tables/{id}/ask",
    response_class=Response,
    responses={200: {"description": "The answer.", **json_of("Answer")}, **documented(404, 413)},
    openapi_extra=takes("Question"),
)
def ask_question(shelf: TheShelf, id: str, question: SentQuestion) -> Response:
    """Answer one question, under the rules of the table's game."""
    answer = ask(table_of(shelf.get(id)), question)
    return Response(answer.model_dump_json(), media_type="application/json")


@router.get("/tables/{id}/overlay", response_class=Response, responses={200: _PICTURE, **documented(404)})
def draw_table(shelf: TheShelf, id: str, look: Annotated[Look, Query()]) -> Response:
    """Draw the table on its photo, or on a map."""
    return _drawn(shelf.get(id), [], look)


@router.post(
    "/tables/{id}/overlay",
    response_class=Response,
    responses={200: _PICTURE, **documented(404, 413)},
    openapi_extra=takes("Question"),
)
def draw_answer(shelf: TheShelf, id: str, question: SentQuestion, look: Annotated[Look, Query()]) -> Response:
    """Draw the table with the answer to a question."""
    held = shelf.get(id)
    return _drawn(held, [ask(table_of(held), question)], look)


@router.get("/rules")
def list_rules() -> list[GameSummary]:
    """The games whose rules are known."""
    return [
        GameSummary(id=game.id, title=game.title, length_unit=game.length_unit, questions=list(game.questions))
        for game in map(find_game, GAME_IDS)
    ]


@router.get("/defaults")
def get_defaults(scanner: TheScanner) -> Defaults:
    """The mat and the game given to `tapeless serve`."""
    return Defaults(mat=scanner.defaults.mat, game=scanner.defaults.game)


def _described(id: str, held: Scan | Table) -> HeldTable:
    return HeldTable(id=id, table=table_of(held), corners_px=held.corners_px if isinstance(held, Scan) else None)


def _drawn(held: Scan | Table, answers: Sequence[Answer], look: Look) -> Response:
    if look.view == "photo" and not isinstance(held, Scan):
        raise Refusal("This table has no photo. Ask for view=map.")
    with _painters:
        overlay = draw(table_of(held) if look.view == "map" else held, *answers)
        return Response(overlay.encode(look.format), media_type=_MEDIA_TYPES[look.format])
