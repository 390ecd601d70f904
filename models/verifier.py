"""The verifier: a second head on the backbone, which says from a close picture whether a model stands on a base."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..calibration.camera import Camera
from ..calibration.orthophoto import Pyramid
from ..core.arrays import Floats, Pixels
from .backbone import PATCH_PX
from .redrawing import redrawn
from .scene import SceneNetwork
from .sessions import kept_session

PATCHES, BASE_PX, MIDDLE_UP = 7, 38, 0.35
"""Along a picture's side; the base's length in it; and how far above the base its middle is, in that length."""
SIDE_PX = PATCHES * PATCH_PX


def close_picture(photo: Pyramid, camera: Camera, centre_in: Floats, length_in: float) -> Pixels:
    """Of a base and what stands on it: upright, and as large whatever the base's size."""
    middle_in = np.append(centre_in, MIDDLE_UP * length_in)
    focal_px = BASE_PX / length_in * math.dist((*centre_in, 0), camera.eye_in)
    view = Camera.looking_at(middle_in, camera.eye_in, (SIDE_PX, SIDE_PX), focal_px, up=(0, 0.02, 1))
    return redrawn(photo, camera, view)


def verify(network: SceneNetwork, weights: Path, pictures: Iterable[Pixels]) -> Floats:
    """For each `close_picture`, the log-odds that it is of a model's own base."""
    return np.array(
        [kept_session(weights).run(None, {"features": seen[None]})[0].item() for seen in network.backbone(pictures)]
    )
