"""Bases as evidence. Round and square ones give the table's tilt, like ones its perspective, and a known one its scale.

The networks that find them lie above this package, so `locate` is handed a `BaseFinder`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from ...core.arrays import Complexes, Floats, Ints, Mask
from ...core.fitting import robust
from ..camera import Camera
from ..reference import NamedBase

ROUND, RECT, HULL = range(3)
ELONGATED = np.array([(0.24, 0.05, 7.0), (0.33, 0.06, 4.0), (0.33, 0.1, -99.0)])
"""For ovals, oblongs and hulls: the mean and spread of their elongation, and the chi-square at which an outline is
taken to be elongated by make, and not by a wrong tilt."""
MOST_COST = 16.0
UNIT_CORRELATION = 0.35
"""Bases of one unit are made, painted and lit alike, so they are misread alike."""
UNIT_WIDTHS = 4
ALIKE, MOST_UNLIKE = 0.045, 0.09
"""Bases are of one size if their log sizes are within the first, or within the second and their own errors."""
APART_SIGMAS = 5.0
"""Two groups within `MOST_UNLIKE` are one unless so far apart. A few misread rims are likelier than 30 mm beside 32."""
NO_GROUP = -1


@dataclass(frozen=True, eq=False)
class BaseOutlines:
    """Ellipses and parallelograms in a photo."""

    ends_px: Floats
    """(n, 2, 2, 2): both ends of each of two conjugate diameters."""
    kinds: Ints
    size_sigmas: Floats
    """Of the log size, which is the mean of the logs of the two sides."""
    shape_sigmas: Floats
    """Of the elongation, which is half the log of the longer side over the shorter."""
    scores: Floats
    """The chance that each is a base."""
    bias_sigmas: tuple[float, float, float]
    """Of what all may share: a wrong size, a wrong size further off, and a wrong squash at a slant."""

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, which: Mask | Ints) -> "BaseOutlines":
        rows = {each.name: getattr(self, each.name)[which] for each in fields(self)[:-1]}
        return replace(self, **rows)

    @property
    def centres_px(self) -> Floats:
        return np.asarray(self.ends_px.mean(axis=(1, 2)))

    @property
    def widths_px(self) -> Floats:
        return np.asarray(np.linalg.norm(np.diff(self.ends_px, axis=2), axis=-1).max(axis=(1, 2), initial=0))

    def on_table(self, camera: Camera, biases: Floats | None = None) -> tuple[Floats, Complexes]:
        """Each one's log size in inches, and its elongation as a complex number at twice its angle."""
        a, b, c, d = camera.to_table(self.ends_px.reshape(-1, 2)).view(complex).reshape(-1, 4).T
        first, second = b - a, d - c
        area = np.maximum(abs((first.conj() * second).imag), 1e-9)
        stretch = (first * first + second * second) * (0.5 / area)
        length = abs(stretch) + 1e-9
        sizes, elongations = np.log(area) / 2, stretch * (np.arcsinh(length) / length / 2)
        if biases is None:
            return sizes, elongations
        lean = ((a + b) * 0.5 - complex(*camera.eye_in[:2])) * (1 / camera.eye_in[2])
        secant = np.sqrt(1 + abs(lean) ** 2)
        far, weights = np.log(np.fmin(secant, 10)), self.size_sigmas**-2
        further = far - far @ weights / weights.sum()
        return sizes - biases[0] - biases[1] * further, elongations - lean * lean * (biases[2] / secant)


class BaseFinder(Protocol):
    """The bases of one photo."""

    def glance(self) -> BaseOutlines:
        """Quickly and roughly, with no camera."""

    def search(self, camera: Camera, box_in: Floats, named: Sequence[NamedBase]) -> None:
        """Looks closely over a box of the table (left, near, right, far), and round each named base."""

    def measure(self, camera: Camera) -> BaseOutlines:
        """What `search` found, each outline the more exact the truer the camera."""

    def off_mat(self, camera: Camera, points_in: Floats) -> Floats:
        """For points (..., 2): the chance that each lies off the mat, or NaN where that is not known."""


