"""Runs the block reader: a small network that sees a ranked block square on, and says how it is cut into bases."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ..calibration.camera import Camera
from ..calibration.orthophoto import Pyramid, view_from_above
from ..core.arrays import Floats, Ints, Mask, Pixels
from .parameters import logistic
from .proposals import Proposals
from .sessions import kept_session, on_each_core

PX_PER_IN, CELL_PX, COARSEST_PX = 28, 4, 16
"""The picture's scale, the side of a cell of the maps, and the number of which the picture's sides are multiples."""
CENTRE, INSIDE, SEAMS, SIDES = 0, 1, slice(2, 4), slice(4, 6)
"""The maps. The first four are log-odds: of a base's centre, of its inside, and of its edges across x and across y.
The last two are the logarithms of its sides in inches."""
MAPS, HINTS = 6, 3
PEAK_BLUR, FAINTEST_PEAK = 0.8, 0.03
"""Centres are looked for after a blur of so many cells, down to this height."""


def centre_sigmas(sides_in: Floats) -> Floats:
    """In cells. A centre is drawn as a Gaussian, which is wider for a larger base."""
    return np.asarray(np.maximum(0.7, 0.08 * sides_in * PX_PER_IN / CELL_PX))


class Window(NamedTuple):
    """A rectangle of the table, turned as a block is."""

    centre_in: Floats
    heading: float
    size_px: tuple[int, int]

    @classmethod
    def around(cls, points_in: Floats, angle: float, margin_in: float, camera: Camera) -> Self:
        """Of its four ways up, it takes that in which figures lean towards the top."""
        away = points_in.mean(axis=0) - camera.eye_in[:2]
        upright = math.atan2(away[1], away[0]) - math.pi / 2
        window = cls(np.zeros(2), upright + math.remainder(angle - upright, math.pi / 2), (0, 0))
        local = points_in @ window.axes.T
        width, height = np.ceil((np.ptp(local, axis=0) + 2 * margin_in) * PX_PER_IN / COARSEST_PX) * COARSEST_PX
        middle_in = (local.min(axis=0) + local.max(axis=0)) / 2 @ window.axes
        return cls(middle_in, window.heading, (int(width), int(height)))

    @property
    def axes(self) -> Floats:
        """The picture's right and up on the table, in rows."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return np.array([[cos, sin], [-sin, cos]])

    @property
    def halves_in(self) -> Floats:
        return np.divide(self.size_px, 2 * PX_PER_IN)

    def places_in(self, cells: Floats) -> Floats:
        """Of (..., 2) columns and rows of the maps."""
        local = ((cells + 0.5) * CELL_PX - np.divide(self.size_px, 2)) * (1, -1) / PX_PER_IN
        return np.asarray(self.centre_in + local @ self.axes)

    def inputs(self, photo: Pyramid, camera: Camera) -> tuple[Pixels, NDArray[np.float32]]:
        """The picture, and as hints how figures lean in it and how sharp the photo is."""
        own = camera.with_origin(self.centre_in).with_heading(self.heading)
        half_width, half_depth = self.halves_in
        picture, _ = photo.redrawn(own, view_from_above(-half_width, half_depth, self.size_px, PX_PER_IN))
        sharpness = np.log(np.nan_to_num(own.px_per_in(np.zeros(2))[0]).clip(12, 48) / PX_PER_IN)
        return picture, np.array([*(-own.eye_in[:2] / own.eye_in[2]).clip(-2.5, 2.5), sharpness], np.float32)


@dataclass(frozen=True, eq=False)
class Reading:
    bases: Proposals
    chances: Floats

    def __getitem__(self, which: Mask | Ints) -> "Reading":
        return Reading(self.bases[which], self.chances[which])


def read_blocks(photo: Pyramid, camera: Camera, weights: Path, windows: Iterable[Window]) -> Iterator[Reading]:
    """The rectangular bases in each window that lie about square to it."""
    session = kept_session(weights)

    def read(window: Window) -> Reading:
        picture, hints = window.inputs(photo, camera)
        [[maps]] = session.run(None, {"pictures": picture[None].astype(np.float32), "hints": hints[None]})
        return _peaks(maps, window)

    return on_each_core(read, windows)


def _peaks(maps: Floats, window: Window) -> Reading:
    heat = logistic(maps[CENTRE])
    cells = np.indices(heat.shape, np.float32)[::-1]
    sums = cv2.GaussianBlur(np.dstack([heat, *(heat * each for each in (*cells, *maps[SIDES]))]), (0, 0), PEAK_BLUR)
    is_peak = (sums[..., 0] >= cv2.dilate(sums[..., 0], np.ones((5, 5), np.uint8))) & (sums[..., 0] > FAINTEST_PEAK)
    means = (sums[is_peak, 1:] / sums[is_peak, :1]).astype(float)
    sides_in = np.exp(means[:, 2:])
    chances = sums[is_peak, 0] * np.hypot(1, PEAK_BLUR / centre_sigmas(sides_in)).prod(axis=1)
    bases = Proposals(
        window.places_in(means[:, :2]), sides_in / 2, np.full(len(means), window.heading), np.ones(len(means), bool)
    )
    return Reading(bases, chances.clip(0, 1))
