"""Refines each base against its rim in the full photo.

A base is a low frustum. Its top rim shows all round, shifted away from the camera by its thickness, and its bottom
rim where the wall faces the camera. The place at which both best follow the photo's edges is weighed against the
network's, so a base with no visible rim stays where the network put it.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..calibration.camera import Camera
from ..core.arrays import Floats, Ints, Pixels
from ..core.bases import Base, Rect, Round, outline_in
from ..core.lengths import MM_PER_IN
from .footprints import Footprint
from .grids import Grid

PX_PER_IN = 50
REACH_PX = 9
POINTS = 48
PROFILES = ((2.2, 0.95), (3.5, 0.89), (3.5, 0.94), (3.3, 1.0))
"""Thickness in mm, and the top's size against the bottom's."""
NOISE = 36.0
"""The squared gradient at which an edge counts half."""
SHARPNESS = 40.0
"""The log-likelihood of a rim that is clear all round, against none."""
BLOCK_SHARPNESS = 13.0
"""As `SHARPNESS`, for each square root of a block's models: alike bases mislead alike."""
BLOCK_BIAS_IN = 0.022
"""How far the network may misplace a whole block, along each axis."""
TRAY_LIPS_MM = np.arange(-0.4, 7, 0.75)
TRAY_PROFILES = ((2.2, 1.0),)
TRAY_SHARPNESS = 25.0

_STEPS = np.arange(-REACH_PX, REACH_PX + 1) / PX_PER_IN
SHIFTS_IN = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)


