"""What the network should say of a model: its class, its box and its keypoints."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..calibration.camera import Camera
from ..core.arrays import Floats, Pixels
from ..core.bases import Rect, outline_in
from ..core.lengths import MM_PER_IN
from .scene import Miniature
from .solids import polar

CLASSES = ("round", "rect", "hull")
CENTRE, TOP, FRONT, FIRST_RAY = range(4)
RAYS = 16
KEYPOINTS = FIRST_RAY + RAYS
MIRRORED = [CENTRE, TOP, FRONT] + [FIRST_RAY + (RAYS // 2 - ray) % RAYS for ray in range(RAYS)]
"""Which keypoint takes each one's place when the picture is flipped left to right."""
_RAY_ANGLES = np.linspace(0, math.tau, RAYS, endpoint=False)


class Label(NamedTuple):
    """In pixels whose centres are whole numbers."""

    kind: int
    """A place in `CLASSES`."""
    box_px: Floats
    """(2, 2): the footprint's lowest and highest corner."""
    keypoints_px: Floats
    """(19, 2): the footprint's centre, the figure's top, the middle of the front edge, then the outline's rays.

    NaN where a point is not known.
    """

    @property
    def centre_px(self) -> Floats:
        centre: Floats = self.keypoints_px[CENTRE]
        return centre if np.isfinite(centre).all() else self.box_px.mean(0)

    @property
    def width_px(self) -> float:
        """Roughly the base's, however it is foreshortened."""
        return float(np.ptp(self.box_px, axis=0).max())

    def mapped(self, scale: ArrayLike, shift_px: ArrayLike) -> "Label":
        """Scaled about the picture's corner, then shifted."""
        box, keypoints = (
            np.multiply(points + 0.5, scale) + np.subtract(shift_px, 0.5) for points in (self.box_px, self.keypoints_px)
        )
        return Label(self.kind, np.sort(box, axis=0), keypoints)


class Example(NamedTuple):
    pixels: Pixels
    labels: list[Label]

    @property
    def base_width_px(self) -> float | None:
        """The median, or None with no bases."""
        return float(np.median([label.width_px for label in self.labels])) if self.labels else None

    def resized(self, scale: float) -> "Example":
        size = np.array(self.pixels.shape[1::-1])
        new_size = np.maximum(1, np.rint(size * scale)).astype(int)
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        pixels = cv2.resize(self.pixels, new_size.tolist(), interpolation=method)
        return Example(pixels, [label.mapped(new_size / size, 0) for label in self.labels])


def label_of(model: Miniature, camera: Camera) -> Label:
    offsets = [(0, 0, 0), (0, 0, model.height), polar(model.turn, model.base.depth_mm / 2)]
    landmarks, outline = camera.to_photo((model.at + np.array(offsets)) / MM_PER_IN), footprint_px(model, camera)
    kind = "hull" if model.baseless else "rect" if isinstance(model.base, Rect) else "round"
    keypoints = np.vstack([landmarks, along_rays(landmarks[CENTRE], outline)])
    return Label(CLASSES.index(kind), np.array([outline.min(0), outline.max(0)]), keypoints)


def label_from_outline(kind: int, outline_px: Floats) -> Label:
    """From a convex outline alone, which says nothing of the figure's top or its front."""
    moments = cv2.moments((outline_px - outline_px[0]).astype(np.float32))
    centre = outline_px[0] + np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    keypoints = np.vstack([centre, np.full((2, 2), np.nan), along_rays(centre, outline_px)])
    return Label(kind, np.array([outline_px.min(0), outline_px.max(0)]), keypoints)


def footprint_px(model: Miniature, camera: Camera) -> Floats:
    """The outline where the base meets what it stands on, hidden parts too."""
    x_in, y_in, z_in = model.at / MM_PER_IN
    outline = outline_in(model.base, x_in, y_in, math.degrees(model.turn))
    return camera.to_photo(np.column_stack([outline, np.full(len(outline), z_in)]))


def along_rays(centre: Floats, outline: Floats) -> Floats:
    """(16, 2): where rays from `centre` leave a convex outline. The first points right, and the fifth down."""
    corners = outline - centre
    edges = np.roll(corners, -1, axis=0) - corners
    normals = edges[:, ::-1] * (1, -1)
    rays = np.column_stack([np.cos(_RAY_ANGLES), np.sin(_RAY_ANGLES)])
    reach = 1 / (rays @ normals.T / (corners * normals).sum(1)).max(1)
    return np.asarray(centre + rays * reach[:, None])
