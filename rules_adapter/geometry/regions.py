"""The one kind of shape that the rules measure, and the ways of making one."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TypeVar

from .points import SLACK_IN, Frame, Point, Segment, along, leftness, off_segment_in

CURVE_IN = 0.001
"""Where a curve must become straight edges, they stray from it by no more than this."""
_SHARPEST_MITRE = 0.1  # a needle-like corner moves only about four times as far as its edges


class Region:
    """Everything within `radius_in` of a point, a segment or a filled polygon.

    So a round base is exactly a disc, and a base slid along a line is exactly a capsule. A polygon may be concave,
    and be given either way round. The circle of `reach_in` about `centre` holds the whole region.
    """

    def __init__(self, points: Sequence[Point], radius_in: float = 0.0, centre: Point | None = None) -> None:
        self.points = tuple(points)
        self.radius_in = radius_in
        if len(self.points) == 1:
            self.centre, self.reach_in = self.points[0], radius_in
            return
        if centre is None:
            xs, ys = zip(*self.points, strict=True)
            centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self.centre = centre
        self.reach_in = max([math.dist(centre, point) for point in self.points]) + radius_in

    def __repr__(self) -> str:
        return f"Region({self.points}, {self.radius_in})"

    @cached_property
    def edges(self) -> tuple[Segment, ...]:
        """The sides of the polygon, before it is widened by the radius. A point has one, of no length."""
        points = self.points
        return ((points[0], points[-1]),) if len(points) < 3 else tuple(pairwise((*points, points[0])))

    @cached_property
    def is_convex(self) -> bool:
        if len(self.points) < 4:
            return True
        ways = [math.atan2(end[1] - start[1], end[0] - start[0]) for start, end in self.edges if start != end]
        turning = sum(abs(math.remainder(after - before, math.tau)) for before, after in pairwise(ways + ways[:1]))
        return turning < math.tau + 1e-7

    @cached_property
    def signed_area(self) -> float:
        """The polygon's own area, positive when it runs counter-clockwise."""
        return sum(leftness(self.centre, start, end) for start, end in self.edges) / 2

    @cached_property
    def centroid(self) -> Point:
        """The polygon's centre of area. Unlike `centre`, it turns with the table."""
        if abs(self.signed_area) < SLACK_IN**2:
            return self.centre
        x, y = self.centre
        weighted = [(leftness(self.centre, a, b) / (6 * self.signed_area), a, b) for a, b in self.edges]
        return (
            sum(weight * (x + a[0] + b[0]) for weight, a, b in weighted),
            sum(weight * (y + a[1] + b[1]) for weight, a, b in weighted),
        )

    def encloses(self, point: Point) -> bool:
        """Whether the point is inside the polygon itself. A point on its outline may go either way."""
        if len(self.points) < 3:
            return False
        x, y = point
        inside = False
        for (x0, y0), (x1, y1) in self.edges:
            if (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0):
                inside = not inside
        return inside

    def inside_by_in(self, point: Point) -> float:
        """How far inside the outline a point is; negative outside."""
        off = min([off_segment_in(point, start, end) for start, end in self.edges])
        return self.radius_in + (off if self.encloses(point) else -off)

    def holds(self, point: Point) -> bool:
        """A point on the outline is held."""
        if math.dist(point, self.centre) > self.reach_in + SLACK_IN:
            return False
        return self.encloses(point) or self.inside_by_in(point) >= -SLACK_IN

    def extent(self, direction: Point) -> tuple[float, float]:
        """The least and greatest coordinate of the region along a unit vector."""
        if len(self.points) == 1:
            middle = self.centre[0] * direction[0] + self.centre[1] * direction[1]
            return middle - self.radius_in, middle + self.radius_in
        values = [x * direction[0] + y * direction[1] for x, y in self.points]
        return min(values) - self.radius_in, max(values) + self.radius_in

    def shifted(self, dx_in: float, dy_in: float) -> "Region":
        centre = self.centre[0] + dx_in, self.centre[1] + dy_in
        return Region([(x + dx_in, y + dy_in) for x, y in self.points], self.radius_in, centre)

    def grown(self, by_in: float) -> "Region":
        """Everything within `by_in` of the region. A negative length, small beside the region, shrinks it."""
        radius_in = self.radius_in + by_in
        if radius_in >= 0 or len(self.points) < 3:
            return Region(self.points, max(radius_in, 0), self.centre)
        return Region(self.mitred(radius_in), 0, self.centre)

    def mitred(self, by_in: float) -> list[Point]:
        """The polygon's corners, one for one, after every side moves outward by `by_in`."""
        outward = math.copysign(1, self.signed_area)
        normals = {
            number: (outward * (end[1] - start[1]) / length, outward * (start[0] - end[0]) / length)
            for number, (start, end) in enumerate(self.edges)
            if (length := math.dist(start, end)) > 0
        }
        if len(normals) < 3:
            return list(self.points)
        sides, passed = list(normals.values()), 0
        corners = []
        for number, (x, y) in enumerate(self.points):
            (ax, ay), (bx, by) = sides[passed - 1], sides[passed % len(sides)]
            step = by_in / max(1 + ax * bx + ay * by, _SHARPEST_MITRE)
            corners.append((x + (ax + bx) * step, y + (ay + by) * step))
            passed += number in normals
        return corners

    def outline(self, tolerance_in: float = CURVE_IN) -> list[Point]:
        """A polygon with its corners on the outline. Not for a concave polygon with a radius: see `areas`."""
        if not self.radius_in:
            return list(self.points)
        rim = _unit_circle(corner_count(self.radius_in, tolerance_in))
        points = [(x + dx * self.radius_in, y + dy * self.radius_in) for x, y in self.points for dx, dy in rim]
        return points if len(self.points) == 1 else convex_hull(points)


