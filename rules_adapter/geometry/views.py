"""What is in view from a point, all round."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Floats
from .points import Point
from .regions import Region

_ROUND_IN = 0.01
_HAIR_RAD = 1e-5
_OPEN_RAYS = 16


def view_from(eyes: Sequence[Point], obstacles: Sequence[Region], far_in: float) -> Iterator[Floats]:
    """For each eye, the polygon that it sees, reaching at least `far_in` where nothing is in the way."""
    sides = [edge for obstacle in obstacles for edge in Region(obstacle.outline(_ROUND_IN)).edges]
    ends = np.array(sides, dtype=float).reshape(-1, 2, 2) @ (1, 1j)
    for x, y in eyes:
        yield _view(ends - complex(x, y), 1.1 * far_in) + np.array([x, y])


def _view(ends: Floats, far_in: float) -> Floats:
    """Casts a ray either side of every corner. `ends` is (sides, 2), as complex numbers about the eye."""
    corners = np.angle(ends).ravel()
    open_rays = np.linspace(-np.pi, np.pi, _OPEN_RAYS, endpoint=False)
    angles = np.unique((np.concatenate([corners - _HAIR_RAD, corners + _HAIR_RAD, open_rays]) + np.pi) % (2 * np.pi))
    angles -= np.pi
    # Each side is tested only against the rays between its two ends, which are a run of the sorted angles.
    clockwise = (ends[:, 0].conj() * ends[:, 1]).imag < 0
    first, last = np.where(clockwise[:, None], ends[:, ::-1], ends).T
    begins = np.searchsorted(angles, np.angle(first))
    counts = (np.searchsorted(angles, np.angle(last)) - begins) % len(angles)
    side = np.repeat(np.arange(len(ends)), counts)
    ray = (begins[side] + np.arange(len(side)) - np.repeat(np.cumsum(counts) - counts, counts)) % len(angles)
    ways = np.exp(1j * angles)
    with np.errstate(divide="ignore", invalid="ignore"):
        hits = (first.conj() * last).imag[side] / (ways[ray].conj() * (last - first)[side]).imag
    hits = np.abs(hits)
    reach = np.full(len(angles), far_in)
    np.fmin.at(reach, ray, hits)
    # Most rays are aimed at hidden corners. Of a run that lands on one side, only the ends are needed.
    landing = -1 - np.arange(len(angles))
    landing[ray[hits == reach[ray]]] = side[hits == reach[ray]]
    points = (ways * reach)[(landing != np.roll(landing, 1)) | (landing != np.roll(landing, -1))]
    return np.stack([points.real, points.imag], axis=1)
