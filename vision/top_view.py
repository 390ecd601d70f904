"""A photo redrawn as the table seen from above, so that two photos can be compared place by place."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import cv2
import numpy as np

from ..calibration.calibration import Calibration, same_proportions
from ..calibration.camera import Camera
from ..calibration.orthophoto import Pyramid, view_from_above
from ..calibration.reference import View
from ..capture.photos import Photo
from ..core.arrays import Floats, Ints, Mask, Pixels
from ..core.bases import Base, outline_in
from ..core.categories import CATEGORIES, FIGURES, Category
from ..core.lengths import MM_PER_IN
from ..core.table import Mat, Model, Terrain
from .detection.segmentation import Segmentation
from .detection.tiling import Box
from .sightlines import HEIGHT_PER_WIDTH

PX_PER_IN = 10.0
MOST_PIXELS = 800_000
MARGIN_IN = 4.0
"""Of the table round the mat, where an arm shows that it comes from outside."""
REACH_IN = 1.2
FRACTION_BITS = 3
LEAST_PX_PER_IN, CELLS = 5.5, 40
VACANT, NO_FIGURE, OCCUPIED = 0.55, 0.12, 0.6
BULKY_IN, CLUTTERED = 0.8, 0.45
Spots = tuple[Ints, Ints]
"""Rows and columns, to index a top view with."""


@dataclass(frozen=True, eq=False)
class TopView:
    """Only the table's surface is in its true place. Whatever stands up from it leans away from the camera."""

    pixels: Pixels
    shows: Mask
    view: Camera
    camera: Camera
    """The one that took the photo."""
    mat: Mat
    scene: Segmentation | None = None

    @classmethod
    def of(cls, pixels: Pixels, calibration: Calibration, scene: Segmentation | None = None) -> Self:
        mat = calibration.mat
        view = _view_of(mat.width_in, mat.depth_in)
        return cls(*Pyramid(pixels).redrawn(calibration.camera, view), view, calibration.camera, mat, scene)

    @property
    def px_per_in(self) -> float:
        return self.view.focal_px

    @cached_property
    def on_mat(self) -> Mask:
        margin_px = round(MARGIN_IN * self.px_per_in)
        return np.pad(np.ones(np.subtract(self.shows.shape, 2 * margin_px), bool), margin_px)

    @cached_property
    def shows_sharply(self) -> Mask:
        """Where the photo has enough pixels to show a base."""
        width, height = self.view.size_px
        cells = np.stack(np.meshgrid(*((np.arange(CELLS) + 0.5) * side / CELLS for side in (width, height))), axis=-1)
        scales = np.nan_to_num(self.camera.px_per_in(self.view.to_table(cells))[..., 1])
        return np.asarray(self.shows & (cv2.resize(scales, (width, height)) >= LEAST_PX_PER_IN))

    @cached_property
    def mat_colour(self) -> tuple[float, float, float]:
        seen = self.pixels[::4, ::4][(self.shows & self.on_mat)[::4, ::4]]
        red, green, blue = np.median(seen, axis=0).tolist() if len(seen) else (128, 128, 128)
        return red, green, blue

    def is_vacant(self, spots: Spots) -> bool:
        """Whether the scene network sees no figure there, and nothing that could hide one."""
        if (chances := self._categories(spots)) is None:
            return False
        is_clear = chances[[CATEGORIES.index("mat"), CATEGORIES.index("clutter")]].sum() > VACANT
        return bool(is_clear and chances[FIGURES].sum() < NO_FIGURE)

    def is_occupied(self, spots: Spots, by: Sequence[Category] = ("model", "vehicle", "terrain", "hand")) -> bool:
        """Whether the scene network sees mostly such things there."""
        chances = self._categories(spots)
        return chances is not None and bool(chances[[*map(CATEGORIES.index, by)]].sum() > OCCUPIED)

    def is_behind_clutter(self, model: Model) -> bool:
        """A die at its place could not hide it, but a can or a box could."""
        chances = self._categories(self.base(model, BULKY_IN))
        return chances is not None and bool(chances[CATEGORIES.index("clutter")] > CLUTTERED)

    def _categories(self, spots: Spots) -> Floats | None:
        if self.scene is None or not len(spots[0]):
            return None
        points_px = self.camera.to_photo(self.view.to_table(np.column_stack(spots[::-1])))
        return np.asarray(self.scene.at(points_px, "categories").mean(axis=0))

    def detail(self, spots: Spots) -> float:
        """How much the finest texture varies there, in levels."""
        return float(self._finest[spots].sum(axis=-1).mean())

    @cached_property
    def _finest(self) -> Pixels:
        return cv2.absdiff(self.pixels, cv2.blur(self.pixels, (3, 3)))

    def base(self, model: Model, grown_in: float = 0.0) -> Spots:
        """The pixels in which a model's base shows. None, if it is off the picture."""
        return _spots(self.view, self.camera, _Solid.of(model, 0), grown_in)

    def figure(self, model: Model, grown_in: float = 0.0) -> Spots:
        """The pixels that the whole model may cover."""
        return figure_spots(self.view, self.camera, model, grown_in)

    def figures(self, models: Iterable[Model], grown_in: float = 0.0) -> Mask:
        mask = np.zeros_like(self.shows)
        for model in models:
            mask[self.figure(model, grown_in)] = True
        return mask

    def behind(self, terrain: Iterable[Terrain]) -> Mask:
        """Where terrain of a known height may stand in the way."""
        mask = np.zeros_like(self.shows)
        for piece in terrain:
            if piece.height_in:
                outline = np.array(piece.outline_in)
                mask[_inside(self.view, np.vstack([outline, on_ground(self.camera, outline, piece.height_in)]))] = True
        return mask

    def boxes_round(self, mask: Mask) -> list[Box]:
        """Round each part of it on the mat, wide enough to hold the base of a figure that shows there."""
        grown = cv2.dilate((mask & self.on_mat).view(np.uint8), self.square(2 * REACH_IN))
        for _ in range(2):  # boxes that overlap would be scanned twice
            for left, top, width, height, _ in cv2.connectedComponentsWithStats(grown)[2][1:]:
                grown[top : top + height, left : left + width] = 1
        boxes = []
        for left, top, width, height, _ in cv2.connectedComponentsWithStats(grown)[2][1:]:
            (x0, y0), (x1, y1) = self.view.to_table([(left, top + height), (left + width, top)]).tolist()
            boxes.append((x0, y0, x1, y1))
        return boxes

    def square(self, inches: float) -> Pixels:
        return square_kernel(self.view, inches)


