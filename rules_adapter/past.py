"""The terrain that stands between two parties, whatever a game's rules make of it."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from .geometry import spans
from .pieces import Feature, Figure, ids
from .scene import Scene

_FRINGE_IN = 0.5  # a model that stands in a piece with no more of it than this in front is at its edge


def pieces_past(scene: Scene[Any, Any, Any], first: str, second: str) -> list[str]:
    """Those that are not flat, and that a line from centre to centre crosses outside both bases."""
    viewers, targets = scene.party(first), scene.party(second)
    standing = (piece for piece in scene.features_near([*viewers, *targets]) if not piece.is_flat)
    return ids(piece for piece in standing if any(_parts(piece, ends) for ends in product(viewers, targets)))


def _parts(piece: Feature[Any], ends: Sequence[Figure[Any]]) -> bool:
    first, second = ends
    stretches = spans(piece, first.centre, second.centre)
    if not stretches or all(piece.is_below(end) for end in ends):
        return False
    length_in = math.dist(first.centre, second.centre)
    for enters_in, leaves_in in stretches:
        holds = enters_in == 0, leaves_in == length_in
        inside = [end for end, is_held in zip(ends, holds, strict=True) if is_held]
        if any(_is_on(end, piece) for end in inside):
            continue
        stretch_in = min(leaves_in, length_in - _rim_in(second, first)) - max(enters_in, _rim_in(first, second))
        if stretch_in > (_FRINGE_IN if inside else 0):
            return True
    return False


def _is_on(figure: Figure[Any], piece: Feature[Any]) -> bool:
    """Of a model within the outline. What a scan takes for a hill may be rocks, among which the model stands."""
    may_hide_it = "kind" in piece.terrain.guessed and (piece.height_in or 0) > figure.z_in + figure.height_in
    return piece.is_below(figure) or (piece.kind == "hill" and not may_hide_it)


def _rim_in(figure: Figure[Any], toward: Figure[Any]) -> float:
    return max((leaves_in for _, leaves_in in spans(figure, figure.centre, toward.centre)), default=0)
