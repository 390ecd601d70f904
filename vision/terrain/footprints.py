"""Finds each piece of terrain in one photo's maps: where it meets the table, and its likely kind."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from ...core.arrays import Floats, Mask
from ...core.categories import TERRAIN_KINDS
from ..rectangles import Rectangle
from .ground_maps import GroundMaps

STANDS, SURE = 0.2, 0.35
"""A silhouette is cut at the first chance. A piece's own chance must reach the second."""
EDGE, LEAST_FOOT, PEAK_IN = 0.5, 0.12, 3.0
"""A footprint ends at this share of the highest chance nearby."""
SLACK_IN, GAP_IN, SIMPLER_IN, LEAST_AREA_IN2 = 0.5, 0.6, 0.12, 0.5
CLEAR, JOINED, TOP_SHARE = 0.7, 0.4, 0.35
"""A top is less clear than the first, joined to its foot by the second, and within this share of the lens's height."""
NECK, LEAST_RADIUS_IN = 0.85, 0.8
"""Two bodies of at least this radius are two pieces, if what joins them is under this share of the thinner."""
MOST_CORNERS, SQUARE = 24, 0.88


class Found(NamedTuple):
    outline: shapely.Polygon
    kinds: Floats
    """A chance for each of `TERRAIN_KINDS`."""
    chance: float


def find_pieces(maps: GroundMaps, least_chance: float = SURE) -> list[Found]:
    found = list(_footprints(maps, least_chance))
    return [each for each in found if not any(_is_top_of(each, other, maps) for other in found)]


def _is_top_of(part: Found, whole: Found, maps: GroundMaps) -> bool:
    """A tower's roof or a tree's crown can pass for a lesser piece that stands behind it."""
    if part.chance >= min(CLEAR, whole.chance) or part.outline.area > whole.outline.area:
        return False
    middle_in, eye_in = np.array(part.outline.centroid.coords[0]), maps.calibration.camera.eye_in
    towards_in = middle_in + np.outer(np.linspace(0, TOP_SHARE, 60), eye_in[:2] - middle_in)
    is_within = shapely.contains_xy(whole.outline, *towards_in.T)
    return bool(is_within.any() and (maps.at(maps.silhouette, towards_in[: is_within.argmax() + 1]) > JOINED).all())


def _footprints(maps: GroundMaps, least_chance: float) -> Iterator[Found]:
    is_near = cv2.dilate((maps.silhouette > min(STANDS, least_chance / 2)).view(np.uint8), maps.disc(SLACK_IN))
    count, things = cv2.connectedComponents(is_near * maps.on_table)
    is_foot = np.zeros_like(maps.shows)
    for number in range(1, count):
        foot = np.where(thing := things == number, maps.foot, 0).astype(np.float32)
        if foot.max() > LEAST_FOOT:
            is_foot |= thing & (foot > np.maximum(LEAST_FOOT, EDGE * cv2.dilate(foot, maps.square(2 * PEAK_IN))))
    for whole in outlines_of(is_foot, maps):
        mask = maps.mask(whole)
        chance = math.sqrt(np.quantile(maps.foot[mask], 0.9) * np.quantile(maps.silhouette[mask], 0.75))
        for outline in _parted(whole, maps) if chance >= least_chance else ():
            kinds = maps.kinds[maps.mask(outline)].sum(axis=0) + 1e-6
            is_building = TERRAIN_KINDS[int(kinds.argmax())] == "building"
            yield Found(_squared(outline, maps) if is_building else outline, kinds / kinds.sum(), chance)


def _parted(outline: shapely.Polygon, maps: GroundMaps) -> list[shapely.Polygon]:
    """Pieces that touch, cut apart at the necks between them."""
    depths_in = cv2.distanceTransform((mask := maps.mask(outline)).view(np.uint8), cv2.DIST_L2, 5) / maps.cells_per_in
    for level_in in np.arange(0.2, NECK * depths_in.max(), 0.1):
        bodies = cv2.connectedComponents((depths_in > level_in).view(np.uint8))[1]
        if len(thick := np.unique(bodies[depths_in > max(LEAST_RADIUS_IN, level_in / NECK)])) > 1:
            away = [cv2.distanceTransform((bodies != each).view(np.uint8), cv2.DIST_L2, 5) for each in thick]
            shares = (mask & (np.argmin(away, axis=0) == number) for number in range(len(thick)))
            return [part for share in shares for each in outlines_of(share, maps) for part in _parted(each, maps)]
    return [outline]


def _squared(outline: shapely.Polygon, maps: GroundMaps) -> shapely.Polygon:
    """The rectangle with its moments, if that is much like it. A building's hidden side is only guessed, and ragged."""
    fitted = Rectangle.fitted(maps.places_in(maps.mask(outline)))
    growth = math.sqrt(outline.area / 4 / abs(np.linalg.det(fitted.half_sides)))
    box = shapely.Polygon(fitted.placed(growth * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])))
    return box if (box & outline).area > SQUARE * outline.area else outline


def outlines_of(mask: Mask, maps: GroundMaps) -> Iterator[shapely.Polygon]:
    """Of each of its parts, with small gaps closed. They may be concave, but have no holes."""
    closed = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, maps.disc(GAP_IN))
    for contour in cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        corners = maps.view.to_table(contour[:, 0])
        ring = shapely.LineString([*corners, corners[0]]).buffer(0.5 / maps.cells_per_in, quad_segs=2)
        if (outline := shapely.Polygon(ring.exterior)).area >= LEAST_AREA_IN2:
            yield simplified(outline)


def simplified(outline: shapely.Polygon, within_in: float = SIMPLER_IN) -> shapely.Polygon:
    simpler = shapely.Polygon(outline.simplify(within_in).exterior)
    return simpler if len(simpler.exterior.coords) <= MOST_CORNERS + 1 else simplified(outline, 1.4 * within_in)
