"""Tiled detection, from coarse to fine: wide tiles over the whole area, then close crops wherever a base may be."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ...calibration.camera import Camera
from ...calibration.orthophoto import Pyramid
from ...calibration.solver import NO_POINTS
from ...core.arrays import Floats, Mask, Pixels
from ...models.detections import CERTAIN, CLEAR, FAINT, FAINTEST, POSSIBLE, PROBABLE, Detections
from ...models.detector import Detector
from ...models.redrawing import redrawn
from .crops import SIZE_STEPS_IN, crop_views, tile_views
from .exposure import with_full_contrast
from .saliency import salient_places

Box: TypeAlias = tuple[float, float, float, float]
"""Left, near, right and far, in inches."""

WIDE_PIXELS, WIDE_PX_PER_IN, WIDE_WEIGHT = 700_000, (15.0, 24.0), 0.12
"""The whole area is seen in about so many pixels, within these scales. At 15, a base is placed to an inch."""
CLOSE_PX_PER_IN, AGAIN_PX_PER_IN = (42.0, 34.0, 27.0), (54.0, 24.0, 19.0)
"""For a small, a middling and a large base, in the second pass and the third."""
MOST_SALIENT = 8
SQUARE_IN = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.6
SMALLEST_IN, LARGEST_IN = 0.35, 12.0
GLANCE_PIXELS, ENOUGH_BASES, GOOD_BASE_PX = 600_000, 5, (14, 70)


def survey(
    photo: Pyramid, camera: Camera, detector: Detector, boxes_in: Floats, area_in2: float, taps_in: Floats = NO_POINTS
) -> Detections:
    """Every possible base with its centre in one of the boxes (n, 4), in inches, best first. Faint ones are included.

    The wide scale is chosen for `area_in2`. Each of `taps_in` (n, 2) gets a close crop whatever the tiles show there.
    """

    def detected(views: Sequence[Camera], pictures: Iterable[Pixels], weight: float = 1.0) -> Detections:
        found = _detected(views, pictures, detector, weight)
        return found[are_within(found.centres, boxes_in) & (found.widths > SMALLEST_IN) & (found.lengths < LARGEST_IN)]

    scale = float(np.clip(math.sqrt(WIDE_PIXELS / area_in2), *WIDE_PX_PER_IN))
    if not (tiles := [tile for box in boxes_in for tile in tile_views(camera, box, scale)]):
        return Detections()
    wide = detected(tiles, pictures := [redrawn(photo, camera, tile) for tile in tiles], WIDE_WEIGHT)
    wide = replace(wide, context_scores=wide.scores)

    salient = salient_places(tiles, pictures)
    is_new = np.linalg.norm(salient[:, None] - wide.centres, axis=2).min(axis=1, initial=np.inf) > 1.2
    places = np.vstack([salient[is_new & are_within(salient, boxes_in)][:MOST_SALIENT], taps_in])
    rims = [*_not_on_a_clear_base(wide.merged()).rims, *(places[are_within(places, boxes_in), None] + SQUARE_IN)]
    crops = crop_views(camera, rims, CLOSE_PX_PER_IN)
    found = wide + detected(crops, (redrawn(photo, camera, crop) for crop in crops))

    so_far = _not_on_a_clear_base(found.merged())
    is_unsure = np.where(
        so_far.scores >= PROBABLE,
        (so_far.weights < 0.7) | ((so_far.lengths > SIZE_STEPS_IN[0]) & (so_far.scores < (CLEAR + CERTAIN) / 2)),
        (so_far.scores > FAINT) & (so_far.weights >= 0.5),
    )
    crops = crop_views(camera, [*so_far[is_unsure].rims], AGAIN_PX_PER_IN)
    return (found + detected(crops, (with_full_contrast(redrawn(photo, camera, crop)) for crop in crops))).merged()


def look_again(photo: Pyramid, camera: Camera, detector: Detector, places_in: Floats) -> Detections:
    """The bases at places (n, 2) where `survey` may have missed one: in closer crops, with stretched contrast."""
    crops = crop_views(camera, [*places_in[:, None] + SQUARE_IN], AGAIN_PX_PER_IN)
    found = _detected(crops, (with_full_contrast(redrawn(photo, camera, crop)) for crop in crops), detector, 1)
    is_there = np.linalg.norm(found.centres[:, None] - places_in, axis=2).min(axis=1, initial=np.inf) < found.widths / 2
    return found[is_there & (found.widths > SMALLEST_IN)]


def glance(photo: Pyramid, detector: Detector) -> Detections:
    """The clearer bases, in pixels, best first: enough to guess a camera from. It needs no calibration.

    The photo is tiled as if it were the table itself, at other scales too if the first shows little.
    """
    height, width = photo.level(0).shape[:2]
    found, usual = Detections(), math.sqrt(GLANCE_PIXELS / (width * height))
    for zoom in (min(usual * step, 3.0) for step in (1, 1.9, 0.45)):
        px_per_in = WIDE_PX_PER_IN[1] / zoom
        middle = np.array([width, height, 0]) / px_per_in / 2
        camera = Camera.looking_at(middle, middle + np.array([0, 0, 1e3]), (width, height), px_per_in * 1e3)
        tiles = list(tile_views(camera, np.r_[0, 0, 2 * middle[:2]], WIDE_PX_PER_IN[1]))
        found += _detected(tiles, (redrawn(photo, camera, tile) for tile in tiles), detector, 1).mapped(camera.to_photo)
        clear = (merged := found.merged())[merged.scores > PROBABLE]
        if len(clear) >= ENOUGH_BASES and GOOD_BASE_PX[0] < np.median(clear.lengths) * zoom < GOOD_BASE_PX[1]:
            return clear.without_overlaps()
    return merged[merged.scores > POSSIBLE].without_overlaps()


def are_within(points: Floats, boxes: Floats) -> Mask:
    """Whether each point (..., 2) is in any of the boxes (m, 4)."""
    x, y, (least_x, least_y, most_x, most_y) = points[..., :1], points[..., 1:], boxes.T
    return np.asarray(((least_x <= x) & (x <= most_x) & (least_y <= y) & (y <= most_y)).any(axis=-1))


def _detected(views: Sequence[Camera], pictures: Iterable[Pixels], detector: Detector, weight: float) -> Detections:
    """On the table. One near its picture's border weighs less. One that the border cuts is kept only from a tile."""
    every = Detections()
    for view, found in zip(views, detector.find(pictures, FAINTEST), strict=True):
        spare = np.minimum(found.rims, np.subtract(view.size_px, 1) - found.rims).min(axis=(1, 2))
        inside = np.clip(2 * spare / np.minimum(np.ptp(found.rims, axis=1).max(axis=1), 40), 0, 1)
        found = replace(found, weights=weight * np.maximum(inside, 0.1) ** 2)
        every += found[(inside > 0) | (weight < 1)].mapped(view.to_table)
    return every


def _not_on_a_clear_base(found: Detections) -> Detections:
    clear = found[found.scores > CLEAR]
    apart = np.linalg.norm(found.centres[:, None] - clear.centres, axis=2)
    return found[(found.scores > PROBABLE) | (apart > 0.35 * (found.widths[:, None] + clear.widths)).all(axis=1)]
