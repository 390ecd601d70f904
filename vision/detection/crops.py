"""Virtual cameras that show part of a photo as the detector likes it: centred, upright, unbent, at a chosen scale."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise, product

import numpy as np

from ...calibration.camera import Camera
from ...core.arrays import Floats, Ints
from ...models.detector import STRIDE_PX

TILE_PX = 560
UPRIGHT_FROM_DEG, UPRIGHT_TILES_FROM_DEG = 25, 38
"""In the training pictures, figures seen at more than the first lean stand upright. Turning a tile to stand them so
can double its pixels, so it is put off."""
SIZE_STEPS_IN = (2.2, 3.2)
"""Between small, middling and large bases."""
USUAL_IN = 1.1
"""Small bases that are wider than this need fewer pixels to the inch."""
MARGIN_IN, FIGURE_IN = 0.7, 1.2
MOST_LEAN_DEG = 78


def tile_views(camera: Camera, box_in: Floats, px_per_in: float) -> Iterator[Camera]:
    """They cover all that the photo shows of a box. Each is at the same scale, however far away its part is."""
    tile_in = min(TILE_PX / px_per_in, float(camera.eye_in[2]))
    across, away = (np.linspace(a, b, math.ceil((b - a) / tile_in) + 1) for a, b in box_in.reshape(2, 2).T)
    for (left, right), (near, far) in product(pairwise(across), pairwise(away)):
        points = np.array(list(product(np.linspace(left, right, 17), np.linspace(near, far, 17), [0.0])))
        seen = camera.sees(points, -0.05 * max(camera.size_px)) & (camera.leans_deg(points[:, :2]) < MOST_LEAN_DEG)
        if seen.any():
            yield _view_of(camera, points[seen], px_per_in, MARGIN_IN, UPRIGHT_TILES_FROM_DEG)


def crop_views(camera: Camera, rims_in: Sequence[Floats], scales: Sequence[float]) -> list[Camera]:
    """Few, tight views that hold each rim and the figure on it. The largest come first, to keep every core busy."""
    boxes = np.reshape([np.r_[rim.min(axis=0), rim.max(axis=0)] for rim in rims_in], (-1, 4))
    sides = boxes[:, 2:] - boxes[:, :2]
    sizes, views = np.digitize(sides.max(axis=1), SIZE_STEPS_IN), []
    for group in group_boxes(boxes + np.array([-1, -1, 1, 1]) * MARGIN_IN, min(14, camera.eye_in[2] / 2), sizes):
        size, feet = int(sizes[group[0]]), np.insert(np.vstack([rims_in[index] for index in group]), 2, 0, axis=1)
        heads = np.insert((boxes[group, :2] + boxes[group, 2:]) / 2, 2, FIGURE_IN * (1 + size), axis=1)
        scale = scales[size] * (1 if size else np.clip(USUAL_IN / np.quantile(sides[group].min(axis=1), 0.25), 0.8, 1))
        views.append(_view_of(camera, np.vstack([feet, heads]), scale, MARGIN_IN * (1 + 0.6 * size), UPRIGHT_FROM_DEG))
    return sorted(views, key=lambda view: -math.prod(view.size_px))


def group_boxes(boxes: Floats, longest: float, labels: Ints, overhead: float = 2.0) -> list[list[int]]:
    """The indices of the boxes (n, 4: low x, low y, high x, high y) in each crop, joined greedily.

    Two crops of one label are joined while that saves area, counting `overhead` each, and no side exceeds `longest`.
    """
    boxes, groups, alive = boxes.astype(float), [[index] for index in range(len(boxes))], np.ones(len(boxes), bool)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    for first in np.lexsort((boxes[:, 0], boxes[:, 1])).tolist() * 2:
        while alive[first]:
            low, high = np.minimum(boxes[first, :2], boxes[:, :2]), np.maximum(boxes[first, 2:], boxes[:, 2:])
            width, depth = (high - low).T
            possible = alive & (labels == labels[first]) & (np.maximum(width, depth) <= longest)
            possible[first] = False
            savings = np.where(possible, areas[first] + areas + overhead - width * depth, 0)
            if savings[second := int(savings.argmax())] <= 0:
                break
            boxes[first], areas[first] = np.r_[low[second], high[second]], width[second] * depth[second]
            groups[first], alive[second] = groups[first] + groups[second], False
    return list(compress(groups, alive))


def _view_of(camera: Camera, points_in: Floats, px_per_in: float, margin_in: float, upright_from_deg: float) -> Camera:
    """The smallest view from the camera's place that holds `points_in` (n, 3), with that scale at their middle."""
    middle = np.append((points_in[:, :2].min(axis=0) + points_in[:, :2].max(axis=0)) / 2, 0)
    distance = math.dist(middle, camera.eye_in)
    up = (0, 0, 1) if camera.eye_in[2] < distance * math.cos(math.radians(upright_from_deg)) else (0, 1, 0)
    view = Camera.looking_at(middle, camera.eye_in, (1, 1), px_per_in * distance, up=up)
    pixels, margin_px = view.to_photo(points_in), margin_in * px_per_in
    low, high = np.nanmin(pixels, axis=0) - margin_px, np.nanmax(pixels, axis=0) + margin_px
    width, height = size = np.ceil((high - low) / STRIDE_PX).astype(int) * STRIDE_PX
    left, top = np.rint((low + high - size) / 2).astype(int).tolist()
    return view.cropped(left, top, (int(width), int(height)))
