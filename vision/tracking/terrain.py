"""Keeps a game's terrain from photo to photo: each piece's id, and whatever a player has set or removed."""

from collections.abc import Sequence

import numpy as np

from ...calibration.camera import Camera
from ...core.board import Board
from ...core.draft import Draft
from ...core.table import MAX_HIDDEN_AREAS, TERRAIN_FACTS, Point, Table, Terrain
from ..terrain.outlines import shape_of, shared
from ..terrain.survey import SAME_PIECE

FIELDS = {"outline": ("outline_in", "error_in"), "kind": (), "height": ("height_in", "height_error_in")}
"""What a later scan may better, of each fact that is a guess."""


def with_terrain_of(board: Board, scan: Table) -> Board:
    """The board may have changed since the scan began, so a guessed piece is known by its place as well as its id."""
    if scan.terrain == board.table.terrain:
        return board
    draft, levels_in = Draft(board), {model.z_in for model in board.table.models}
    if scan.scan and scan.scan.sought_terrain:
        for piece in board.table.terrain:
            if piece.guessed == TERRAIN_FACTS and not _is_among(piece, scan.terrain):
                del draft.terrain[piece.id]
    known = [*draft.terrain.values(), *board.not_terrain]
    for piece in scan.terrain:
        if (old := draft.terrain.get(piece.id)) and old.hides_in and _is_among(piece, [old]):
            draft.terrain[old.id] = old.but(hides_in=piece.hides_in)
        if not piece.guessed:
            if not _is_among(piece, board.not_terrain):
                draft.terrain.setdefault(piece.id, piece)
        elif (old := draft.terrain.get(piece.id)) and _is_among(piece, [old]):
            facts = {*old.guessed} & {*piece.guessed} - {"height" if old.height_in in levels_in else ""}
            draft.terrain[old.id] = old.but(**{name: getattr(piece, name) for fact in facts for name in FIELDS[fact]})
        elif not _is_among(piece, known):
            name = draft.new_id("t")
            draft.terrain[name] = piece.but(id=name)
    return draft.finished()


def still_unseen(before: Table, scan: Table, camera: Camera | None) -> tuple[tuple[Point, ...], ...]:
    """What is hidden now, since models may have moved there, and what was where this photo does not reach."""
    if not (scan.scan and scan.scan.sought_terrain):
        return before.unseen_in
    beyond = [area for area in before.unseen_in if camera and not camera.sees(np.mean(area, axis=0))]
    return (*scan.unseen_in, *beyond)[:MAX_HIDDEN_AREAS]


def _is_among(piece: Terrain, others: Sequence[Terrain]) -> bool:
    shape = shape_of(piece)
    return any(shared(shape, shape_of(other)) > SAME_PIECE for other in others)
