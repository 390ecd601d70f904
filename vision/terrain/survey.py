"""The terrain of a table, from its photos and from what was known before. What a player has set is never changed."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, filterfalse

import cv2
import numpy as np
import shapely

from ...core.arrays import Floats, Mask
from ...core.bases import outline_in
from ...core.categories import TERRAIN_KINDS
from ...core.table import MAX_TERRAIN, TERRAIN_FACTS, Model, Table, Terrain
from ..levels import Searched
from .blanks import blank_in
from .dead_ground import Survey, with_dead_ground
from .footprints import Found, find_pieces, outlines_of
from .ground_maps import GroundMaps
from .heights import measured_height, weighed
from .outlines import corners_of, is_within, shape_of, shared

ONE_PHOTO_ERROR_IN, LEAST_ERROR_IN = 1.25, 0.95
"""Of an outline, calibration aside."""
SAME_PIECE, REACH_IN = 0.3, 1.2
"""Two outlines are of one piece if this share of the smaller is common. One photo extends a piece by at most so far."""
NEAR_SAY, SMOOTH_IN = 0.6, 0.8
"""What is added to a photo's share in an edge that faces it; and the length over which an edge's direction is taken."""
UNDERFOOT_ERROR_IN = 0.3
A_BASE = 0.6
BARE = 0.7
"""A piece is dropped if a photo shows this much bare mat in its place."""


def survey_terrain(views: Sequence[Searched], table: Table, known: Sequence[Terrain]) -> Survey:
    """`known`, with its guesses bettered, and the pieces that it lacks. `table` has the models."""
    photos, pieces = [], list(known)
    for finder, calibration in views:
        if finder.scene:
            photos.append(maps := GroundMaps.of(finder.scene, calibration, table.models))
            pieces = list(_with_photo(pieces, maps, blank_in(finder.pyramid, maps)))
    pieces = [piece for piece in pieces if not any(_is_denied(piece, maps) for maps in photos)]
    taken = {piece.id for piece in known}
    pieces = [piece for piece in pieces if piece.id in taken or not _is_a_base(piece, table.models)]
    names = (name for number in count(1) if (name := f"t{number}") not in taken)
    named = [piece if piece.id in taken else piece.but(id=next(names)) for piece in pieces[:MAX_TERRAIN]]
    measured = [with_height(piece, photos, table.models) for piece in named]
    return with_dead_ground(measured, photos, taken, table.doubtful)


def proposed(found: Found, maps: GroundMaps) -> Terrain:
    """With no height yet, and an id that is no table's."""
    shared_in = float(maps.calibration.error_in(found.outline.centroid.coords[0]))
    return Terrain(
        id="\0",
        kind=TERRAIN_KINDS[int(found.kinds.argmax())],
        outline_in=corners_of(found.outline),
        error_in=round(math.hypot(ONE_PHOTO_ERROR_IN, shared_in), 2),
        guessed=TERRAIN_FACTS,
    )


def _with_photo(pieces: Sequence[Terrain], maps: GroundMaps, is_blank: Callable[[Terrain], bool]) -> Iterator[Terrain]:
    found, shapes = list(find_pieces(maps)), [shape_of(piece) for piece in pieces]
    shares = [shared(shape, each.outline) for shape in shapes for each in found]
    is_same = np.reshape(shares, (len(shapes), len(found))) > SAME_PIECE
    for piece, row in zip(pieces, is_same, strict=True):
        again = [found[index] for index in np.flatnonzero(row)]
        yield _fused(piece, again, maps) if again and "outline" in piece.guessed else piece
    yield from filterfalse(is_blank, (proposed(each, maps) for each in compress(found, np.ravel(~is_same.any(axis=0)))))


def _fused(piece: Terrain, again: Sequence[Found], maps: GroundMaps) -> Terrain:
    """The mean of two shapes, by their signed distances, less what this photo shows to be bare.

    A photo sees the edge that faces it and only guesses the far one, so it has more say in the first.
    """
    old = maps.exact_mask(shape := shape_of(piece))
    new = np.any([maps.exact_mask(each.outline) for each in again], axis=0) & maps.mask(shape.buffer(REACH_IN))
    was, now = _depths(old), _depths(np.where(maps.shows, new, old))
    error_in = proposed(again[0], maps).error_in
    share = piece.error_in**2 / (piece.error_in**2 + error_in**2)
    shares = (share + NEAR_SAY * _facing(was + now, shape, maps)).clip(0, 1)
    inside = (was + shares * (now - was) > 0) & (maps.bare < BARE)
    outline = max(outlines_of(inside, maps), key=lambda each: each.area, default=None)
    if outline is None or not maps.mask(shape).sum() > 0.8 * shape.area * maps.cells_per_in**2:  # it leaves the maps
        return piece
    error_in = max(LEAST_ERROR_IN, 0.8 * min(error_in, piece.error_in))
    return piece.but(outline_in=corners_of(outline), error_in=round(error_in, 2))


def _depths(mask: Mask) -> Floats:
    """In cells: how far inside it each is, and negative outside."""
    inside, outside = (cv2.distanceTransform(each.view(np.uint8), cv2.DIST_L2, 3) for each in (mask, ~mask))
    return np.asarray(inside - outside)


def _facing(depths: Floats, shape: shapely.Polygon, maps: GroundMaps) -> Floats:
    """For each cell: 1 if the nearest edge faces the camera, and -1 if it faces away."""
    down, right = np.gradient(cv2.GaussianBlur(depths, (0, 0), SMOOTH_IN * maps.cells_per_in))
    eye, middle = maps.view.to_photo(np.array([maps.calibration.camera.eye_in[:2], shape.centroid.coords[0]]))
    away = (middle - eye) / (math.dist(middle, eye) + 1e-3)
    return np.asarray((right * away[0] + down * away[1]) / (np.hypot(right, down) + 1e-3))


def _is_denied(piece: Terrain, maps: GroundMaps) -> bool:
    mask = maps.mask(shape_of(piece))
    return bool(piece.guessed == TERRAIN_FACTS and mask.any() and maps.bare[mask].mean() > BARE)


def _is_a_base(piece: Terrain, models: Sequence[Model]) -> bool:
    """A large, decorated base can pass for a piece of its own size."""
    shape = shape_of(piece)
    bases = (
        shapely.Polygon(outline_in(m.base, m.x_in, m.y_in, m.facing_deg))
        for m in models
        if is_within((m.x_in, m.y_in), piece)
    )
    return any((shape & base).area > A_BASE * shape.area for base in bases)


def with_height(piece: Terrain, photos: Sequence[GroundMaps], models: Sequence[Model] = ()) -> Terrain:
    """Models whose level two photos have measured give it exactly. Otherwise each photo's silhouette has its say."""
    if "height" not in piece.guessed:
        return piece
    on_top = [m for m in models if m.z_in and not m.seen_from_in and is_within((m.x_in, m.y_in), piece)]
    if on_top and piece.kind != "ruin":
        return piece.but(height_in=max(model.z_in for model in on_top), height_error_in=UNDERFOOT_ERROR_IN)
    readings = [each for maps in photos if (each := measured_height(shape_of(piece), piece.kind, maps))]
    if not readings:
        return piece
    before = [(piece.height_in, piece.height_error_in)] if piece.height_in and piece.height_error_in else []
    height_in, error_in = weighed(readings + before)
    return piece.but(height_in=round(height_in, 1), height_error_in=round(error_in, 2))
