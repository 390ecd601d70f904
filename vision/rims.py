"""Refines each base against its rim in the full photo.

A base is a low frustum. Its top rim shows all round, shifted away from the camera by its thickness, and its bottom
rim where the wall faces the camera. The place at which both best follow the photo's edges is weighed against the
network's, so a base with no visible rim stays where the network put it.
"""

import math

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..calibration.camera import Camera
from ..core.arrays import Floats, Pixels
from ..core.bases import Base, Rect, Round, outline_in
from ..core.lengths import MM_PER_IN
from .footprints import Footprint

PX_PER_IN = 50
REACH_PX = 10
POINTS = 64
PROFILES = ((2.0, 0.93), (2.5, 1.0), (3.4, 0.88), (3.4, 0.94), (3.6, 1.0), (4.0, 0.91))
"""Thickness in mm, and the top's size against the bottom's."""
NOISE = 36.0
"""The squared gradient at which an edge counts half."""
SHARPNESS = 40.0
"""The log-likelihood of a rim that is clear all round, against none."""

_STEPS = np.arange(-REACH_PX, REACH_PX + 1) / PX_PER_IN
SHIFTS_IN = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)


class Patch:
    """The photo around one base, redrawn square to the table, as the direction and clarity of its edges."""

    def __init__(self, pixels: Pixels, camera: Camera, footprint: Footprint) -> None:
        self.lean = (footprint.centre_in - camera.eye_in[:2]) / camera.eye_in[2]
        radius_in = float(
            np.hypot(*footprint.sides_in) if isinstance(footprint.base, Rect) else footprint.sides_in.max()
        )
        self.middle = int((radius_in / 2 + 0.17 * abs(self.lean).max()) * PX_PER_IN) + 2
        half = self.middle + REACH_PX
        square = np.array([[0, 0], [2, 0], [2, 2], [0, 2]], np.float32) * half
        corners = np.nan_to_num(camera.to_photo(footprint.centre_in + (square - half) / PX_PER_IN))
        fine = 2 if np.linalg.norm(corners[1] - corners[0]) > 3 * half else 1  # averaged, not skipped
        photo_from_patch = cv2.getPerspectiveTransform((square + 0.5) * fine - 0.5, corners.astype(np.float32))
        side, flags = 2 * half + 1, cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        patch = cv2.warpPerspective(pixels, photo_from_patch, (side * fine,) * 2, None, flags, cv2.BORDER_REPLICATE)
        patch = cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA)
        patch = cv2.GaussianBlur(np.sqrt(patch.astype(np.float32) + 4) * 3, (0, 0), 0.6)  # dark rims count more
        dx, dy = cv2.Sobel(patch, -1, 1, 0), cv2.Sobel(patch, -1, 0, 1)
        xx, xy, yy = (cv2.transform(a * b, np.ones((1, 3))) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
        edges = np.stack([xx - yy, 2 * xy]) / (xx + yy + NOISE)
        self._windows = sliding_window_view(edges, (2 * REACH_PX + 1,) * 2, (1, 2)).transpose(1, 2, 0, 3, 4)

    def match(self, base: Base, angle_deg: float) -> Floats:
        """(profiles, shifts): how well the edges follow the rims, from -1 to 1, at each of `SHIFTS_IN`."""
        points, normals = _rim(base, angle_deg)
        doubled = np.column_stack([normals[:, 0] ** 2 - normals[:, 1] ** 2, 2 * normals.prod(axis=1)]).astype(
            np.float32
        )
        away = normals @ self.lean
        unhidden = 1 - 0.5 * np.clip(away / max(0.3, math.hypot(*self.lean)), 0, 1)  # the figure covers the far side

        def along(rim: Floats) -> Floats:
            columns, rows = (np.rint(rim * PX_PER_IN).astype(int) + self.middle).T
            return np.asarray(self._windows[rows, columns].reshape(2 * POINTS, -1))

        bottom, scores = along(points), []
        for thickness_mm, taper in PROFILES:
            wall_in = (1 - taper) * (points * normals).sum(axis=1) - away * thickness_mm / MM_PER_IN
            shows = np.clip(wall_in / 0.04 + 0.5, 0, 1) * unhidden
            top = along(points * taper + self.lean * thickness_mm / MM_PER_IN)
            total = (doubled * shows[:, None].astype(np.float32)).ravel() @ bottom
            total += (doubled * unhidden[:, None].astype(np.float32)).ravel() @ top
            scores.append(total / (shows + unhidden).sum())
        return np.array(scores)


def _rim(base: Base, angle_deg: float) -> tuple[Floats, Floats]:
    """Points on the outline, about its centre, and their outward normals."""
    points = outline_in(base, 0, 0, angle_deg, POINTS)
    if isinstance(base, Rect):
        sides = np.roll(points, -1, axis=0) - points
        points = (points[:, None] + sides[:, None] * np.linspace(0.08, 0.92, POINTS // 4)[:, None]).reshape(-1, 2)
        ahead = np.repeat(sides, POINTS // 4, axis=0)
    else:
        ahead = np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)
    return points, ahead[:, ::-1] * (1, -1) / np.linalg.norm(ahead, axis=1, keepdims=True)


def refine_rim(footprint: Footprint, pixels: Pixels, camera: Camera) -> None:
    """Moves and turns a base to its likeliest place, and sets its errors from how sharply the photo fixes that."""
    patch = Patch(pixels, camera, footprint)
    angle_sigma = min(max(footprint.angle_sigma_deg, 2.0), 6.0)
    turns = np.zeros(1) if isinstance(footprint.base, Round) else np.linspace(-2.5, 2.5, 11) * angle_sigma
    fit = SHARPNESS * np.array([patch.match(footprint.base, footprint.angle_deg + turn) for turn in turns])
    fit -= 2.5 * np.log1p((SHIFTS_IN**2).sum(axis=1) / (3 * footprint.sigma_in**2))
    fit -= 2.0 * np.log1p((turns / angle_sigma) ** 2 / 3)[:, None, None]
    chances = np.exp(fit - fit.max()).sum(axis=1)
    chances /= chances.sum()
    by_shift, by_turn = chances.sum(axis=0), chances.sum(axis=1)
    shift, turn = by_shift @ SHIFTS_IN, float(by_turn @ turns)
    spread = by_shift @ ((SHIFTS_IN - shift) ** 2).sum(axis=1) / 2
    footprint.centre_in, footprint.angle_deg = footprint.centre_in + shift, footprint.angle_deg + turn
    footprint.sigma_in = math.sqrt(spread + (0.25 * footprint.sigma_in) ** 2 + 0.1 * shift @ shift)
    footprint.angle_sigma_deg = math.sqrt(by_turn @ (turns - turn) ** 2 + (0.3 * footprint.angle_sigma_deg) ** 2)
