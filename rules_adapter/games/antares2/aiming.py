"""The search for the best line from a point to any part of a hull."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Generic, TypeAlias, TypeVar

from ...geometry import Frame, Point, Region, along, bearing_deg, disc, joined, nearest, pairs_within, spans, turn_deg
from ...geometry.lines import outline_crossings

_HAIR_DEG = 1e-3
_FINE_STEP_IN = 0.1
_HALVINGS = 8

AnyLine = TypeVar("AnyLine")
Window: TypeAlias = tuple[float, float]
"""The lines from one bearing to another, in degrees left of the hull's centre."""


class Fan(Generic[AnyLine]):
    """Tries lines to a hull, and keeps the one with the least faults.

    What blocks a line changes only where it passes a corner or grazes a curve, so one line between each two such
    bearings finds every window, however narrow.
    """

    def __init__(
        self,
        start: Point,
        hull: Sequence[Region],
        line_to: Callable[[Point], AnyLine],
        faults: Callable[[AnyLine], tuple[float, ...]],
        first_deg: float,
    ) -> None:
        self._start, self._hull, self._line_to, self._faults = start, hull, line_to, faults
        self._ahead_deg = bearing_deg(start, hull[0].centre)
        self._far_in = math.dist(start, hull[0].centre) + max(part.reach_in for part in hull)
        self._near_in = nearest([disc(start)], hull).length_in
        end = (self._meeting(first_deg) or self._meeting(0)) if self._near_in else None
        self.best_deg, self.best = first_deg, line_to(end or start)
        self._least = faults(self.best)
        self.tried = [self.best]

    @property
    def is_settled(self) -> bool:
        return not self._near_in or not any(self._least)

    def corners_deg(self, pieces: Sequence[Region], solids: Sequence[Region] = ()) -> list[float]:
        """The bearings that pass a piece's corner, graze a convex solid, or meet the hull where one of them does."""
        points = [point for piece in pieces for point in piece.points]
        for part, other in pairs_within(0, self._hull, [*pieces, *solids]):
            points += outline_crossings(part, other)
        return [*map(self._bearing_deg, points), *(side for solid in solids for side in self._filled_by(solid))]

    def windows(self, corners_deg: Iterable[float], solids: Iterable[Region] = ()) -> list[Window]:
        """The hull's breadth, cut at the corners, less what lies behind the solids. The widest come first."""
        sides_deg = [side for part in self._hull for side in self._filled_by(part)]
        right_deg, left_deg = min(sides_deg), max(sides_deg)
        cuts_deg = sorted({*sides_deg, *(each for each in corners_deg if right_deg < each < left_deg)})
        hidden = joined(
            self._filled_by(solid)
            for solid in solids
            if solid.reach_in < math.dist(self._start, solid.centre) < self._near_in - solid.reach_in
        )
        found = [(a, b) for a, b in pairwise(cuts_deg) if not any(first <= a and b <= last for first, last in hidden)]
        return sorted(found, key=lambda window: window[0] - window[1])

    def sift(self, windows: Iterable[Window], keeps: Callable[[AnyLine], bool]) -> list[Window]:
        """Tries the middle of each window, and keeps the windows whose middle line passes a test."""
        return [(a, b) for a, b in windows if any(map(keeps, self._try([(a + b) / 2])))]

    def try_middles(self, windows: Iterable[Window], *, finely: bool) -> None:
        """One line through each window, or one to every tenth of an inch of the hull."""
        for right_deg, left_deg in windows:
            steps = math.ceil(math.radians(left_deg - right_deg) * self._far_in / _FINE_STEP_IN) if finely else 1
            self._try(right_deg + (left_deg - right_deg) * (step + 0.5) / steps for step in range(steps))

    def try_for_least_depth(self, windows: Sequence[Window]) -> None:
        """A depth is least at a window's side, or else somewhere along the curve between its sides."""
        self._try(side for right, left in windows for side in (right + _HAIR_DEG, left - _HAIR_DEG))
        step_deg = max((left - right for right, left in windows if right <= self.best_deg <= left), default=0)
        for _ in range(_HALVINGS if step_deg else 0):
            step_deg /= 2
            self._try((self.best_deg - step_deg, self.best_deg + step_deg))

    def _try(self, bearings_deg: Iterable[float]) -> list[AnyLine]:
        """Returns the lines tried. Once one is faultless, no more are."""
        before = len(self.tried)
        for bearing in bearings_deg:
            if not self.is_settled and (end := self._meeting(bearing)):
                self.tried.append(line := self._line_to(end))
                if (faults := self._faults(line)) < self._least:
                    self.best_deg, self.best, self._least = bearing, line, faults
        return self.tried[before:]

    def _meeting(self, bearing: float) -> Point | None:
        """Where the line on that bearing first meets the hull."""
        far = Frame(self._start, self._ahead_deg + bearing).point(self._far_in, 0)
        entries_in = [span[0] for part in self._hull for span in spans(part, self._start, far)]
        return along(self._start, far, min(entries_in) / self._far_in) if entries_in else None

    def _bearing_deg(self, point: Point) -> float:
        return turn_deg(self._ahead_deg, bearing_deg(self._start, point))

    def _filled_by(self, solid: Region) -> Window:
        middle_deg, sides_deg = self._bearing_deg(solid.centre), list[float]()
        for corner in solid.points:
            corner_deg = middle_deg + turn_deg(middle_deg, self._bearing_deg(corner))
            apart_in = math.dist(self._start, corner)
            half_deg = math.degrees(math.asin(solid.radius_in / apart_in)) if apart_in > solid.radius_in else 90
            sides_deg += corner_deg - half_deg, corner_deg + half_deg
        return min(sides_deg), max(sides_deg)
