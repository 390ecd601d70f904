"""Looks over a calibrated photo: once coarsely at the whole mat, then closely wherever there may be a base."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ..calibration.camera import Camera
from ..core.arrays import Floats
from ..core.table import Mat
from ..models.detector import Detector
from .crops import group_boxes
from .sightings import FAINTEST, Sighting, merged, well_inside
from .views import Pyramid, view_of

COARSE_PIXELS = 800_000
COARSE_PX_PER_IN = (15.0, 26.0)
"""The whole mat is seen in about `COARSE_PIXELS`, within these scales. At 15, a base is placed to an inch."""
TILE_PX = 560
CLOSE_PX_PER_IN, LARGE_PX_PER_IN, AGAIN_PX_PER_IN = 42.0, 30.0, 54.0
LARGE_IN = 3.0
MARGIN_IN, FIGURE_IN = 0.7, 1.2
COARSE_WEIGHT = 0.12
UNSURE = (0.08, 0.65)
"""Scores between these earn a third look."""
SMALLEST_IN, LARGEST_IN = 0.35, 12.0
MOST_LEAN_DEG = 78


def survey(pyramid: Pyramid, mat: Mat, detector: Detector) -> list[Sighting]:
    """Every possible base on the mat, in inches, best first. Faint ones are included."""
    camera = pyramid.camera

    def look(views: Sequence[Camera], weight: float) -> list[Sighting]:
        return [seen for seen in _look(pyramid, views, detector, weight) if _could_be_a_base(seen, mat)]

    coarse = [replace(seen, in_context=seen.score) for seen in look(_tiles(camera, mat), COARSE_WEIGHT)]
    close = look(_crops(camera, merged(coarse), CLOSE_PX_PER_IN), 1.0)
    unsure = [
        seen
        for seen in merged(coarse + close)
        if UNSURE[0] < seen.score < UNSURE[1] or (seen.score >= UNSURE[1] and seen.weight < 0.7)
    ]
    again = look(_crops(camera, unsure, AGAIN_PX_PER_IN), 1.0)
    return merged(coarse + close + again)


def _look(pyramid: Pyramid, views: Sequence[Camera], detector: Detector, weight: float) -> list[Sighting]:
    sightings = []
    for view, found in zip(views, detector.find([pyramid.seen_by(view) for view in views], FAINTEST), strict=True):
        rows = view.to_table(found.centres_px), view.to_table(found.rims_px), found.kind_scores
        for centre, rim, kinds, inside in zip(*rows, well_inside(found, 0, np.subtract(view.size_px, 1)), strict=True):
            if inside > 0 or weight < 1:
                sightings.append(Sighting(centre, rim, kinds, weight * max(inside, 0.1) ** 2))
    return sightings


def _could_be_a_base(seen: Sighting, mat: Mat) -> bool:
    on_mat = 0 <= seen.centre[0] <= mat.width_in and 0 <= seen.centre[1] <= mat.depth_in
    return bool(on_mat and seen.width > SMALLEST_IN and seen.length < LARGEST_IN)


def _tiles(camera: Camera, mat: Mat) -> list[Camera]:
    """Views that cover all that the photo shows of the mat. Each is at the same scale, however far away its part is."""
    scale = float(np.clip(math.sqrt(COARSE_PIXELS / (mat.width_in * mat.depth_in)), *COARSE_PX_PER_IN))
    tile_in = min(TILE_PX / scale, float(camera.eye_in[2]))
    across, away = (np.linspace(0, side, math.ceil(side / tile_in) + 1) for side in (mat.width_in, mat.depth_in))
    views = []
    for (left, right), (near, far) in product(pairwise(across), pairwise(away)):
        points = np.array(list(product(np.linspace(left, right, 17), np.linspace(near, far, 17), [0.0])))
        reach = np.hypot(*(points - camera.eye_in)[:, :2].T) / camera.eye_in[2]
        seen = camera.sees(points, -0.05 * max(camera.size_px)) & (reach < math.tan(math.radians(MOST_LEAN_DEG)))
        if seen.any():
            views.append(view_of(camera, points[seen], scale, MARGIN_IN * scale))
    return views


def _crops(camera: Camera, sightings: Sequence[Sighting], px_per_in: float) -> list[Camera]:
    boxes = np.array([_box(seen) for seen in sightings]).reshape(-1, 4)
    large = np.array([seen.length > LARGE_IN for seen in sightings], int)
    views = []
    for group in group_boxes(boxes, longest=min(14, camera.eye_in[2] / 2), overhead=2, labels=large):
        feet = [np.insert(sightings[index].rim, 2, 0, axis=1) for index in group]
        heads = [np.append(sightings[index].centre, FIGURE_IN) for index in group]
        scale = px_per_in * (LARGE_PX_PER_IN / CLOSE_PX_PER_IN if large[group[0]] else 1)
        views.append(view_of(camera, np.vstack([*feet, *heads]), scale, (MARGIN_IN + 0.4 * large[group[0]]) * scale))
    return sorted(views, key=lambda view: -math.prod(view.size_px))


def _box(seen: Sighting) -> Floats:
    return np.concatenate([seen.rim.min(axis=0) - MARGIN_IN, seen.rim.max(axis=0) + MARGIN_IN])
