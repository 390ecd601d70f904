"""Dead ground: what terrain or anything else hides from the photos. A model or a piece may stand there unseen."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from ...core.arrays import Mask
from ...core.table import MAX_HIDDEN_AREAS, Model, Point, Terrain
from ..top_view import on_ground
from .footprints import outlines_of
from .ground_maps import GroundMaps
from .outlines import corners_of, shape_of

NARROWEST_IN = 1.2
"""Less ground than this could hide no base."""
FOOT_IN, BESIDE_IN = 0.5, 3.0
"""So much round a piece is left to its outline's error. Ground within the second may be hidden by it."""


class Survey(NamedTuple):
    terrain: tuple[Terrain, ...]
    unseen_in: tuple[tuple[Point, ...], ...]
    """What an arm hides, or a thing that was found as neither a piece nor a model, such as a railing or a monster."""


def with_dead_ground(
    pieces: Sequence[Terrain], photos: Sequence[GroundMaps], known: Collection[str], doubtful: Sequence[Model]
) -> Survey:
    """A new piece gets the dead ground beside it. That of a piece whose id is `known` only shrinks."""
    maps, (is_unseen, is_covered, has_hand) = photos[0], _hidden(photos)
    beside, terrain = _beside(pieces, is_unseen & is_covered, maps), []
    for piece in pieces:
        if piece.id in known:
            own = [part for area in piece.hides_in for part in _still_unseen(shapely.Polygon(area), is_unseen, maps)]
        else:
            own = beside[piece.id]
        terrain.append(piece.but(hides_in=_largest(own)))
    offered = shapely.MultiPoint([(model.x_in, model.y_in) for model in doubtful])
    strays = [_with_foot(area, maps) for area in beside[None] if not area.dwithin(offered, FOOT_IN)]
    return Survey(tuple(terrain), _largest([*strays, *_areas(is_unseen & has_hand & maps.on_table, maps)]))


def heirs(removed: Terrain, pieces: Sequence[Terrain]) -> list[Terrain]:
    """Those that touch its dead ground, each with the areas that lie most beside it. They may be what hides them."""
    gains, surroundings = defaultdict[str | None, list[shapely.Polygon]](list), _surroundings(pieces)
    for area in filter(shapely.is_valid, map(shapely.Polygon, removed.hides_in)):
        near = {piece.id: surroundings[piece.id] for piece in pieces if shape_of(piece).dwithin(area, 2 * FOOT_IN)}
        gains[_owner(area, near)].append(area)
    return [
        piece.but(hides_in=_largest([*map(shapely.Polygon, piece.hides_in), *gains[piece.id]]))
        for piece in pieces
        if piece.id in gains
    ]


def _hidden(photos: Sequence[GroundMaps]) -> tuple[Mask, Mask, Mask]:
    """On the first one's maps: where none shows the ground, where it is covered in any, and where any has a hand."""
    places_in, shape = photos[0].places_in(np.ones_like(photos[0].shows)), (-1, *photos[0].shows.shape)
    covered = np.reshape([each.at(each.covered, places_in) for each in photos], shape)
    hands = np.reshape([each.at(each.hands, places_in) for each in photos], shape)
    is_unseen = (covered + hands != 0).all(axis=0)  # out of view, it is NaN
    return is_unseen, (covered == 1).any(axis=0), (hands == 1).any(axis=0)


def _largest(areas: Iterable[shapely.Polygon]) -> tuple[tuple[Point, ...], ...]:
    return tuple(map(corners_of, sorted(areas, key=lambda area: -area.area)[:MAX_HIDDEN_AREAS]))


def _beside(pieces: Sequence[Terrain], is_covered: Mask, maps: GroundMaps) -> dict[str | None, list[shapely.Polygon]]:
    """By its id, the covered areas that lie most behind each piece, or else most beside it. The rest are under None."""
    feet = [maps.mask(shape_of(piece).buffer(FOOT_IN, quad_segs=2)) for piece in pieces]
    found, surroundings = defaultdict[str | None, list[shapely.Polygon]](list), _surroundings(pieces)
    shadows = {piece.id: _shadow(piece, maps) for piece in pieces}
    for area in _areas(is_covered & maps.on_table & ~np.any(feet, axis=0), maps):
        found[_owner(area, shadows) or _owner(area, surroundings)].append(area)
    return found


def _shadow(piece: Terrain, maps: GroundMaps) -> shapely.Polygon:
    """The ground that it would hide as a block of its height."""
    top_in = on_ground(maps.calibration.camera, np.array(piece.outline_in), piece.height_in or 0)
    return shapely.multipoints([*piece.outline_in, *top_in]).convex_hull.buffer(FOOT_IN)


def _with_foot(area: shapely.Polygon, maps: GroundMaps) -> shapely.Polygon:
    """A thing hides the ground behind it, but stands a little nearer the camera."""
    corners_in = np.array(area.exterior.coords)
    way = maps.calibration.camera.eye_in[:2] - corners_in.mean(axis=0)
    return shapely.multipoints([*corners_in, *corners_in + way / max(np.hypot(*way), 1e-9) * 2 * FOOT_IN]).convex_hull


def _surroundings(pieces: Sequence[Terrain]) -> dict[str, shapely.Polygon]:
    return {piece.id: shape_of(piece).buffer(BESIDE_IN) for piece in pieces}


def _owner(area: shapely.Polygon, surroundings: Mapping[str, shapely.Polygon]) -> str | None:
    shares = {name: (each & area).area for name, each in surroundings.items() if each.intersects(area)}
    return max(shares, key=shares.__getitem__, default=None)


def _still_unseen(area: shapely.Polygon, is_unseen: Mask, maps: GroundMaps) -> list[shapely.Polygon]:
    """One that these photos show little of is kept as it is, so that it does not drift from photo to photo."""
    mask = maps.mask(area)
    return (
        [area] if (mask & ~is_unseen).sum() < 0.2 * area.area * maps.cells_per_in**2 else _areas(mask & is_unseen, maps)
    )


def _areas(mask: Mask, maps: GroundMaps) -> list[shapely.Polygon]:
    return list(outlines_of(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, maps.disc(NARROWEST_IN)) > 0, maps))
