"""Part of a photo, redrawn for a network through a virtual camera."""

import math

import cv2
import numpy as np

from ..calibration.camera import Camera
from ..calibration.mesh import Mesh
from ..calibration.orthophoto import Pyramid
from ..core.arrays import Pixels
from .detector import PADDING_GREY

MESH_PX = 16


def redrawn(photo: Pyramid, camera: Camera, view: Camera) -> Pixels:
    """The picture that `view`, at the place of the photo's `camera`, would take."""
    mesh = Mesh(view.size_px, MESH_PX)
    nodes = camera.to_photo(view.eye_in + view.rays(mesh.nodes_px))
    row, column = len(nodes) // 2, nodes.shape[1] // 2
    shrink = np.linalg.norm(nodes[row, column] - nodes[row, column - 1]) / MESH_PX
    level = max(0, int(math.log2(shrink) + 0.35)) if shrink > 0 else 0
    places = mesh.spread(np.nan_to_num((nodes + 0.5) / 2**level - 0.5, nan=-1e4).astype(np.float32))
    how = cv2.INTER_CUBIC if shrink < 0.9 else cv2.INTER_LINEAR
    return cv2.remap(photo.level(level), places[..., 0], places[..., 1], how, borderValue=(PADDING_GREY,) * 3)
