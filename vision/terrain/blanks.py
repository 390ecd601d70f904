"""Bare mat that the scene network takes for a piece, as it may a grey mat for a slab. A piece has edges."""

from collections.abc import Callable

import cv2
import numpy as np

from ...calibration.orthophoto import Pyramid
from ...core.table import Terrain
from .ground_maps import GroundMaps
from .outlines import shape_of

LEAST_AREA_IN2, AROUND_IN = 4.0, 0.5
"""A smaller piece can be blurred away."""
STEEPEST, BLUR_CELLS = 0.97, 0.8
FAINT = 8.0
"""In levels of Lab from one cell to the next."""


def blank_in(photo: Pyramid, maps: GroundMaps) -> Callable[[Terrain], bool]:
    """Tells whether a piece's place shows no edge but faint ones, and none as steep as the bare mat's own."""
    pixels = cv2.cvtColor(photo.redrawn(maps.calibration.camera, maps.view)[0], cv2.COLOR_RGB2LAB)
    lab = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), BLUR_CELLS)
    slopes = np.sqrt(sum((cv2.Sobel(lab, -1, *way, scale=1 / 8) ** 2).sum(axis=2) for way in ((1, 0), (0, 1))))
    is_ground = (cv2.erode(maps.on_table.view(np.uint8), maps.disc(2 * AROUND_IN)) > 0) & (maps.figures < 0.2)
    bare = slopes[is_ground & (maps.bare > 0.5)]
    limit = min(FAINT, np.quantile(bare, STEEPEST)) if len(bare) else 0

    def is_blank(piece: Terrain) -> bool:
        own = slopes[is_ground & maps.mask(shape_of(piece).buffer(AROUND_IN))]
        is_large = min(shape_of(piece).area, len(own) / maps.cells_per_in**2) >= LEAST_AREA_IN2
        return is_large and bool(np.quantile(own, STEEPEST) < limit)

    return is_blank
