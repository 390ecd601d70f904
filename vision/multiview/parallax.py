"""Where two photos, flattened onto one level of the table, disagree.

They agree wherever a surface at that level shows in both. Whatever stands on it becomes two streaks, each pointing
away from one lens. Shadows and the mat's print lie flat, so they leave no streak.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ...calibration.camera import Camera
from ...calibration.mesh import Mesh
from ...core.arrays import Floats, Mask, Pixels

PX_PER_IN = 28
MESH_PX = 14
LEAST_DIFFERENCE, NOISES = 0.09, 4.0
"""In log brightness. A streak differs by this much, and by so many times the usual difference."""
UNSEEN = -1.0
_AROUND = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Parallax:
    cameras: Sequence[Camera]
    corner_in: Floats
    """(3,): the near-left corner of `mask`, and its level."""
    mask: Pixels

    @classmethod
    def of(cls, photos: Sequence[tuple[Pixels, Camera]], low_in: Floats, high_in: Floats, z_in: float) -> Self:
        """Exposure and noise are judged on the mat, since little else may be at the level of a roof."""
        one, other = (_flattened(pixels, camera, low_in, high_in, 0) for pixels, camera in photos)
        gains = _gains(one, other)
        difference = _difference(one, other + gains)
        limit = max(LEAST_DIFFERENCE, NOISES * float(np.quantile(difference[::4, ::4], 0.25)))
        if z_in:
            one, other = (_flattened(pixels, camera, low_in, high_in, z_in) for pixels, camera in photos)
            difference = _difference(one, other + gains)
        mask = cv2.medianBlur((difference > limit).astype(np.uint8), 3)
        cameras = [camera for _, camera in photos]
        return cls(cameras, np.append(low_in, z_in), cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _AROUND))

    def may_hold(self, points_in: Floats) -> Mask:
        """Whether something could be at each point (..., 3): it cannot if either photo sees the level through it."""
        possible = np.ones(points_in.shape[:-1], bool)
        for camera in self.cameras:
            sight = points_in - camera.eye_in
            on_level = camera.eye_in + sight * (self.corner_in[2] - camera.eye_in[2]) / np.minimum(sight[..., 2:], -0.1)
            cells = np.rint((on_level - self.corner_in)[..., :2] * PX_PER_IN).astype(int)
            held = np.clip(cells, 0, np.subtract(self.mask.shape[::-1], 1))
            possible &= (self.mask[held[..., 1], held[..., 0]] > 0) | (held != cells).any(axis=-1)
        return possible


def _flattened(pixels: Pixels, camera: Camera, low_in: Floats, high_in: Floats, z_in: float) -> Pixels:
    """In log brightness. What the photo does not show is `UNSEEN`."""
    width, height = (int(side * PX_PER_IN // MESH_PX + 1) * MESH_PX for side in high_in - low_in)
    mesh = Mesh((width, height), MESH_PX)
    nodes_in = np.insert(low_in + mesh.nodes_px / PX_PER_IN, 2, z_in, axis=-1)
    places = mesh.spread(np.nan_to_num(camera.to_photo(nodes_in), nan=-1e4).astype(np.float32))
    flat = cv2.remap(pixels, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    light = cv2.GaussianBlur(cv2.log(flat.astype(np.float32) + 20), (0, 0), 0.8)
    light[cv2.inRange(places, (0, 0), camera.size_px) == 0] = UNSEEN
    return light


def _gains(one: Pixels, other: Pixels) -> Floats:
    """What to add to `other` to give it the exposure and white balance of `one`, part by part."""
    coded = np.clip((one[::8, ::8] - other[::8, ::8]) * 128 + 128.5, 0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(cv2.medianBlur(coded, 31), one.shape[1::-1]).astype(np.float32) / 128 - 1)


def _difference(one: Pixels, other: Pixels) -> Floats:
    """In brightness and hue. A pixel's misplacement is forgiven, and where either is unseen they differ."""

    def outside(picture: Pixels, bounds: Pixels) -> Floats:
        return np.asarray(np.maximum(picture - cv2.dilate(bounds, _AROUND), cv2.erode(bounds, _AROUND) - picture))

    brightness = np.maximum.reduce(cv2.split(np.maximum(outside(one, other), outside(other, one))))
    hue = np.maximum.reduce(cv2.split(abs(cv2.transform(one - other, np.eye(3) - 1 / 3))))
    return np.asarray(np.maximum(brightness, 0) + hue / 2 + (one[..., 0] == UNSEEN))
