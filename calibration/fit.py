"""Fits a camera to the mat's edges and corners, and says how far the result can be trusted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..core.arrays import Floats
from ..core.fitting import least_squares, robust
from ..core.table import Mat
from .calibration import corners_in, grid_in
from .camera import Camera

USUAL_FOCAL = 0.65
"""In photo diagonals: a phone's main lens, and most webcams."""
POINTS_A_SIDE = 12
"""Neighbouring points on a wavy edge err together, so a side is worth this many independent ones."""
RADIUS_95 = 2.45
"""Standard deviations, along each axis, that hold 95% of a round scatter."""
FLOOR_IN = 0.006


@dataclass(frozen=True, eq=False)
class Evidence:
    size_px: tuple[int, int]
    corners_px: Floats
    """(4, 2): near-left, near-right, far-right, far-left."""
    corner_sigma_px: float
    edges_px: Sequence[Floats]
    """Points (n, 2) on the near, right, far and left sides. A side with no edge has none."""
    edge_sigma_px: float
    focal_px: float | None


@dataclass(frozen=True, eq=False)
class Fit:
    camera: Camera
    mat: Mat
    """With its measured proportions, if the fit was lenient."""
    errors_in: Floats
    """The 95% error at each of `grid_in(mat)`."""
    surprise: float
    """How unlike a real lens the camera must be for this outline to be this mat, as a chi-square."""
    stretch: float
    """The mat's measured proportions against those given, as a share."""
    scatter_px: float
    """The edge points' standard deviation about the fitted sides."""


def fit_camera(evidence: Evidence, mat: Mat, *, lenient: bool = False, start: Camera | None = None) -> Fit:
    """With `lenient`, the mat may be a little off its stated proportions, and the photo a little cropped."""
    problem = _Problem(evidence, mat, lenient, start or _first_camera(evidence, mat))
    unknowns, covariance = least_squares(problem.residuals, problem.start)
    camera, misses = problem.camera(unknowns), problem.edge_misses_px(unknowns)

    grid = grid_in(mat)
    pixels = camera.to_photo(grid)
    shifts = np.stack(
        [problem.camera(unknowns + 1e-5 * step).to_table(pixels) - grid for step in np.eye(len(unknowns))]
    )
    variance = np.einsum("iyxa,ij,jyxa->yx", shifts, covariance, shifts) / 1e-10
    stretch = float(unknowns[-1]) if lenient else 0.0
    # Which side is mis-sized is unknown, so the scale is in doubt by as much as the proportions.
    off_size = abs(stretch) * np.linalg.norm(grid - problem.middle, axis=-1)
    errors = np.sqrt(RADIUS_95**2 * variance / 2 + off_size**2 + FLOOR_IN**2)
    surprise = float((problem.priors(unknowns) ** 2).sum() + (problem.corner_misses(unknowns) ** 2).sum() / 4)
    scatter = 1.48 * float(np.median(abs(misses))) if len(misses) else 0.0
    near_left, _, far_right, _ = problem.true_corners(unknowns)
    width, depth = (far_right - near_left).round(4).tolist()
    camera, mat = (
        replace(camera, eye_in=camera.eye_in - np.append(near_left, 0)),
        mat.but(width_in=width, depth_in=depth),
    )
    return Fit(camera, mat, np.nan_to_num(errors, nan=mat.width_in).clip(0, mat.width_in), surprise, stretch, scatter)


def _first_camera(evidence: Evidence, mat: Mat) -> Camera:
    """The pose that the corners give a usual, unbent lens."""
    focal = evidence.focal_px or USUAL_FOCAL * math.hypot(*evidence.size_px)
    centre = (evidence.size_px[0] - 1) / 2, (evidence.size_px[1] - 1) / 2
    middle = corners_in(mat).mean(axis=0)
    homography = cv2.getPerspectiveTransform(
        (corners_in(mat) - middle).astype(np.float32), ((evidence.corners_px - centre) / focal).astype(np.float32)
    )
    across, away, to_middle = (homography / np.linalg.norm(homography[:, :2], axis=0).mean()).T
    left, _, right = np.linalg.svd(np.stack([across, away, np.cross(across, away)], axis=1))
    axes = left @ right
    return Camera(evidence.size_px, focal, centre, (0.0, 0.0), axes, np.append(middle, 0) - to_middle @ axes)


