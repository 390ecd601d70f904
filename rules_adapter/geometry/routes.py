"""The shortest way round obstacles."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from .gaps import gap, nearest, pairs_within
from .lines import crosses, outline_crossings
from .points import SLACK_IN, Point, along, bearing_deg, heading, leftness, turn_deg
from .regions import Region, disc

_STEP_DEG = 6  # a bend is followed in straight steps of this angle, which adds 0.1% to the bend's own length
_ROOM_IN = 10 * SLACK_IN


def shortest_route(
    start: Point, radius_in: float, goals: Sequence[Region], obstacles: Sequence[Region], most_in: float = math.inf
) -> list[Point] | None:
    """The centre's path by which a disc comes to touch a goal, or None if there is none within `most_in`.

    The disc may brush obstacles. One that it overlaps at the start, it may go no further into.
    """
    walls = [
        wall.grown(min(radius_in, -wall.inside_by_in(start)) - _ROOM_IN) for wall in obstacles if not wall.holds(start)
    ]
    ends = [goal.grown(radius_in) for goal in goals]
    met: list[Region] = []
    # The best route round only the walls met so far is the best of all, as soon as it meets no other.
    while (route := _route_round(start, ends, met, most_in)) is not None:
        legs = list(pairwise(route))
        fresh = [wall for wall in walls if wall not in met and any(crosses(wall, *leg) for leg in legs)]
        if not fresh:
            return route
        met += fresh
    return None


def _route_round(start: Point, ends: list[Region], walls: list[Region], most_in: float) -> list[Point] | None:
    """A* over the walls' corners. A leg is tested only when its end comes to the head of the queue."""
    bends = [bend for wall in walls for bend in _bends(wall) if not any(other.holds(bend[1]) for other in walls)]
    meetings = pairs_within(2 * _ROOM_IN, ends, walls)
    nooks = [point for end, wall in meetings for point in outline_crossings(end, wall.grown(_ROOM_IN))]
    left_in = {point: nearest([disc(point)], ends).length_in for point in (start, *(bend[1] for bend in bends))}
    order = count()
    queue = [(left_in[start], next(order), 0.0, [start], False)]
    reached: set[Point] = set()
    while queue:
        estimate_in, _, gone_in, route, arrived = heapq.heappop(queue)
        here = route[-1]
        if estimate_in > most_in:
            break
        if (here in reached and not arrived) or (len(route) > 1 and any(crosses(w, route[-2], here) for w in walls)):
            continue
        if arrived:
            return route
        reached.add(here)
        for last in [*nooks, *(gap(disc(here), end).line[1] for end in ends)]:
            total_in = gone_in + math.dist(here, last)
            heapq.heappush(queue, (total_in, next(order), total_in, [*route, last], True))
        for before, point, after in bends:
            if point not in reached and leftness(here, point, before) * leftness(here, point, after) >= -SLACK_IN:
                total_in = gone_in + math.dist(here, point)
                heapq.heappush(queue, (total_in + left_in[point], next(order), total_in, [*route, point], False))
    return None


def _bends(wall: Region) -> Iterator[tuple[Point, Point, Point]]:
    """Corners just outside the wall, each between two points that show which ways a route can turn about it."""
    corners = [point for number, point in enumerate(wall.points) if point != wall.points[number - 1]]
    corners = (corners[::-1] if wall.signed_area < 0 else corners) or [wall.points[0]]
    for number, corner in enumerate(corners):
        arriving = bearing_deg(corners[number - 1], corner)
        turning = turn_deg(arriving, bearing_deg(corner, corners[(number + 1) % len(corners)]))
        if len(corners) < 3:
            turning = 360 / len(corners)
        steps = math.ceil(turning / _STEP_DEG)
        for step in range(steps):
            step_deg = turning / steps
            out_in = (wall.radius_in + _ROOM_IN) / math.cos(math.radians(step_deg / 2))
            way_deg = arriving + step * step_deg
            point = _stepped(corner, way_deg + step_deg / 2 - 90, out_in)
            yield _stepped(point, way_deg, -1), point, _stepped(point, way_deg + step_deg, 1)


def _stepped(point: Point, way_deg: float, length_in: float) -> Point:
    dx, dy = heading(way_deg)
    return along(point, (point[0] + dx, point[1] + dy), length_in)