@dataclass(frozen=True, eq=False)
class Bases:
    """Outlines, sorted into groups of one size."""

    outlines: BaseOutlines
    groups: Ints
    """For each outline, its group or `NO_GROUP`."""
    size_sigmas: Floats
    shape_sigmas: Floats
    """The outlines' own, widened so that a unit of ten does not count as ten independent bases."""
    known: dict[int, tuple[float, float]] = field(default_factory=dict)
    """For the groups whose true size is known: its log in inches, and how far the outlines may be from that."""

    @classmethod
    def ungrouped(cls, outlines: BaseOutlines) -> Self:
        centres, widths = outlines.centres_px, outlines.widths_px
        near = np.linalg.norm(centres[:, None] - centres, axis=2) < UNIT_WIDTHS * widths
        crowds = (near & (abs(np.log(widths[:, None] / widths)) < 0.15)).sum(axis=1)
        widening = np.sqrt(1 + (crowds - 1) * UNIT_CORRELATION)
        size_sigmas, shape_sigmas = outlines.size_sigmas * widening, outlines.shape_sigmas * widening
        return cls(outlines, np.full(len(outlines), NO_GROUP), size_sigmas, shape_sigmas)

    @classmethod
    def grouped(cls, outlines: BaseOutlines, camera: Camera) -> Self:
        """By mean shift, the densest group first. A vague outline joins a group, or else stands alone."""
        sizes, elongations = outlines.on_table(camera)
        looks = np.column_stack([sizes, abs(elongations)])
        weights = outlines.size_sigmas**-2
        reach = np.clip(2 * outlines.size_sigmas, ALIKE, MOST_UNLIKE)[:, None] * (1, 1.5)
        groups, free = np.full(len(outlines), NO_GROUP), np.isfinite(sizes)
        same_kind = outlines.kinds[:, None] == outlines.kinds
        likeness = same_kind * np.exp(-np.nan_to_num(((looks[:, None] - looks) / ALIKE) ** 2, nan=99).sum(axis=2))
        middles, variances = np.zeros((0, 2)), np.zeros(0)
        while free.any():
            seed = int(np.argmax(likeness @ (weights * free) * free))
            members = np.arange(len(free)) == seed
            for _ in range(3):
                middle = np.average(looks[members], axis=0, weights=weights[members])
                members = free & same_kind[seed] & (abs(looks - middle) < reach).all(axis=1)
                members[seed] = True
            variance, free[members] = 1 / weights[members].sum(), False
            sigmas = np.sqrt(variances + variance)
            is_one = (abs(middles - middle) < np.minimum(APART_SIGMAS * sigmas, MOST_UNLIKE)[:, None]).all(axis=1)
            is_one &= np.isin(np.arange(len(middles)), groups[same_kind[seed]])
            if is_one.any():
                groups[members] = np.where(is_one, abs(middles - middle)[:, 0], np.inf).argmin()
            else:
                groups[members] = len(middles)
                middles, variances = np.vstack([middles, middle]), np.append(variances, variance)
        return replace(cls.ungrouped(outlines), groups=groups)

    @cached_property
    def shares(self) -> Floats:
        """(groups, n): each outline's part in its group's mean."""
        weights = (self.groups == np.arange(self.groups.max(initial=NO_GROUP) + 1)[:, None]) / self.size_sigmas**2
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def shape_misses(self, elongations: Complexes) -> Floats:
        """(3 n,), in standard deviations. The cost levels off, since some outlines are not bases at all."""
        elongations = np.where(np.isfinite(elongations), elongations, 9)
        lengths, (usual, spread, cost) = abs(elongations) + 1e-9, ELONGATED[self.outlines.kinds].T
        even, elongated = lengths / self.shape_sigmas, (lengths - usual) / np.hypot(spread, self.shape_sigmas)
        is_elongated = even**2 > elongated**2 + cost
        miss, cost = np.where(is_elongated, elongated, even), is_elongated * np.maximum(cost, 0)
        levelling = (1 + (miss**2 + cost) / MOST_COST) ** -0.5
        along = elongations * (miss * levelling / lengths)
        return np.concatenate([along.real, along.imag, np.sqrt(cost) * levelling])

    def misses(self, camera: Camera, biases: Floats) -> Floats:
        sizes, elongations = self.outlines.on_table(camera, biases)
        sizes = np.fmin(sizes, 10)
        means = self.shares @ sizes
        unlike = (sizes - np.append(means, 0)[self.groups]) / self.size_sigmas * (self.groups != NO_GROUP)
        missized = [(means[group] - size) / sigma for group, (size, sigma) in self.known.items()]
        shapes = self.shape_misses(elongations)
        return np.concatenate([shapes, robust(np.r_[unlike, missized]), biases / self.outlines.bias_sigmas])
