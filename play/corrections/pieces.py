"""Corrections that split and join pieces of terrain, or find one to be a model."""

import math
from typing import Literal

import numpy as np
import shapely

from ...core.bases import MAX_BASE_MM, MIN_BASE_MM, Rect
from ...core.draft import Draft
from ...core.lengths import MM_PER_IN
from ...core.refusal import Refusal, did_you_mean, quoted
from ...core.table import MAX_HIDDEN_AREAS, Id, Model, Point, Terrain
from ...vision.appearance import overlaps
from ...vision.terrain.outlines import corners_of, shape_of
from ..terrain.cutting import bridged, cut_in_two
from .change import Change
from .table import RemoveTerrain, refile, with_facts_of
from .teaching import AddFound

REACH_IN = 6.0
"""Of a rough tap, and of a join."""


class SplitTerrain(Change):
    """Cuts a piece in two, by the shortest way across it at a point. The larger part keeps the id.

    Both keep its kind, height, traits and `error_in`. Their outlines are no longer `guessed`, so no scan redraws them.
    """

    do: Literal["split_terrain"] = "split_terrain"
    id: Id
    at_in: Point

    def apply(self, draft: Draft) -> str:
        shape = shape_of(piece := _piece(draft, self.id))
        if not shape.dwithin(shapely.Point(self.at_in), REACH_IN):
            raise Refusal(f"That point is not on {piece.id}.")
        if not (parts := cut_in_two(shape, self.at_in)):
            raise Refusal(f"{piece.id} is too small to split there.")
        larger, smaller = _reshaped(piece, parts[0]), _reshaped(piece, parts[1]).but(id=draft.new_id("t"), hides_in=())
        return f"Split {smaller.id} from {piece.id}.{refile(draft, [larger, smaller])}"


class JoinTerrain(Change):
    """Makes one piece of two that are within 6 in, with the gap between them. The larger keeps its id.

    It keeps its kind and height too, unless they are `guessed` and the other's are not. No scan redraws it.
    """

    do: Literal["join_terrain"] = "join_terrain"
    ids: tuple[Id, Id]

    def apply(self, draft: Draft) -> str:
        larger, smaller = sorted((_piece(draft, name) for name in self.ids), key=lambda piece: -shape_of(piece).area)
        if larger is smaller:
            raise Refusal(f"A join needs two pieces, not {quoted(larger.id)} twice.")
        if not shape_of(larger).dwithin(shape_of(smaller), REACH_IN):
            raise Refusal(f"{larger.id} and {smaller.id} are too far apart to join.")
        whole = _reshaped(with_facts_of(larger, smaller), bridged(shape_of(larger), shape_of(smaller)))
        hides_in = (*larger.hides_in, *smaller.hides_in)[:MAX_HIDDEN_AREAS]
        whole = whole.but(error_in=max(larger.error_in, smaller.error_in), hides_in=hides_in)
        return f"Joined {smaller.id} to {larger.id}.{refile(draft, [whole], [smaller.id])}"


class MakeModel(Change):
    """A piece of terrain is a model, such as a tank. Unless one is known there, its box becomes a unit of its own."""

    do: Literal["make_model"] = "make_model"
    id: Id

    def apply(self, draft: Draft) -> str:
        model, removed = _boxed(_piece(draft, self.id)), RemoveTerrain(id=self.id).apply(draft)
        return removed if overlaps(model, draft.those("playing")) else f"{removed} {AddFound(model=model).apply(draft)}"


def _boxed(piece: Terrain) -> Model:
    """The rectangle with its proportions and its area, and as long from front to back as it can be."""
    box = (shape := shape_of(piece)).minimum_rotated_rectangle
    sides_in = sorted(np.diff(box.exterior.coords[:3], axis=0), key=np.linalg.norm)
    sides_mm = np.linalg.norm(sides_in, axis=1) * math.sqrt(shape.area / box.area) * MM_PER_IN
    width_mm, depth_mm = sides_mm.round().clip(MIN_BASE_MM, MAX_BASE_MM)
    return Model(
        id=piece.id,
        x_in=round(shape.centroid.x, 3),
        y_in=round(shape.centroid.y, 3),
        base=Rect(width_mm=width_mm, depth_mm=depth_mm),
        facing_deg=round(math.degrees(math.atan2(*sides_in[1][::-1])), 1) % 180,
        facing_guessed=True,
        **piece.model_dump(include={"error_in", "height_in", "height_error_in"}),
    )


def _piece(draft: Draft, name: str) -> Terrain:
    if name not in draft.terrain:
        raise Refusal(f"There is no terrain {quoted(name)}.{did_you_mean(name, draft.terrain)}")
    return draft.terrain[name]


def _reshaped(piece: Terrain, shape: shapely.Polygon) -> Terrain:
    """Rounding the corners of a sliver could cross them, so the shape is snapped first."""
    snapped = max(shapely.get_parts(shapely.set_precision(shape, 0.01)), key=lambda part: part.area)
    guessed = tuple(fact for fact in piece.guessed if fact != "outline")
    return piece.but(outline_in=corners_of(snapped), guessed=guessed, seen_px=None)
