"""Part of a photo, redrawn for a network through a virtual camera."""

import math

import cv2
import numpy as np

from ..calibration.camera import Camera
from ..calibration.orthophoto import Pyramid
from ..core.arrays import Pixels
from .detector import PADDING_GREY

MESH_PX = 16


def redrawn(photo: Pyramid, camera: Camera, view: Camera) -> Pixels:
    """The picture that `view`, at the place of the photo's `camera`, would take."""
    width, height = view.size_px
    across, down = ((np.arange(-1, side / MESH_PX + 1) + 0.5) * MESH_PX - 0.5 for side in (width, height))
    mesh = camera.to_photo(view.eye_in + view.rays(np.stack(np.meshgrid(across, down), axis=-1)))
    row, column = len(down) // 2, len(across) // 2
    shrink = np.linalg.norm(mesh[row, column] - mesh[row, column - 1]) / MESH_PX
    level = max(0, int(math.log2(shrink) + 0.35)) if shrink > 0 else 0
    mesh = np.nan_to_num((mesh + 0.5) / 2**level - 0.5, nan=-1e4).astype(np.float32)
    places = cv2.resize(mesh, None, fx=MESH_PX, fy=MESH_PX)[MESH_PX : MESH_PX + height, MESH_PX : MESH_PX + width]
    how = cv2.INTER_CUBIC if shrink < 0.9 else cv2.INTER_LINEAR
    return cv2.remap(photo.level(level), places[..., 0], places[..., 1], how, borderValue=(PADDING_GREY,) * 3)
