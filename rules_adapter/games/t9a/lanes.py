"""How far a rectangle can go straight, or turn, before it meets a polygon. Exact, and quick enough to search with."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...geometry import Frame, Point, Region
from .footprints import Footprint, Side
from .limits import EQUAL_IN


class Lane(NamedTuple):
    """A rectangle, by the middle of its leading edge. Its outermost thousandth of an inch may touch things."""

    front: Frame
    half_in: float
    depth_in: float

    @classmethod
    def of(cls, boundary: Footprint, leading: Side = "front") -> "Lane":
        length_in = boundary.length_in(leading)
        return cls(boundary.facing_out(leading), length_in / 2, boundary.width_in + boundary.depth_in - length_in)

    def ahead(self, run_in: float) -> "Lane":
        return Lane(Frame(self.front.point(run_in, 0), self.front.facing_deg), self.half_in, self.depth_in)

    def turned(self, about: Point, turn_deg: float) -> "Lane":
        forward, left = self.front.local(about)
        facing_deg = self.front.facing_deg + turn_deg
        return Lane(Frame(Frame(about, facing_deg).point(-forward, -left), facing_deg), self.half_in, self.depth_in)

    def corners(self) -> list[Point]:
        half_in, rear_in, point = self.half_in - EQUAL_IN, EQUAL_IN - self.depth_in, self.front.point
        return [
            point(-EQUAL_IN, half_in),
            point(rear_in, half_in),
            point(rear_in, -half_in),
            point(-EQUAL_IN, -half_in),
        ]

    def run_to(self, polygon: Region) -> float:
        """How far it goes before it runs into the polygon. Sliding past is not running into."""
        return max(self._nearest(polygon, self.half_in - EQUAL_IN, EQUAL_IN)[0], 0)

    def touch(self, polygon: Region) -> Point:
        """How far it goes before it touches the polygon, if only at a corner; and how far left on its front."""
        run_in, left_in = self._nearest(polygon, self.half_in + EQUAL_IN, -EQUAL_IN)
        return max(run_in, 0), left_in

    def overlaps(self, polygon: Region) -> bool:
        centre = self.front.point(-self.depth_in / 2, 0)
        if math.dist(centre, polygon.centre) > polygon.reach_in + math.hypot(self.half_in, self.depth_in / 2):
            return False
        nearest_in, _ = self._nearest(polygon, self.half_in - EQUAL_IN, EQUAL_IN - self.depth_in)
        return nearest_in < -EQUAL_IN or polygon.encloses(centre)

    def free_turn_deg(self, about: Point, way: float, polygons: Sequence[Region]) -> float:
        """How far it can turn about a point, to the left if `way` is positive, from a place where it is clear."""
        corners = self.corners()
        reach_in = max(math.dist(about, corner) for corner in corners)
        least = math.pi
        for polygon in polygons:
            if math.dist(about, polygon.centre) <= reach_in + polygon.reach_in:
                own, others = ([complex(x - about[0], y - about[1]) for x, y in ps] for ps in (corners, polygon.points))
                least = min([least, *_meetings(own, others, way), *_meetings(others, own, -way)])
        return math.degrees(least)

    def _nearest(self, polygon: Region, half_in: float, from_in: float) -> Point:
        """The rearmost point, forward and left, of the edges that lie in the lane and reach beyond `from_in`."""
        best, local = (math.inf, 0.0), self.front.local
        if abs(local(polygon.centre)[1]) > half_in + polygon.reach_in:
            return best
        last = local(polygon.points[-1])
        for point in map(local, polygon.points):
            (far_a, left_a), (far_b, left_b) = (last, point) if last[1] <= point[1] else (point, last)
            last = point
            if left_a <= half_in and left_b >= -half_in:
                slope = (far_b - far_a) / (left_b - left_a) if left_b > left_a else 0
                low, high = max(left_a, -half_in), min(left_b, half_in)
                ends = (far_a + (low - left_a) * slope, low), (far_b + (high - left_b) * slope, high)
                if max(ends)[0] > from_in:
                    best = min(best, *ends)
        return best


def _meetings(corners: list[complex], outline: list[complex], way: float) -> Iterator[float]:
    """Each turn about the origin, in radians, that brings one of the corners onto the outline."""
    for start, end in zip(outline, outline[1:] + outline[:1], strict=True):
        if not (length := abs(end - start)):
            continue
        direction = (end - start) / length
        lying = start / direction  # turned so that the edge lies along the real axis
        for corner in corners:
            if (squared := abs(corner) ** 2 - lying.imag**2) < 0 or not corner:
                continue
            for at in (math.sqrt(squared), -math.sqrt(squared)):
                if lying.real <= at <= lying.real + length:
                    turn = complex(at, lying.imag) * direction / corner
                    yield math.copysign(1, way) * math.atan2(turn.imag, turn.real) % math.tau