AnyRegion = TypeVar("AnyRegion", bound=Region)
OtherRegion = TypeVar("OtherRegion", bound=Region)


def corner_count(radius_in: float, tolerance_in: float) -> int:
    return 4 * max(2, math.ceil(math.pi * math.sqrt(radius_in / (2 * tolerance_in)) / 4))


@lru_cache(maxsize=64)
def _unit_circle(corners: int) -> tuple[Point, ...]:
    return tuple((math.cos(math.tau * n / corners), math.sin(math.tau * n / corners)) for n in range(corners))


def disc(centre: Point, radius_in: float = 0.0) -> Region:
    """With no radius, a bare point."""
    return Region((centre,), radius_in)


def rectangle_corners(frame: Frame, width_in: float, depth_in: float) -> list[Point]:
    """Front-left, rear-left, rear-right, front-right."""
    forward, left, point = depth_in / 2, width_in / 2, frame.point
    return [point(forward, left), point(-forward, left), point(-forward, -left), point(forward, -left)]


def oval_corners(frame: Frame, width_in: float, depth_in: float) -> list[Point]:
    """Points on the ellipse, the ends of both axes among them."""
    rim = _unit_circle(corner_count(max(width_in, depth_in) / 2, CURVE_IN))
    return [frame.point(forward * depth_in / 2, left * width_in / 2) for forward, left in rim]


def rectangle(frame: Frame, width_in: float, depth_in: float) -> Region:
    """About the frame's origin. Its `edges` are the left, rear, right and front, in that order."""
    return Region(rectangle_corners(frame, width_in, depth_in), 0, frame.origin)


def oval(frame: Frame, width_in: float, depth_in: float) -> Region:
    return Region(oval_corners(frame, width_in, depth_in), 0, frame.origin)


def wedge(frame: Frame, from_deg: float, to_deg: float, length_in: float) -> Region:
    """The arc from one bearing counter-clockwise to another. Its straight sides are exact, its rim coarse."""
    steps = max(1, math.ceil((to_deg - from_deg) / 5))
    angles = [math.radians(from_deg + (to_deg - from_deg) * step / steps) for step in range(steps + 1)]
    return Region([frame.origin, *(frame.point(length_in * math.cos(a), length_in * math.sin(a)) for a in angles)])


def convex_hull(points: Iterable[Point]) -> list[Point]:
    """Counter-clockwise."""
    ordered = sorted(set(points))
    if len(ordered) < 3:
        return ordered
    corners: list[Point] = []
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for point in sweep:
            while len(chain) > 1 and leftness(chain[-2], chain[-1], point) <= 1e-12:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return corners


def hull(regions: Iterable[Region], tolerance_in: float = CURVE_IN) -> Region:
    """The convex hull: exact when all have one radius, and otherwise short by at most the tolerance."""
    by_radius: dict[float, list[Point]] = {}
    for region in regions:
        by_radius.setdefault(region.radius_in, []).extend(region.points)
    least = min(by_radius)
    parts = [Region(convex_hull(points), radius - least) for radius, points in by_radius.items()]
    return Region(convex_hull(point for part in parts for point in part.outline(tolerance_in)), least)


def swept(region: Region, path: Sequence[Point]) -> list[Region]:
    """The ground that a convex region covers, leg by leg, as its centre follows a path and it does not turn."""
    x, y = region.centre
    stops = [region.shifted(px - x, py - y) for px, py in path]
    return [hull(leg) for leg in pairwise(stops)] or stops


def clipped(region: Region, start: Point, end: Point) -> Region | None:
    """The part of a convex region on or left of the line through two points, if there is any."""
    length = math.dist(start, end)
    if min(leftness(start, end, point) for point in region.points) >= (region.radius_in - SLACK_IN) * length:
        return region
    corners = region.outline()
    kept = []
    for here, following in pairwise([*corners, corners[0]]):
        side, next_side = leftness(start, end, here) / length, leftness(start, end, following) / length
        if side >= -SLACK_IN:
            kept.append(here)
        if min(side, next_side) < -SLACK_IN and max(side, next_side) > SLACK_IN:
            kept.append(along(here, following, side / (side - next_side)))
    return Region(convex_hull(kept)) if kept else None