class _Problem:
    """The unknowns, chosen so that each changes the picture in a way of its own.

    0-2 turn; 3-4 where the mat's middle appears; 5 its scale there; 6 focal length; 7-8 bend at the photo's corner;
    9-10 the lens's centre; 11, if lenient, the mat's stretch. Lengths in the photo are in half diagonals.
    """

    def __init__(self, evidence: Evidence, mat: Mat, lenient: bool, first: Camera) -> None:
        self.evidence, self.first = evidence, first
        self.radius = math.hypot(*evidence.size_px) / 2
        self.centre = np.subtract(evidence.size_px, 1) / 2
        self.corners = corners_in(mat)
        self.middle = self.corners.mean(axis=0)

        local, focal = first.axes @ (np.append(self.middle, 0) - first.eye_in), first.focal_px / self.radius
        lens = np.subtract(first.centre_px, self.centre) / self.radius
        place = local[:2] / local[2] * focal + lens
        bend = first.bend[0] / focal**2, first.bend[1] / focal**4
        self.start = np.r_[0, 0, 0, place, math.log(local[2] / focal), math.log(focal), bend, lens, [0] * lenient]

        # A camera that records its focal length has most of its bend corrected, too.
        recorded = evidence.focal_px is not None
        usual_focal = math.log(evidence.focal_px / self.radius if evidence.focal_px else 2 * USUAL_FOCAL)
        self.usual = np.r_[usual_focal, 0 if recorded else 0.02, 0, 0, 0, [0] * lenient]
        self.spread = np.r_[
            0.05 if recorded else 0.3,
            0.025 if recorded else 0.06,
            0.015,
            [0.05 if lenient else 0.012] * 2,
            [0.01] * lenient,
        ]

        self.points = np.concatenate(evidence.edges_px)
        counts = np.array([len(edge) for edge in evidence.edges_px])
        self.sides = np.repeat(np.arange(4), counts)
        self.axis = 1 - self.sides % 2
        self.weights = np.sqrt(np.minimum(1, POINTS_A_SIDE / counts[self.sides]))
        inches_per_px = np.linalg.inv(np.nan_to_num(first.stretch(first.to_table(self.points))) + 1e-9 * np.eye(2))
        self.px_per_in = 1 / np.linalg.norm(inches_per_px[np.arange(len(self.points)), self.axis], axis=-1)

    def camera(self, unknowns: Floats) -> Camera:
        focal, scale = np.exp(np.clip(unknowns[[6, 5]], -10, 10))
        axes = cv2.Rodrigues(unknowns[:3])[0] @ self.first.axes
        eye = np.append(self.middle, 0) - scale * np.append(unknowns[3:5] - unknowns[9:11], focal) @ axes
        centre_x, centre_y = (self.centre + unknowns[9:11] * self.radius).tolist()
        bend = float(unknowns[7] * focal**2), float(unknowns[8] * focal**4)
        return Camera(self.evidence.size_px, float(focal * self.radius), (centre_x, centre_y), bend, axes, eye)

    def true_corners(self, unknowns: Floats) -> Floats:
        stretch = unknowns[11:].sum()
        return np.asarray(self.middle + (self.corners - self.middle) * (1 + stretch / 2, 1 - stretch / 2))

    def edge_misses_px(self, unknowns: Floats) -> Floats:
        offsets = self.camera(unknowns).to_table(self.points) - self.true_corners(unknowns)[self.sides]
        return np.asarray(np.nan_to_num(offsets[np.arange(len(offsets)), self.axis] * self.px_per_in, nan=1e4))

    def corner_misses(self, unknowns: Floats) -> Floats:
        misses = self.camera(unknowns).to_photo(self.true_corners(unknowns)) - self.evidence.corners_px
        return np.asarray(np.nan_to_num(misses.ravel() / self.evidence.corner_sigma_px, nan=1e3))

    def priors(self, unknowns: Floats) -> Floats:
        """A strongly bent lens is rare but real, so the bend's prior has heavy tails, and its second term follows."""
        sigmas = (unknowns[6:] - self.usual) / self.spread
        sigmas[1] = robust(sigmas[1], 1.0)
        sigmas[2] /= math.hypot(1, unknowns[7] / self.spread[1] / 2)
        return np.asarray(sigmas)

    def residuals(self, unknowns: Floats) -> Floats:
        edges = robust(self.edge_misses_px(unknowns) / self.evidence.edge_sigma_px) * self.weights
        return np.concatenate([edges, self.corner_misses(unknowns), self.priors(unknowns)])
