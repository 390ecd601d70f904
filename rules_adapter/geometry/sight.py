"""Whether any straight line joins two regions past obstacles, however thin the slit.

If a clear line exists, it can be turned counter-clockwise until something stops it on its left and, nearer the
viewer, something else on its right. So only lines that rest on two such stops need trying. An obstacle's stops are
brought in only once it has blocked a line, which leaves most of a crowded table out of the search.
"""

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Generic, NamedTuple, TypeAlias

from .gaps import gap, least_gap_in, overlaps, within
from .lines import chords, crosses, flanks, outline_crossings
from .points import SLACK_IN, Point, Segment, off_segment_in, passing
from .regions import AnyRegion, Region

_CLEARANCE_IN = 1e-5  # a line tried passes this far from the obstacle it rests on
_GRAZE_IN = _CLEARANCE_IN / 4
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sight(Generic[AnyRegion]):
    """A `line` that sees; or none, and `blockers` that between them stop every line."""

    line: Segment | None
    blockers: tuple[AnyRegion, ...] = ()

    def __bool__(self) -> bool:
        return self.line is not None


_Sides: TypeAlias = tuple[float, float, float, float]
_Stop: TypeAlias = tuple[float, float, float, _Sides | None]
"""A corner's x and y, how far short of it a line rests, and its two sides, which must lead away from the line."""


class _Line(NamedTuple):
    """The part of a line that is past the viewer and short of the target."""

    origin: Point
    direction: Point
    start_in: float
    end_in: float

    def segment(self) -> Segment:
        (x, y), (dx, dy) = self.origin, self.direction
        return (x + dx * self.start_in, y + dy * self.start_in), (x + dx * self.end_in, y + dy * self.end_in)

    def blocker(self, obstacles: Iterable[AnyRegion]) -> AnyRegion | None:
        origin, direction, start_in, end_in = self
        dx, dy = direction
        level = origin[1] * dx - origin[0] * dy
        for obstacle in obstacles:
            x, y = obstacle.centre
            if abs(y * dx - x * dy - level) > obstacle.reach_in + _GRAZE_IN:
                continue
            for enters, leaves in chords(obstacle, origin, direction, _GRAZE_IN):
                if leaves > start_in + SLACK_IN and enters < end_in - SLACK_IN:
                    return obstacle
        return None


class _Search:
    """The lines from a viewer to a target that rest on two stops."""

    def __init__(self, viewer: Region, target: Region) -> None:
        self.viewer, self.target = viewer, target
        (x0, y0), (x1, y1) = viewer.centre, target.centre
        apart = math.dist(viewer.centre, target.centre)
        self.direction = ((x1 - x0) / apart, (y1 - y0) / apart) if apart else (1.0, 0.0)
        reach_in = viewer.reach_in + target.reach_in
        # No line turns further from `direction` than the angle with this sine. Close up, any way is possible.
        self.spread = reach_in / apart + 1e-4 if reach_in < apart else math.inf
        self.lefts: list[_Stop] = []
        self.rights: list[_Stop] = []

    def through(self, origin: Point, direction: Point) -> _Line | None:
        if not (far := chords(self.target, origin, direction, _ROUNDING)):
            return None
        if not (near := chords(self.viewer, origin, direction, _ROUNDING)) or far[-1][1] < near[0][0]:
            return None
        return _Line(origin, direction, near[-1][1], far[0][0])

    def between_ends(self) -> Iterator[_Line]:
        for end in (self.viewer, self.target):
            yield from self._bring_in(_corners(end, -end.radius_in, -1))

    def past(self, obstacle: Region) -> Iterator[_Line]:
        """The lines that rest on this obstacle, and on anything brought in so far."""
        viewer, target = self.viewer, self.target
        width_in = max(viewer.reach_in, target.reach_in) + obstacle.radius_in + 2 * _CLEARANCE_IN
        near = {point for point in obstacle.points if off_segment_in(point, viewer.centre, target.centre) <= width_in}
        stops = _corners(obstacle, obstacle.radius_in + _CLEARANCE_IN, 1, near) if near else []
        for end in (viewer, target):
            if least_gap_in(end, obstacle) <= 0:
                stops += [(x, y, _CLEARANCE_IN, None) for x, y in outline_crossings(end, obstacle)]
        return self._bring_in(stops)

    def _bring_in(self, stops: list[_Stop]) -> Iterator[_Line]:
        (dx, dy), spread = self.direction, self.spread
        lefts, rights = [], []
        for stop in stops:
            ax, ay, bx, by = stop[3] or (0, 0, 0, 0)
            first, second = ay * dx - ax * dy, by * dx - bx * dy
            if first >= -spread and second >= -spread:
                lefts.append(stop)
            if first <= spread and second <= spread:
                rights.append(stop)
        if not self.viewer.reach_in:  # every line from a bare point rests on it
            rights = [stop for stop in rights if stop[:3] == (*self.viewer.centre, 0)]
        pairs = [*product(self.rights, lefts), *product(rights, self.lefts + lefts)]
        self.lefts += lefts
        self.rights += rights
        return self._resting_on(pairs)

    def _resting_on(self, pairs: list[tuple[_Stop, _Stop]]) -> Iterator[_Line]:
        (axis_x, axis_y), spread = self.direction, self.spread
        for (x0, y0, right_in, right_sides), (x1, y1, left_in, left_sides) in pairs:
            if not (direction := passing(x1 - x0, y1 - y0, left_in + right_in)):
                continue
            dx, dy = direction
            if (
                -spread <= dy * axis_x - dx * axis_y <= spread
                and (left_sides is None or _lead_left(left_sides, dx, dy))
                and (right_sides is None or _lead_left(right_sides, -dx, -dy))
                and (line := self.through((x0 - dy * right_in, y0 + dx * right_in), direction))
            ):
                yield line


