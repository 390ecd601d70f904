"""The search for the best line from a point to any part of a hull."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from ...geometry import Frame, Point, Region, along, bearing_deg, flanks, pairs_within, spans
from ...geometry.lines import outline_crossings, tangent_points

_HAIR_DEG = 1e-3
_FINE_STEP_IN = 0.1
_HALVINGS = 8

AnyLine = TypeVar("AnyLine")


class Fan(Generic[AnyLine]):
    """Tries lines by their bearing from the hull's centre, and keeps the one with the least faults.

    What blocks a line changes only where it passes a corner or grazes a curve, so one line between each two such
    bearings finds every window, however narrow.
    """

    def __init__(
        self,
        start: Point,
        hull: Sequence[Region],
        line_to: Callable[[Point], AnyLine],
        faults: Callable[[AnyLine], tuple[float, ...]],
    ) -> None:
        self._start, self._hull, self._line_to, self._faults = start, hull, line_to, faults
        self._frame = Frame(start, bearing_deg(start, hull[0].centre))
        self._far_in = math.dist(start, hull[0].centre) + max(part.reach_in for part in hull)
        self._is_inside = any(part.holds(start) for part in hull)
        self._corners_deg: list[float] = []
        self._best_deg, self.best = 0.0, line_to(start if self._is_inside else self._meeting(0) or start)
        self._least = faults(self.best)

    @property
    def is_settled(self) -> bool:
        return self._is_inside or not any(self._least)

    def sweep(self, pieces: Sequence[Region], solids: Sequence[Region], *, finely: bool) -> None:
        """Tries the middle of each window between the pieces' corners and the convex solids' sides, widest first."""
        outline_deg = [self._frame.bearing_deg(point) for part in self._hull for point in flanks(part, self._start)]
        right_deg, left_deg = min(outline_deg), max(outline_deg)
        points = [point for part in self._hull if len(part.points) == 4 for point in part.points]
        points += [point for piece in pieces for point in piece.points]
        for solid in solids:
            sides = flanks(Region(solid.points), self._start) if len(solid.points) > 1 else solid.points
            points += [point for side in sides for point in tangent_points(side, solid.radius_in, self._start)]
        for part, landmark in pairs_within(0, self._hull, [*pieces, *solids]):
            points += outline_crossings(part, landmark)
        bearings_deg = {right_deg, left_deg, *map(self._frame.bearing_deg, points)}
        if finely:
            steps = math.ceil(math.radians(left_deg - right_deg) * self._far_in / _FINE_STEP_IN)
            self._try(right_deg + (left_deg - right_deg) * step / steps for step in range(1, steps))
        self._corners_deg = sorted(each for each in bearings_deg if right_deg <= each <= left_deg)
        windows = sorted(pairwise(self._corners_deg), key=lambda window: window[0] - window[1])
        self._try((right + left) / 2 for right, left in windows)

    def seek_least(self, *, exactly: bool) -> None:
        """A depth is least at a window's side, or somewhere along the curve between: tries both."""
        self._try(corner + side for corner in self._corners_deg for side in (-_HAIR_DEG, _HAIR_DEG))
        if exactly:
            step_deg = max(left - right for right, left in pairwise(self._corners_deg))
            for _ in range(_HALVINGS):
                step_deg /= 2
                self._try((self._best_deg - step_deg, self._best_deg + step_deg))

    def _try(self, bearings_deg: Iterable[float]) -> None:
        for bearing in bearings_deg:
            if self.is_settled:
                return
            if (end := self._meeting(bearing)) and (faults := self._faults(line := self._line_to(end))) < self._least:
                self._best_deg, self.best, self._least = bearing, line, faults

    def _meeting(self, bearing: float) -> Point | None:
        """Where the line on that bearing first meets the hull."""
        far = Frame(self._start, self._frame.facing_deg + bearing).point(self._far_in, 0)
        entries_in = [span[0] for part in self._hull for span in spans(part, self._start, far)]
        return along(self._start, far, min(entries_in) / self._far_in) if entries_in else None
