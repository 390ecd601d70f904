"""What the scene network saw in one photo, redrawn as the table from above."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
import shapely

from ...calibration.calibration import Calibration
from ...calibration.camera import Camera
from ...calibration.orthophoto import is_usable, view_from_above
from ...core.arrays import Floats, Mask, Pixels
from ...core.categories import CATEGORIES, FIGURES, FOOTPRINTS
from ...core.table import Model
from ..detection.segmentation import Segmentation
from ..detection.tiling import are_within
from ..top_view import figure_spots, on_ground, square_kernel

CELLS_PER_IN, MOST_CELLS, BEHIND_IN = 7.0, 140_000, 5.0
"""What stands at the far edge shows beyond it, so the maps reach a little further than the table."""
COARSER = 2
"""The network's cells are larger than these, so only so many are sampled as one."""
TERRAIN, MAT, FOOT = CATEGORIES.index("terrain"), CATEGORIES.index("mat"), FOOTPRINTS.index("terrain")
TALLEST = 1.5
"""A figure accounts for this many times its likely height."""
UNEXPLAINED = 0.4
"""Painted scenery passes for a figure, so a figure with no model under it counts for this much terrain."""


@dataclass(frozen=True, eq=False)
class GroundMaps:
    """Each map holds chances, and 0 where the photo shows nothing. What stands up leans away from the camera."""

    calibration: Calibration
    view: Camera
    shows: Mask
    on_table: Mask
    silhouette: Floats
    bare: Floats
    foot: Floats
    kinds: Floats
    """With a channel for each of `TERRAIN_KINDS`."""
    figures: Floats
    """Of the models that were found, which may hide terrain."""
    covered: Mask
    """Where something other than those models stands in the way of the table."""
    hands: Mask

    @classmethod
    def of(cls, scene: Segmentation, calibration: Calibration, models: Sequence[Model]) -> Self:
        camera, box_in = calibration.camera, calibration.box_in
        (left, near), (right, far) = box_in[:2] - BEHIND_IN, box_in[2:] + BEHIND_IN
        scale = min(CELLS_PER_IN, math.sqrt(MOST_CELLS / (right - left) / (far - near)))
        view = view_from_above(left, far, (round((right - left) * scale), round((far - near) * scale)), scale)
        places_in = view.to_table(np.stack(np.meshgrid(*map(np.arange, view.size_px)), -1))
        shows = is_usable(camera, places_in)
        size_px = np.floor_divide(view.size_px, COARSER)
        cells = (np.stack(np.meshgrid(*map(np.arange, size_px)), -1) + 0.5) * view.size_px / size_px - 0.5
        points_px = camera.to_photo(view.to_table(cells))
        categories, footprints = (
            cv2.resize(scene.agreed(points_px, name), view.size_px).astype(np.float32) * shows[..., None]
            for name in ("categories", "footprints")
        )
        is_model = np.zeros_like(shows)
        for model in models:
            is_model[figure_spots(view, camera, model.but(height_in=TALLEST * (model.height_in or 0)), 0.3)] = True
        figures = categories[..., FIGURES].sum(axis=2)
        return cls(
            calibration,
            view,
            shows,
            shows & are_within(places_in, box_in[None]),
            categories[..., TERRAIN] + UNEXPLAINED * figures * ~is_model,
            categories[..., MAT],
            footprints[..., FOOT],
            footprints[..., FOOT + 1 :],
            figures * is_model,
            (categories[..., TERRAIN] + figures > 0.5) & ~is_model,
            categories[..., CATEGORIES.index("hand")] > 0.5,
        )

    @property
    def cells_per_in(self) -> float:
        return self.view.focal_px

    def at(self, grid: Floats | Mask, points_in: Floats) -> Floats:
        """The values of one map where points (..., 2 or 3) show. NaN where they do not."""
        z_in = points_in[..., 2:] if points_in.shape[-1] == 3 else 0
        seen_in = on_ground(self.calibration.camera, points_in[..., :2], z_in)
        cells = np.rint(self.view.to_photo(seen_in)).astype(int)
        columns, rows = np.moveaxis(kept := cells.clip(0, np.subtract(self.view.size_px, 1)), -1, 0)
        return np.where((kept == cells).all(axis=-1) & self.shows[rows, columns], grid[rows, columns], np.nan)

    def places_in(self, mask: Mask) -> Floats:
        """(n, 2)"""
        return self.view.to_table(np.argwhere(mask)[:, ::-1])

    def mask(self, shape: shapely.Polygon) -> Mask:
        corners = np.rint(self.view.to_photo(np.array(shape.exterior.coords)) * 8).astype(np.int32)
        return cv2.fillPoly(np.zeros(self.shows.shape, np.uint8), [corners], 1, shift=3) > 0

    def exact_mask(self, shape: shapely.Polygon) -> Mask:
        """`mask` has every cell that the edge touches, so an outline that is traced from it has grown."""
        mask = self.mask(shape)
        mask[mask] = shapely.contains_xy(shape, *self.places_in(mask).T)
        return mask

    def disc(self, across_in: float) -> Pixels:
        return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, self.square(across_in).shape)

    def square(self, across_in: float) -> Pixels:
        return square_kernel(self.view, across_in)
