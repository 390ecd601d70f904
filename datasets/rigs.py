"""Where cameras stand."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..calibration.calibration import corners_in
from ..calibration.camera import Camera
from ..core.table import Mat
from .chance import Chance
from .solids import yaw

PHONE_VIEW_DEG = 69
BORDER_SHARE = 0.03


@dataclass(frozen=True)
class Rig:
    """A camera that sees a whole mat. Pairs are ranges to draw from."""

    size_px: tuple[int, int]
    mat_in: tuple[float, float]
    models: int
    view_deg: float
    """Across the photo."""
    lean_deg: tuple[float, float]
    bend: tuple[float, float]
    is_phone: bool = False


RIGS = {
    "overhead": Rig((3840, 2160), (72, 48), 110, 80, (0, 12), (0.02, 0.08)),
    "phone": Rig((4032, 3024), (60, 44), 80, PHONE_VIEW_DEG, (30, 42), (0, 0.01), is_phone=True),
    "webcam": Rig((1920, 1080), (44, 30), 45, 70, (10, 28), (0.02, 0.08)),
    "game": Rig((2560, 1440), (60, 44), 60, 75, (5, 15), (0.01, 0.04)),
    # A standing player holds a phone some 35 in above the table, and must step back to get 6 feet of it in.
    "standing": Rig((4032, 3024), (72, 48), 110, PHONE_VIEW_DEG, (57, 63), (0, 0.01), is_phone=True),
    "wide-webcam": Rig((1920, 1080), (72, 48), 110, 78, (5, 25), (0.02, 0.08)),
}


def whole_view(chance: Chance, rig: Rig, mat: Mat, from_deg: float = 0.0) -> Camera:
    """Backed away until all of the mat is in. `from_deg` goes round the table: 0 is the near side, 180 the far."""
    corners, around = corners_in(mat), yaw(math.radians(from_deg))
    rim = np.vstack([corners, (corners + np.roll(corners, 1, axis=0)) / 2])
    lean, roll_deg, bend = math.radians(chance.uniform(*rig.lean_deg)), chance.within(2.3), chance.uniform(*rig.bend)
    target = np.append(corners.mean(0), 0) + around @ (chance.within(1.2), -lean * mat.depth_in * 0.16, 0)
    back = around @ (chance.within(0.08), -math.sin(lean), math.cos(lean))
    focal_px, distance_in = _focal_px(rig.size_px, rig.view_deg), min(mat.width_in, mat.depth_in) / 2
    while True:
        eye = target + distance_in * back
        camera = Camera.looking_at(target, eye, rig.size_px, focal_px, roll_deg, (bend, 0), up=around[:, 1])
        if (abs(camera.to_photo(rim) / rig.size_px - 0.5) < 0.5 - BORDER_SHARE).all():
            return camera
        distance_in *= 1.01


def close_up(
    at_in: tuple[float, float],
    distance_in: float = 20.0,
    lean_deg: float = 35.0,
    from_deg: float = 0.0,
    size_px: tuple[int, int] = (2016, 1512),
    roll_deg: float = 0.0,
) -> Camera:
    """A phone aimed at a point on the mat. `from_deg` is as for `whole_view`."""
    around, lean, target = yaw(math.radians(from_deg)), math.radians(lean_deg), np.array([*at_in, 0])
    eye = target + around @ (0, -math.sin(lean), math.cos(lean)) * distance_in
    return Camera.looking_at(target, eye, size_px, _focal_px(size_px, PHONE_VIEW_DEG), roll_deg, up=around[:, 1])


def knocked(camera: Camera, turn_deg: float = 0.46, shift_in: tuple[float, float] = (0.55, -0.35)) -> Camera:
    """The same camera after someone has bumped its stand."""
    return replace(
        camera, axes=yaw(math.radians(turn_deg)) @ camera.axes, eye_in=camera.eye_in + np.append(shift_in, 0)
    )


def _focal_px(size_px: tuple[int, int], view_deg: float) -> float:
    return max(size_px) / 2 / math.tan(math.radians(view_deg) / 2)