class Patch:
    """The photo around one base, redrawn square to the table, as the direction and clarity of its edges."""

    def __init__(self, pixels: Pixels, camera: Camera, centre_in: Floats, base: Base) -> None:
        self.lean = (centre_in - camera.eye_in[:2]) / camera.eye_in[2]
        across_mm = (math.hypot if isinstance(base, Rect) else max)(base.width_mm, base.depth_mm)
        self.middle = int((across_mm / MM_PER_IN / 2 + 0.17 * abs(self.lean).max()) * PX_PER_IN) + 2
        half = self.middle + REACH_PX
        square = np.array([[0, 0], [2, 0], [2, 2], [0, 2]], np.float32) * half
        corners = np.nan_to_num(camera.to_photo(centre_in + (square - half) / PX_PER_IN))
        fine = 2 if np.linalg.norm(corners[1] - corners[0]) > 3.4 * half else 1  # averaged, not skipped
        photo_from_patch = cv2.getPerspectiveTransform((square + 0.5) * fine - 0.5, corners.astype(np.float32))
        side, flags = 2 * half + 1, cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        patch = cv2.warpPerspective(pixels, photo_from_patch, (side * fine,) * 2, None, flags, cv2.BORDER_REPLICATE)
        patch = cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA)
        patch = cv2.GaussianBlur(np.sqrt(patch.astype(np.float32) + 4) * 3, (0, 0), 0.6)  # dark rims count more
        dx, dy = cv2.Sobel(patch, -1, 1, 0), cv2.Sobel(patch, -1, 0, 1)
        xx, xy, yy = (cv2.transform(a * b, np.ones((1, 3))) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
        edges = np.stack([xx - yy, 2 * xy]) / (xx + yy + NOISE)
        self._windows = sliding_window_view(edges, (2 * REACH_PX + 1,) * 2, (1, 2)).transpose(1, 2, 0, 3, 4)

    def match(self, base: Base, angle_deg: float, profiles: Sequence[tuple[float, float]] = PROFILES) -> Floats:
        """(profiles, shifts): how well the edges follow the rims, from -1 to 1, at each of `SHIFTS_IN`."""
        points, normals = _rim(base, angle_deg)
        thicknesses_mm, tapers = np.array(profiles).T[..., None]
        away, thicknesses_in = normals @ self.lean, thicknesses_mm / MM_PER_IN
        unhidden = 1 - 0.5 * np.clip(away / max(0.3, math.hypot(*self.lean)), 0, 1)  # the figure covers the far side
        walls_in = (1 - tapers) * (points * normals).sum(axis=1) - away * thicknesses_in
        bottom_shows = np.clip(walls_in / 0.04 + 0.5, 0, 1) * unhidden

        rims = np.vstack([[points], points * tapers[..., None] + self.lean * thicknesses_in[..., None]])
        places = np.rint(rims * PX_PER_IN).astype(int) + self.middle
        edges = self._windows[places[..., 1], places[..., 0]].reshape(len(rims), 2 * POINTS, -1)
        doubled = np.column_stack([normals[:, 0] ** 2 - normals[:, 1] ** 2, 2 * normals[:, 0] * normals[:, 1]])
        bottom = (bottom_shows[..., None] * doubled).reshape(len(tapers), -1).astype(np.float32) @ edges[0]
        tops = (unhidden[:, None] * doubled).ravel().astype(np.float32) @ edges[1:]
        return np.asarray((bottom + tops) / (bottom_shows + unhidden).sum(axis=1, keepdims=True))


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
    patch = Patch(pixels, camera, footprint.centre_in, footprint.base)
    angle_sigma = min(max(footprint.angle_sigma_deg, 2.0), 6.0)
    turns = np.zeros(1) if isinstance(footprint.base, Round) else np.linspace(-2.1, 2.1, 7) * angle_sigma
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


def refine_grid(
    grid: Grid, covariance: Floats, cells: Ints, base: Base, pixels: Pixels, camera: Camera
) -> tuple[Grid, Floats]:
    """The same for a whole block, whose rims move as one. Takes and returns what `fit_grid` gives."""
    angle_deg, slopes = math.degrees(grid.angle), grid.slopes(cells)
    maps = [Patch(pixels, camera, centre, base).match(base, angle_deg) for centre in grid.place(cells)]

    # A movement tray's edge runs beside the outer rims. Unexplained, it would draw them to itself.
    middle = (cells.min(axis=0) + cells.max(axis=0))[None] / 2
    depth, width = (np.ptp(cells, axis=0) * grid.pitch_in + grid.sides_in) * MM_PER_IN
    trays = [Rect.model_construct(width_mm=width + 2 * lip, depth_mm=depth + 2 * lip) for lip in TRAY_LIPS_MM]
    patch = Patch(pixels, camera, grid.place(middle)[0], trays[-1])
    tray_map = np.vstack([patch.match(tray, angle_deg, TRAY_PROFILES) for tray in trays])

    prior = 1.5 * covariance + np.diag([BLOCK_BIAS_IN**2, BLOCK_BIAS_IN**2, 0, 0])
    draws = np.random.default_rng(0).standard_normal((400, 4))
    mean, spread = np.zeros(4), prior
    for _ in range(3):  # importance sampling, each round drawn about the last one's result
        steps = mean + 1.3 * draws @ np.linalg.cholesky(spread).T
        rims = np.sum([_sampled(scores, slope @ steps.T) for scores, slope in zip(maps, slopes, strict=True)], axis=0)
        fit = np.logaddexp.reduce(BLOCK_SHARPNESS * rims / math.sqrt(len(cells)), axis=1)
        fit += np.logaddexp.reduce(TRAY_SHARPNESS * _sampled(tray_map, grid.slopes(middle)[0] @ steps.T), axis=1)
        fit += ((draws**2).sum(axis=1) - ((steps @ np.linalg.inv(prior)) * steps).sum(axis=1)) / 2
        chances = np.exp(fit - fit.max())
        mean = np.average(steps, axis=0, weights=chances)
        spread = np.cov(steps.T, aweights=chances, ddof=0) + 0.1 * prior
    return grid.stepped(mean), spread + 0.1 * np.outer(mean, mean)


def _sampled(scores: Floats, shifts_in: Floats) -> Floats:
    """(n, profiles): what `Patch.match` gave, at any shifts (2, n)."""
    maps = scores.T.reshape(2 * REACH_PX + 1, 2 * REACH_PX + 1, -1).astype(np.float32)
    columns, rows = (shifts_in[:, None] * PX_PER_IN + REACH_PX).astype(np.float32)
    return np.asarray(cv2.remap(maps, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0])
