"""Points, angles and frames."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]
Segment: TypeAlias = tuple[Point, Point]

SLACK_IN = 1e-6
"""Lengths this close are equal, so that rounding never decides a limit."""


def heading(angle_deg: float) -> Point:
    """The unit vector at that angle, counter-clockwise from +x."""
    angle = math.radians(angle_deg)
    return math.cos(angle), math.sin(angle)


def bearing_deg(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def turn_deg(from_deg: float, to_deg: float) -> float:
    """The shorter turn between two angles, from -180 to 180. Left is positive."""
    return (to_deg - from_deg + 180) % 360 - 180


def along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def path_length_in(path: Sequence[Point]) -> float:
    return sum(math.dist(start, end) for start, end in pairwise(path))


def nearest_share(point: Point, start: Point, end: Point) -> float:
    """How far along the segment, from 0 to 1, it comes nearest to the point."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    ahead = (point[0] - start[0]) * dx + (point[1] - start[1]) * dy
    if ahead <= 0:
        return 0.0
    squared = dx * dx + dy * dy
    return 1.0 if ahead >= squared else ahead / squared


def off_segment_in(point: Point, start: Point, end: Point) -> float:
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    if (ahead := x * dx + y * dy) <= 0:
        return math.hypot(x, y)
    squared = dx * dx + dy * dy
    return math.hypot(x - dx, y - dy) if ahead >= squared else abs(y * dx - x * dy) / math.sqrt(squared)


def passing(dx: float, dy: float, left_in: float) -> Point | None:
    """The unit vector from the origin that leaves the point (dx, dy) ahead and so far to its left, if there is one."""
    squared = dx * dx + dy * dy
    if squared <= left_in * left_in:
        return None
    ahead = math.sqrt(squared - left_in * left_in)
    return (dx * ahead + dy * left_in) / squared, (dy * ahead - dx * left_in) / squared


def leftness(start: Point, end: Point, point: Point) -> float:
    """Twice the triangle's area: positive when the point is left of the line from start to end."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


class Frame:
    """A model's or a unit's own axes: forward along its facing, and to its left."""

    __slots__ = ("_cos", "_sin", "facing_deg", "origin")

    def __init__(self, origin: Point, facing_deg: float) -> None:
        self.origin, self.facing_deg = origin, facing_deg
        self._cos, self._sin = heading(facing_deg)

    def point(self, forward_in: float, left_in: float) -> Point:
        """The point on the table that is so far forward and to the left."""
        x, y = self.origin
        return x + forward_in * self._cos - left_in * self._sin, y + forward_in * self._sin + left_in * self._cos

    def local(self, point: Point) -> Point:
        """How far forward and to the left a point on the table is."""
        dx, dy = point[0] - self.origin[0], point[1] - self.origin[1]
        return dx * self._cos + dy * self._sin, dy * self._cos - dx * self._sin

    def bearing_deg(self, point: Point) -> float:
        """0 straight ahead, 90 to the left, -90 to the right."""
        return bearing_deg((0, 0), self.local(point))