def _lead_left(sides: _Sides, dx: float, dy: float) -> bool:
    ax, ay, bx, by = sides
    return ay * dx - ax * dy >= -_ROUNDING and by * dx - bx * dy >= -_ROUNDING


def _corners(region: Region, offset_in: float, sign: int, among: Container[Point] | None = None) -> list[_Stop]:
    """A line must stay off an obstacle (`sign` 1) but on an end (-1), so an end's stops face the other way."""
    points = region.points
    if len(points) == 1 or not (corners := [at for number, at in enumerate(points) if at != points[number - 1]]):
        return [(*points[0], offset_in, None)]
    stops: list[_Stop] = []
    for number, here in enumerate(corners):
        if among is None or here in among:
            before, after = corners[number - 1], corners[(number + 1) % len(corners)]
            (x, y), back, on = here, sign / math.dist(here, before), sign / math.dist(here, after)
            sides = (before[0] - x) * back, (before[1] - y) * back, (after[0] - x) * on, (after[1] - y) * on
            stops.append((x, y, offset_in, sides))
    return stops


def between(viewer: Region, target: Region, obstacles: Iterable[AnyRegion]) -> list[AnyRegion]:
    """A quick sieve: the obstacles that may be in the way, and a few more. The two ends are left out."""
    (x0, y0), (x1, y1) = viewer.centre, target.centre
    apart = math.dist(viewer.centre, target.centre)
    dx, dy = ((x1 - x0) / apart, (y1 - y0) / apart) if apart else (1.0, 0.0)
    width_in = max(viewer.reach_in, target.reach_in) + _CLEARANCE_IN
    kept = []
    for obstacle in obstacles:
        x, y = obstacle.centre
        reach_in = obstacle.reach_in + width_in
        if (
            -reach_in <= (y - y0) * dx - (x - x0) * dy <= reach_in
            and -reach_in <= (x - x0) * dx + (y - y0) * dy <= apart + reach_in
            and obstacle is not viewer
            and obstacle is not target
        ):
            kept.append(obstacle)
    return kept


def sight(viewer: Region, target: Region, obstacles: Iterable[AnyRegion]) -> Sight[AnyRegion]:
    """Is there a clear line from any point of the viewer to any point of the target? Both must be convex.

    A line that grazes an obstacle is blocked, so nothing shows between two that touch. Ends that touch always see.
    """
    if least_gap_in(viewer, target) <= SLACK_IN and (touch := gap(viewer, target)).length_in <= SLACK_IN:
        return Sight(touch.line)
    search = _Search(viewer, target)
    waiting = between(viewer, target, obstacles)
    blockers: list[AnyRegion] = []
    middle = search.through(viewer.centre, search.direction)
    batches = [iter([middle] if middle else []), search.between_ends()]
    for batch in batches:
        for line in batch:
            if line.blocker(blockers) is not None:
                continue
            if (blocker := line.blocker(waiting)) is None:
                return Sight(line.segment())
            waiting.remove(blocker)
            blockers.append(blocker)
            batches.append(search.past(blocker))
    return Sight(None, tuple(blockers))


def screens(obstacle: Region, eye: Point, region: Region) -> bool:
    """Whether the obstacle meets some line from the eye to a point of a disc or a convex polygon."""
    sides = flanks(region, eye)
    if any(crosses(obstacle, eye, flank) for flank in sides) or overlaps(region, obstacle):
        return True
    near = [point for point in obstacle.points if within(off_segment_in(point, eye, region.centre), region.reach_in)]
    return bool(near) and any(map(Region([eye, *sides]).holds, near))


def critical_lines(viewer: Region, target: Region, obstacles: Iterable[Region]) -> Iterator[Segment]:
    """The middle line, then lines that rest on two stops, blocked or not: for rules with a test of their own.

    Whichever of the obstacles count, if some line is clear of them then one of these is.
    """
    search = _Search(viewer, target)
    if middle := search.through(viewer.centre, search.direction):
        yield middle.segment()
    yield from (line.segment() for line in search.between_ends())
    for obstacle in between(viewer, target, obstacles):
        yield from (line.segment() for line in search.past(obstacle))
