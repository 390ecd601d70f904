"""A base in the making: the record that each step of a scan improves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from ..core.arrays import Floats, Ints, Mask
from ..core.bases import Base, Oval, Rect, Round, outline_in
from ..core.groups import linked_groups
from ..core.lengths import MM_PER_IN
from ..core.table import Doubt
from .sightings import Sighting

SIGMA_BY_SCORE = ((0.1, 0.3, 0.6, 0.8, 0.9, 0.95), (0.2, 0.14, 0.08, 0.04, 0.025, 0.014))
"""The network's error on a 28 mm base, in inches along each axis, measured on rendered tables."""
DRAWN_SIZE = {"round": 0.98, "rect": 0.965}
"""Sixteen points cut a curve's corners, and a rectangle's more."""

_EACH_DEGREE = np.column_stack([np.cos(np.radians(np.arange(180))), np.sin(np.radians(np.arange(180)))])


@dataclass(eq=False)
class Footprint:
    seen: Sighting
    centre_in: Floats
    sigma_in: float
    """The centre's standard deviation along each axis, calibration aside."""
    as_round: Oval
    as_rect: Rect
    """The measured size, if it is of either shape. The depth is the longer side."""
    long_axis_deg: float
    rect_axis_deg: float
    """Along the longer side of `as_rect`."""
    base: Base
    belief: float
    """That this is a model at all, from 0 to 1."""
    angle_deg: float = 0.0
    """Along the base's depth, either way."""
    angle_sigma_deg: float = 0.0
    misfit: float = 0.0
    """How badly the outline fits `base`, as minus a log-likelihood."""
    paint: Floats = field(default_factory=lambda: np.zeros(6))
    """The Lab colours of the figure and of its base."""
    detail: float = 0.0
    """How much the colour varies over the figure. A token or a bare tray is plain."""
    block: int | None = None
    doubts: set[Doubt] = field(default_factory=set)

    @classmethod
    def of(cls, seen: Sighting) -> "Footprint":
        moments = cv2.moments((seen.rim - seen.centre).astype(np.float32) * 100)
        xx, xy, yy = (moments[key] / max(moments["m00"], 1e-9) / 100**2 for key in ("mu20", "mu11", "mu02"))
        half_gap = math.hypot((xx - yy) / 2, xy)
        spreads_mm = np.sqrt(np.maximum([(xx + yy) / 2 - half_gap, (xx + yy) / 2 + half_gap], 0.002)) * MM_PER_IN
        short, long = (4 * spreads_mm / DRAWN_SIZE["round"]).tolist()
        as_round = Oval.model_construct(width_mm=short, depth_mm=long)
        short, long = (math.sqrt(12) * spreads_mm / DRAWN_SIZE["rect"]).tolist()
        as_rect = Rect.model_construct(width_mm=short, depth_mm=long)
        sigma = float(np.interp(seen.score, *SIGMA_BY_SCORE)) * math.sqrt(max(long, 25) / 28)
        long_axis = math.degrees(math.atan2(2 * xy, xx - yy) / 2)
        rect_axis = _rect_axis_deg(seen.rim - seen.centre, long / short)
        sigma *= 2 if seen.weight < 0.5 else 1
        return cls(seen, seen.centre, sigma, as_round, as_rect, long_axis, rect_axis, as_round, seen.score)

    @property
    def is_hull(self) -> bool:
        return bool(self.seen.kind_scores.argmax() == 2)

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
        axis = self.rect_axis_deg if isinstance(base, Rect) else self.long_axis_deg
        self.base, self.angle_deg = base, axis + 90 * (base.width_mm > base.depth_mm)
        lever_in = max(base.width_mm, base.depth_mm) / MM_PER_IN / 2
        self.angle_sigma_deg = 0.0 if isinstance(base, Round) else math.degrees(self.sigma_in / lever_in)

    def outline(self, points: int = 20) -> Floats:
        return outline_in(self.base, self.centre_in[0], self.centre_in[1], self.angle_deg, points)


def _rect_axis_deg(rim: Floats, proportion: float) -> float:
    """The turn at which the rim's points lie most evenly on a rectangle of that proportion."""
    along = abs(_EACH_DEGREE @ rim.T)
    reach = np.log(np.maximum(along / proportion, np.roll(along, 90, axis=0)) + 1e-9, dtype=np.float32)
    return float(reach.var(axis=1).argmin())


def centres_in(footprints: Sequence[Footprint]) -> Floats:
    return np.array([footprint.centre_in for footprint in footprints]).reshape(-1, 2)


def near_pairs(footprints: Sequence[Footprint], gap_in: float) -> tuple[Ints, Ints, Floats]:
    """Both indices of each pair, once, whose enclosing circles are within `gap_in`, and their centres' distance."""
    centres = centres_in(footprints)
    radii = np.array([np.hypot(*f.sides_in) if isinstance(f.base, Rect) else f.sides_in.max() for f in footprints]) / 2
    order = np.argsort(centres[:, 0] - radii)
    ends = np.searchsorted((centres[:, 0] - radii)[order], (centres[:, 0] + radii + gap_in)[order], side="right")
    counts = ends - np.arange(len(order)) - 1
    starts = np.repeat(np.arange(len(order)), counts)
    first, second = (
        order[starts],
        order[starts + 1 + np.arange(len(starts)) - np.repeat(counts.cumsum() - counts, counts)],
    )
    apart = np.hypot(*(centres[first] - centres[second]).T)
    near = apart <= radii[first] + radii[second] + gap_in
    return first[near], second[near], apart[near]


def groups(count: int, first: Ints, second: Ints, linked: Mask) -> list[list[int]]:
    """The sets of indices that the linked pairs join, each in order."""
    return sorted(linked_groups(range(count), zip(first[linked].tolist(), second[linked].tolist(), strict=True)))
