"""Redraws a photo as the table's pattern seen from above, with the light evened out."""

import math

import cv2
import numpy as np

from ..core.arrays import Floats, Mask, Pixels
from .camera import Camera
from .mesh import Mesh

MESH_PX = 8
FINEST_PX, COARSEST_PX = 0.7, 7.0
"""The pattern keeps the detail between these blurs. Anything broader may be a shadow."""
FAINTEST = 0.006
"""A contrast, as a share of the brightness, that is taken to be noise and is not strengthened."""
BLANK, CONTRAST = 128, 40
MOST_LEAN_DEG = 76
LEAST_PX_PER_IN = 9.0
MOST_REACH_IN = 80.0
"""From the spot below the camera. No table that a player leans over goes further."""


def view_from_above(left_in: float, far_in: float, size_px: tuple[int, int], px_per_in: float) -> Camera:
    """Its picture starts at this far-left corner, and has the far side at the top."""
    down = np.diag([1.0, -1.0, -1.0])
    return Camera(size_px, px_per_in, (-0.5, -0.5), (0.0, 0.0), down, np.array([left_in, far_in, 1.0]))


def is_usable(camera: Camera, points_in: Floats) -> Mask:
    """Whether the photo shows these points (..., 2), and not at a grazing angle."""
    return np.asarray(camera.sees(points_in) & (camera.leans_deg(points_in) < MOST_LEAN_DEG))


def spots_in_view(camera: Camera) -> Floats:
    """(n, 2): usable points of the table, spread evenly over the photo."""
    pixels = np.stack(np.meshgrid(*(np.linspace(0, side - 1, 33) for side in camera.size_px)), axis=-1)
    spots = camera.to_table(pixels)
    return np.asarray(spots[is_usable(camera, spots)])


def measurable_spots(camera: Camera) -> Floats:
    """(n, 2): points of the table, spread over as much of the view as a base could be found in."""
    spots = spots_in_view(camera)
    spots = spots[np.linalg.norm(spots - camera.eye_in[:2], axis=1) < MOST_REACH_IN]
    return np.asarray(spots[camera.px_per_in(spots)[:, 0] > LEAST_PX_PER_IN])


class Pyramid:
    """A picture and its halvings, so that reducing any part of it averages pixels rather than skipping them."""

    def __init__(self, picture: Pixels) -> None:
        self._levels = [picture]

    def level(self, number: int) -> Pixels:
        while len(self._levels) <= number:
            last = self._levels[-1]
            height, width = max(1, last.shape[0] // 2), max(1, last.shape[1] // 2)
            half = cv2.resize(last[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            self._levels.append(half)
        return self._levels[number]

    def redrawn(self, camera: Camera, view: Camera) -> tuple[Pixels, Mask]:
        """The table's surface as `view` would see it, given that `camera` took this picture; and where it shows."""
        mesh = Mesh(view.size_px, MESH_PX)
        nodes_in = view.to_table(mesh.nodes_px)
        nodes, usable = np.nan_to_num(camera.to_photo(nodes_in), nan=-1e4), is_usable(camera, nodes_in)
        areas = abs(np.linalg.det(np.stack([np.gradient(nodes, MESH_PX, axis=axis) for axis in (0, 1)], axis=-1)))
        levels = (np.log2(np.clip(areas, 1, 4**6)) / 2 + 0.3).astype(np.uint8)
        level_at = mesh.spread(levels, cv2.INTER_NEAREST)
        drawn = np.zeros((*level_at.shape, *self._levels[0].shape[2:]), np.uint8)
        for level in np.unique(levels[usable]).tolist():
            places = mesh.spread(((nodes + 0.5) / 2**level - 0.5).astype(np.float32))
            part = cv2.remap(self.level(level), places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            cv2.copyTo(part, (level_at == level).view(np.uint8), drawn)
        return drawn, mesh.spread(usable.view(np.uint8) * np.uint8(255)) == 255


def grey_of(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def pattern_of(grey: Pixels, shows: Mask) -> Pixels:
    """Grey, with the same contrast everywhere. It is `BLANK` where nothing shows."""
    weight, brightness = shows.astype(np.float32), cv2.log(grey.astype(np.float32) + 8)
    fine = _blurred(brightness * weight, FINEST_PX) / (_blurred(weight, FINEST_PX) + 1e-6)
    nearby = _blurred(weight, COARSEST_PX) + 1e-6
    detail = (fine - _blurred(brightness * weight, COARSEST_PX) / nearby) * weight
    contrast = cv2.sqrt(_blurred(detail * detail, COARSEST_PX) / nearby + FAINTEST**2)
    return np.asarray((detail / contrast * CONTRAST + (BLANK + 0.5)).clip(0, 255).astype(np.uint8))


def _blurred(picture: Pixels, sigma_px: float) -> Pixels:
    if sigma_px < 2:
        return cv2.GaussianBlur(picture, (0, 0), sigma_px)
    box = (int(sigma_px * math.sqrt(6)) | 1,) * 2  # two boxes are near enough a Gaussian, and far quicker
    return cv2.blur(cv2.blur(picture, box), box)