def square_kernel(view: Camera, side_in: float) -> Pixels:
    """For morphology on a view from above."""
    return np.ones((round(side_in * view.focal_px) | 1,) * 2, np.uint8)


def share(mask: Mask, spots: Spots) -> float:
    """How much of the spots the mask holds. 0 if there are none."""
    return float(mask[spots].mean()) if len(spots[0]) else 0.0


def outside(mask: Mask, spots: Spots) -> Spots:
    """Those of the spots that the mask does not hold."""
    kept = ~mask[spots]
    return spots[0][kept], spots[1][kept]


class _Solid(NamedTuple):
    """All of a model that decides which pixels it covers."""

    base: Base
    x_in: float
    y_in: float
    facing_deg: float | None
    levels_in: frozenset[float]

    @classmethod
    def of(cls, model: Model, height_in: float) -> "_Solid":
        return cls(
            model.base, model.x_in, model.y_in, model.facing_deg, frozenset((model.z_in, model.z_in + height_in))
        )


def figure_spots(view: Camera, camera: Camera, model: Model, grown_in: float) -> Spots:
    height_in = model.height_in or HEIGHT_PER_WIDTH * min(model.base.width_mm, model.base.depth_mm) / MM_PER_IN
    return _spots(view, camera, _Solid.of(model, height_in), grown_in)


@lru_cache(maxsize=4)
def _view_of(mat_width_in: float, mat_depth_in: float) -> Camera:
    width_in, depth_in = mat_width_in + 2 * MARGIN_IN, mat_depth_in + 2 * MARGIN_IN
    scale = min(PX_PER_IN, math.sqrt(MOST_PIXELS / (width_in * depth_in)))
    return view_from_above(-MARGIN_IN, depth_in - MARGIN_IN, (round(width_in * scale), round(depth_in * scale)), scale)


@lru_cache(maxsize=2048)
def _spots(view: Camera, camera: Camera, solid: _Solid, grown_in: float) -> Spots:
    """Kept, since most models stand still from one look to the next."""
    spokes = outline_in(solid.base, 0, 0, solid.facing_deg, points=16)
    rim = (solid.x_in, solid.y_in) + spokes * (1 + grown_in / np.hypot(*spokes.T)[:, None])
    return _inside(view, np.vstack([on_ground(camera, rim, level_in) for level_in in solid.levels_in]))


def on_ground(camera: Camera, points_in: Floats, z_in: Floats | float) -> Floats:
    """Where the camera sees points at that height against the table."""
    eye = camera.eye_in
    return np.asarray(eye[:2] + (points_in - eye[:2]) / np.maximum(0.2, 1 - z_in / eye[2]))


def _inside(view: Camera, points_in: Floats) -> Spots:
    """Of their convex hull."""
    points = (points_in - view.eye_in[:2]) * (view.focal_px, -view.focal_px) - 0.5
    low = np.clip(np.floor(points.min(axis=0)), 0, view.size_px).astype(int)
    high = np.clip(np.ceil(points.max(axis=0)) + 1, low, view.size_px).astype(int)
    patch = np.zeros((high - low)[::-1], np.uint8)
    if patch.size:
        hull = cv2.convexHull(np.rint((points - low) * 2**FRACTION_BITS).astype(np.int32))
        cv2.fillConvexPoly(patch, hull, 1, shift=FRACTION_BITS)
    rows, columns = np.nonzero(patch)
    return rows + low[1], columns + low[0]


@dataclass(frozen=True, eq=False)
class Shot(View):
    """A view, with the picture from above that tracking compares it by."""

    scene: Segmentation | None = None

    @cached_property
    def top(self) -> TopView:
        return TopView.of(self.photo.pixels, self.calibration, self.scene)

    def resized_like(self, photo: Photo) -> "Shot":
        """Unchanged if the other has other proportions."""
        if photo.size_px == self.photo.size_px or not same_proportions(photo.size_px, self.photo.size_px):
            return self
        return Shot(Photo(cv2.resize(self.photo.pixels, photo.size_px)), self.calibration.for_size(photo.size_px))
