"""Searches among all the straight lines that join two bases, for rules that limit a length along the line."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, pairwise, product
from typing import NamedTuple

from ...geometry import (
    SLACK_IN,
    Point,
    Region,
    Segment,
    Span,
    bearing_deg,
    between,
    critical_lines,
    disc,
    gap,
    heading,
    turn_deg,
    within,
)
from ...geometry.lines import chords, outline_crossings
from ...geometry.points import passing
from ...geometry.regions import AnyRegion, convex_hull

GRAZE_IN = 2 * SLACK_IN
_FINEST_DEG = 0.005
_ANGLE_DECIMALS = 9
_ROUND_IN = 0.02


class Line(NamedTuple):
    """An endless line. `direction` is a unit vector."""

    origin: Point
    direction: Point

    def at(self, along_in: float) -> Point:
        return self.origin[0] + self.direction[0] * along_in, self.origin[1] + self.direction[1] * along_in

    def chord(self, convex: Region) -> Span | None:
        found = chords(convex, self.origin, self.direction, SLACK_IN)
        return (found[0][0], found[-1][1]) if found else None

    def meets(self, region: Region, start_in: float, end_in: float) -> bool:
        """Between those two places on the line. Grazing is meeting."""
        found = chords(region, self.origin, self.direction, GRAZE_IN)
        return any(leaves > start_in + SLACK_IN and enters < end_in - SLACK_IN for enters, leaves in found)


class Measured(NamedTuple):
    """What a rule makes of a line: the length that it limits, and the part of the line to show."""

    length_in: float
    segment: Segment


NO_LINE = Measured(math.inf, ((0, 0), (0, 0)))


def line_within(
    limit_in: float,
    ends: tuple[Region, Region],
    measure: Callable[[Line], Measured],
    guides: Sequence[Region],
    seeds: Iterable[Segment],
) -> Segment | None:
    """A line across two convex ends that measures within the limit.

    Of the lines at one angle, the best must rest on an end or on a guide. `seeds` give the angles at which lines
    become possible or cease to be. The run between two of those is halved for as long as it may dip to the limit.
    """
    shortest = gap(*ends)
    axis_deg = bearing_deg(*(shortest.line if shortest.length_in else (end.centre for end in ends)))

    def best(off_axis_deg: float) -> Measured:
        dx, dy = heading(axis_deg + off_axis_deg)
        rights, lefts = zip(*(end.extent((-dy, dx)) for end in ends), strict=True)
        right, left = max(rights), min(lefts)
        if not within(right, left):
            return NO_LINE
        offsets = [offset for guide in guides for offset in guide.extent((-dy, dx)) if right < offset < left]
        return min(measure(Line((-dy * offset, dx * offset), (dx, dy))) for offset in {right, left, *offsets})

    angles_deg = {0.0, *(round(turn_deg(axis_deg, bearing_deg(*seed)), _ANGLE_DECIMALS) for seed in seeds)}
    tried = [(angle_deg, best(angle_deg)) for angle_deg in sorted(angles_deg) if abs(angle_deg) <= 90]
    if within((found := min(found for _, found in tried)).length_in, limit_in):
        return found.segment
    runs = list(pairwise(tried))
    for first, last in runs:
        middle_deg = (first[0] + last[0]) / 2
        found = best(middle_deg)
        if within(found.length_in, limit_in):
            return found.segment
        lengths_in = [each.length_in for each in (first[1], found, last[1]) if each is not NO_LINE]
        may_dip = found is not NO_LINE and 2 * min(lengths_in) - max(lengths_in) <= limit_in
        if may_dip and last[0] - first[0] > _FINEST_DEG:
            runs += [(first, (middle_deg, found)), ((middle_deg, found), last)]
    return None


def extreme_lines(a: Region, b: Region, obstacles: Sequence[Region] = ()) -> Iterator[Segment]:
    """The lines that can be turned no further. The kernel turns only counter-clockwise, so it also gets a mirror."""

    def mirrored(region: Region) -> Region:
        return Region([(-x, y) for x, y in region.points], region.radius_in)

    yield from critical_lines(a, b, obstacles)
    for (x0, y0), (x1, y1) in critical_lines(mirrored(a), mirrored(b), map(mirrored, obstacles)):
        yield (-x0, y0), (-x1, y1)


def corridor(regions: Iterable[Region]) -> Region:
    """A convex polygon that holds every line between the regions, and little else."""
    rims = (region.grown(_ROUND_IN).outline(_ROUND_IN) if region.radius_in else region.points for region in regions)
    return Region(convex_hull(chain.from_iterable(rims)))


def in_line(a: Region, b: Region, obstacles: Iterable[AnyRegion]) -> list[AnyRegion]:
    """A closer sieve than `between`: it also drops those that lie wholly to one side of both ends."""
    across = heading(bearing_deg(a.centre, b.centre) + 90)
    edges = (*a.extent(across), *b.extent(across))
    extents = ((obstacle, obstacle.extent(across)) for obstacle in between(a, b, obstacles))
    return [obstacle for obstacle, (right, left) in extents if within(right, max(edges)) and within(min(edges), left)]


def corners_in(area: Region, region: Region) -> list[Region]:
    """The corners of a region on which a line inside the area could rest. A disc is its own one corner."""
    if region.radius_in:
        return [region]
    return [disc(point) for point in region.points if area.encloses(point)]


def rim_between_shadows(viewer: Region, base: Region, obstacles: Sequence[Region]) -> Iterator[Point]:
    """A point from each stretch of the base's outline that the edges of the obstacles' shadows mark off."""
    area = corridor([viewer, base])
    rests = [(viewer, [disc(point, viewer.radius_in) for point in viewer.points])]
    rests += [(obstacle, corners_in(area, obstacle)) for obstacle in obstacles]
    pairs = [*combinations(rests, 2), *((rest, rest) for rest in rests if not rest[0].is_convex)]
    cuts = [point for obstacle in obstacles for point in outline_crossings(base, obstacle)]
    for (first, firsts), (second, seconds) in pairs:
        for line in (line for a, b in product(firsts, seconds) for line in _tangents(a, b)):
            if _grazes(line, first) and _grazes(line, second) and (chord := line.chord(base)) and line.chord(viewer):
                cuts += map(line.at, chord)
    bearings_deg = sorted(bearing_deg(base.centre, cut) for cut in cuts)
    for before_deg, after_deg in pairwise(bearings_deg + [first_deg + 360 for first_deg in bearings_deg[:1]]):
        spoke = Line(base.centre, heading((before_deg + after_deg) / 2))
        if chord := spoke.chord(base):
            yield spoke.at(chord[1])


def _tangents(a: Region, b: Region) -> Iterator[Line]:
    """The lines that touch two discs, or pass through two points."""
    (x0, y0), (x1, y1) = a.centre, b.centre
    for left_a, left_b in product({a.radius_in, -a.radius_in}, {b.radius_in, -b.radius_in}):
        if direction := passing(x1 - x0, y1 - y0, left_a - left_b):
            yield Line((x0 - direction[1] * left_a, y0 + direction[0] * left_a), direction)


def _grazes(line: Line, region: Region) -> bool:
    """Whether a line through one of the region's corners may be staying outside it there."""
    (x, y), (dx, dy) = line
    return not region.is_convex or any(abs(edge - (y * dx - x * dy)) < SLACK_IN for edge in region.extent((-dy, dx)))
