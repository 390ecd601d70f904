"""How far apart regions are, edge to edge."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Generic, TypeAlias

from .points import SLACK_IN, Point, Segment, along, leftness, nearest_share, off_segment_in
from .regions import AnyRegion, OtherRegion, Region

_ORIGIN = (0.0, 0.0)
_NOTHING_IN = 1e-10
_Corner: TypeAlias = tuple[Point, Point, Point]
"""A corner of the difference of two polygons, then the corner of each that it comes from."""


@dataclass(frozen=True)
class Gap(Generic[AnyRegion, OtherRegion]):
    """The shortest `line` from `first` to `second`. Where they touch or overlap it has no length."""

    length_in: float
    line: Segment
    first: AnyRegion
    second: OtherRegion


def within(length_in: float, limit_in: float) -> bool:
    """A length exactly on the limit is within it."""
    return length_in <= limit_in + SLACK_IN


def gap_in(a: Region, b: Region) -> float:
    """Edge to edge. Regions that touch or overlap give 0."""
    return max(0.0, math.dist(*_closest(a, b)) - a.radius_in - b.radius_in)


def gap(a: AnyRegion, b: OtherRegion) -> Gap[AnyRegion, OtherRegion]:
    start, end = _closest(a, b)
    apart, radii = math.dist(start, end), a.radius_in + b.radius_in
    if apart <= radii:
        meeting = along(start, end, a.radius_in / radii) if radii else start
        return Gap(0.0, (meeting, meeting), a, b)
    return Gap(apart - radii, (along(start, end, a.radius_in / apart), along(end, start, b.radius_in / apart)), a, b)


def least_gap_in(a: Region, b: Region) -> float:
    """A quick figure that the gap is never below."""
    return math.dist(a.centre, b.centre) - a.reach_in - b.reach_in


def nearest(firsts: Iterable[AnyRegion], seconds: Iterable[OtherRegion]) -> Gap[AnyRegion, OtherRegion]:
    """The smallest gap between two groups, neither of them empty."""
    pairs = list(product(firsts, seconds))
    bounds = [math.dist(a.centre, b.centre) - a.reach_in - b.reach_in for a, b in pairs]
    order = sorted(range(len(pairs)), key=bounds.__getitem__)
    best = gap(*pairs[order[0]])
    for number in order[1:]:
        if bounds[number] >= best.length_in or not best.length_in:
            break
        if (other := gap(*pairs[number])).length_in < best.length_in:
            best = other
    return best


def by_gap(regions: Iterable[AnyRegion], others: Sequence[Region], furthest_first: bool = False) -> list[AnyRegion]:
    """In order of their gaps to a group. Ties keep the order given."""
    return sorted(regions, key=lambda each: round(nearest([each], others).length_in / SLACK_IN), reverse=furthest_first)


def pairs_within(
    limit_in: float, firsts: Sequence[AnyRegion], seconds: Sequence[AnyRegion] | None = None
) -> Iterator[tuple[AnyRegion, AnyRegion]]:
    """Each pair, one from either group or two from the only one, whose gap is within the limit."""
    limit_in += SLACK_IN
    for a, b in combinations(firsts, 2) if seconds is None else product(firsts, seconds):
        if math.dist(a.centre, b.centre) - a.reach_in - b.reach_in > limit_in:
            continue
        if math.dist(a.points[0], b.points[0]) - a.radius_in - b.radius_in <= limit_in or gap_in(a, b) <= limit_in:
            yield a, b


def overlaps(a: Region, b: Region, by_in: float = SLACK_IN) -> bool:
    """Whether they share ground, more than `by_in` deep. Touching is not overlapping."""
    if least_gap_in(a, b) > 0:
        return False
    radii = a.radius_in + b.radius_in
    if radii > by_in:
        return math.dist(*_closest(a, b)) < radii - by_in
    if len(a.points) < 3:
        a, b = b, a
    return len(a.points) > 2 and gap_in(a.grown(-by_in), b) < _NOTHING_IN


def room_in(outer: Region, inner: Region) -> float:
    """How far `inner` is inside the outline of a convex `outer`; negative if it sticks out."""
    return min(outer.inside_by_in(point) for point in inner.points) - inner.radius_in


def covers(outer: Region, inner: Region) -> bool:
    """Whether `inner` lies wholly in `outer`; it may touch the outline. A concave `outer` must have no radius."""
    if room_in(outer, inner) < -SLACK_IN:
        return False
    if outer.is_convex or len(inner.points) == 1:
        return True
    if len(inner.points) == 2 and not inner.radius_in:
        inner, outer = inner.grown(2 * SLACK_IN), Region(outer.mitred(4 * SLACK_IN))
    return outer.holds(inner.centroid if inner.is_convex else inner.points[0]) and not any(
        overlaps(inner, Region(edge)) for edge in outer.edges
    )


def _closest(a: Region, b: Region) -> Segment:
    """The nearest points of the two polygons, before they are widened by their radii."""
    if len(a.points) == 1:
        return a.points[0], b.points[0] if len(b.points) == 1 else _closest_to(a.points[0], b)
    if len(b.points) == 1:
        return _closest_to(b.points[0], a), b.points[0]
    if a.is_convex and b.is_convex:
        return _closest_of_convex(a.points, b.points)
    for inner, outer in ((a, b), (b, a)):
        if outer.encloses(inner.points[0]):
            return inner.points[0], inner.points[0]
    if a.is_convex:
        end, start = _closest_to_edges(b, a)
        return start, end
    return _closest_to_edges(a, b)


def _closest_to(point: Point, region: Region) -> Point:
    if region.encloses(point):
        return point
    feet = [along(start, end, nearest_share(point, start, end)) for start, end in region.edges]
    return min(feet, key=lambda foot: math.dist(foot, point))


def _closest_to_edges(concave: Region, other: Region) -> Segment:
    best_in, best = math.inf, (concave.centre, other.centre)
    for off_in, edge in sorted((off_segment_in(other.centre, *edge), edge) for edge in concave.edges):
        if off_in - other.reach_in >= best_in:
            break
        line = _closest(Region(edge), other)
        if (length_in := math.dist(*line)) < best_in:
            best_in, best = length_in, line
    return best


def _closest_of_convex(firsts: Sequence[Point], seconds: Sequence[Point]) -> Segment:
    """The Gilbert-Johnson-Keerthi walk: the point of `firsts - seconds` that is nearest the origin."""

    def corner(p: Point, q: Point) -> _Corner:
        return (p[0] - q[0], p[1] - q[1]), p, q

    one = two = corner(firsts[0], seconds[0])
    share, (x, y) = 0.0, one[0]
    while (apart := math.hypot(x, y)) > _NOTHING_IN / 10:
        ahead, behind = [px * x + py * y for px, py in firsts], [qx * x + qy * y for qx, qy in seconds]
        least, most = min(ahead), max(behind)
        if apart - (least - most) / apart < _NOTHING_IN / 10:
            break
        new = corner(firsts[ahead.index(least)], seconds[behind.index(most)])
        if (shared := _shared_point(one, two, new)) is not None:
            return shared, shared
        steps = [(nearest_share(_ORIGIN, kept[0], new[0]), kept) for kept in (one, two)]
        reached = [along(kept[0], new[0], step) for step, kept in steps]
        better = math.hypot(*reached[1]) < math.hypot(*reached[0])
        if math.hypot(*reached[better]) >= apart:
            break
        (share, one), two, (x, y) = steps[better], new, reached[better]
    return along(one[1], two[1], share), along(one[2], two[2], share)


def _shared_point(one: _Corner, two: _Corner, three: _Corner) -> Point | None:
    """A point of both polygons, if the triangle of these corners holds the origin."""
    a, b, c = (leftness(_ORIGIN, p[0], q[0]) for p, q in ((two, three), (three, one), (one, two)))
    whole = a + b + c
    if abs(whole) < 1e-12 or min(a * whole, b * whole, c * whole) < 0:
        return None
    return (
        (a * one[1][0] + b * two[1][0] + c * three[1][0]) / whole,
        (a * one[1][1] + b * two[1][1] + c * three[1][1]) / whole,
    )
