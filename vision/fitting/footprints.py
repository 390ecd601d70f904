"""A detection while a real base is fitted to it: the record that each step of the fitting improves."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.bases import Base, Rect, Round
from ...core.groups import linked_groups
from ...core.lengths import MM_PER_IN
from ...core.looks import LENGTH, likeness
from ...core.table import Doubt
from ...models.parameters import Regression
from ...models.proposals import Proposals


class Measure(NamedTuple):
    """A base's size, if it is of one kind. The depth is the longer side."""

    width_mm: float
    depth_mm: float
    axis_deg: float
    """Along the depth."""
    size_sigma: float
    proportion_sigma: float
    """Both as shares."""


@dataclass(eq=False)
class Footprint:
    score: float
    context_score: float
    weight: float
    width_in: float
    length_in: float
    is_hull: bool
    """These six are its detection's."""
    centre_in: Floats
    sigma_in: float
    """The centre's standard deviation along each axis, calibration aside."""
    as_round: Measure
    as_rect: Measure
    rect_odds: float
    """The log-odds that it is a rectangle, and not round or oval."""
    model_odds: float
    """The inspector's log-odds that it is a model."""
    base: Base
    belief: float
    """The chance that this is a model at all."""
    features: dict[str, float] = field(default_factory=dict)
    """What a regression made that belief from."""
    other_base: Base | None = None
    """The next likeliest size, if it is in doubt."""
    angle_deg: float = 0.0
    """Along the base's depth, either way."""
    angle_sigma_deg: float = 0.0
    misfit: float = 0.0
    """How badly the outline fits `base`, as minus a log-likelihood."""
    paint: Floats = field(default_factory=lambda: np.zeros(6))
    """The Lab colours of the figure and of its base."""
    looks: Floats = field(default_factory=lambda: np.zeros(LENGTH))
    on_terrain: float = 0.5
    """The share of the ground round it that is terrain."""
    block: int | None = None
    doubts: set[Doubt] = field(default_factory=set)

    @property
    def sides_in(self) -> Floats:
        """Depth and width."""
        return np.array([self.base.depth_mm / MM_PER_IN, self.base.width_mm / MM_PER_IN])

    @property
    def oversize(self) -> float:
        """How large it looks against its base: 1 is just so."""
        measured = self.as_rect if isinstance(self.base, Rect) else self.as_round
        return math.sqrt(measured.width_mm * measured.depth_mm / (self.base.width_mm * self.base.depth_mm))

    def stand_on(self, base: Base) -> None:
        axis = (self.as_rect if isinstance(base, Rect) else self.as_round).axis_deg
        self.base, self.angle_deg = base, axis + 90 * (base.width_mm > base.depth_mm)
        lever_in = max(base.width_mm, base.depth_mm) / MM_PER_IN / 2
        self.angle_sigma_deg = 0.0 if isinstance(base, Round) else math.degrees(self.sigma_in / lever_in)


def column(footprints: Sequence[Footprint], name: str) -> Floats:
    """One attribute of them all."""
    return np.array([getattr(footprint, name) for footprint in footprints], float)


def centres_in(footprints: Sequence[Footprint]) -> Floats:
    return column(footprints, "centre_in").reshape(-1, 2)


def as_proposals(footprints: Sequence[Footprint]) -> Proposals:
    """Each as the base that it now stands on."""
    halves_in, angles = column(footprints, "sides_in").reshape(-1, 2) / 2, np.radians(column(footprints, "angle_deg"))
    return Proposals(
        centres_in(footprints), halves_in, angles, np.array([isinstance(f.base, Rect) for f in footprints], bool)
    )


def likenesses(footprints: Sequence[Footprint]) -> Floats:
    """(footprints, footprints), by their looks."""
    looks = column(footprints, "looks").reshape(-1, LENGTH).astype(np.float32)
    return likeness(looks, looks)


def believe(footprints: Sequence[Footprint], features: Mapping[str, Floats], regression: Regression) -> None:
    """Sets each one's `features` and `belief`."""
    for index, (footprint, belief) in enumerate(zip(footprints, regression.chances(features), strict=True)):
        footprint.features, footprint.belief = {name: each[index] for name, each in features.items()}, float(belief)


def near_pairs(footprints: Sequence[Footprint], gap_in: float) -> tuple[Ints, Ints, Floats]:
    """The lower and the higher index of each pair whose enclosing circles are within `gap_in`, and their distance."""
    centres = centres_in(footprints)
    radii = np.array([np.hypot(*f.sides_in) if isinstance(f.base, Rect) else f.sides_in.max() for f in footprints]) / 2
    order = np.argsort(lefts := centres[:, 0] - radii)
    counts = np.searchsorted(lefts[order], (lefts + 2 * radii + gap_in)[order], "right") - np.arange(len(order)) - 1
    starts = np.repeat(np.arange(len(order)), counts)  # a sweep along x, so that a crowded table is not quadratic
    ends = starts + 1 + np.arange(len(starts)) - np.repeat(counts.cumsum() - counts, counts)
    first, second = np.sort([order[starts], order[ends]], axis=0)
    apart = np.hypot(*(centres[first] - centres[second]).T)
    near = np.flatnonzero(apart <= radii[first] + radii[second] + gap_in)
    near = near[np.argsort(first[near])]
    return first[near], second[near], apart[near]


def groups(count: int, first: Ints, second: Ints) -> list[list[int]]:
    """The sets of indices that the pairs join, each in order."""
    return sorted(linked_groups(range(count), zip(first.tolist(), second.tolist(), strict=True)))
