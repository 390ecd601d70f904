"""Where one straight line runs inside regions."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeAlias

from .points import SLACK_IN, Frame, Point, Segment, along, bearing_deg, off_segment_in
from .regions import Region

_CORNER_IN = 1e-4

Span: TypeAlias = tuple[float, float]
"""A stretch of a line, from so many inches along it to so many."""


def joined(stretches: Iterable[Span]) -> list[Span]:
    """The same ground, in order, with nothing counted twice."""
    merged: list[Span] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1] + SLACK_IN:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def chords(region: Region, origin: Point, direction: Point, graze_in: float) -> list[Span]:
    """Where an endless line meets a region, in order. `direction` is a unit vector.

    A line that passes within `graze_in` meets it. When that is negative, it must go so far in.
    """
    (x, y), (dx, dy) = origin, direction
    centre_x, centre_y = region.centre
    off = (centre_y - y) * dx - (centre_x - x) * dy
    if abs(off) > region.reach_in + graze_in:
        return []
    if len(region.points) == 1:
        ahead, squared = (centre_x - x) * dx + (centre_y - y) * dy, region.radius_in**2 - off * off
        half = math.sqrt(squared) if squared > 0 else 0.0
        return [(ahead - half, ahead + half)]
    local = [((px - x) * dx + (py - y) * dy, (py - y) * dx - (px - x) * dy) for px, py in region.points]
    if region.radius_in:
        return _rounded_chords(local, region.radius_in + graze_in)
    blur_in = abs(graze_in)
    if not (grazed := [(ahead, ahead) for ahead, left in local if -blur_in <= left <= blur_in]):
        return _polygon_chords(local, 0)
    on_left, on_right = _polygon_chords(local, graze_in), _polygon_chords(local, -graze_in)
    if graze_in >= 0:
        return joined(grazed + (on_left + on_right if len(local) > 2 else [(min(grazed)[0], max(grazed)[0])]))

    def at_corner(ahead: float) -> float:
        return next((corner for corner, _ in grazed if abs(corner - ahead) < _CORNER_IN), ahead)

    both = [(at_corner(max(a, c)), at_corner(min(b, d))) for a, b in on_left for c, d in on_right]
    return [(enters, leaves) for enters, leaves in both if enters < leaves]


def _polygon_chords(local: list[Point], level: float) -> list[Span]:
    """Where the line `left = level` is inside a polygon given as (ahead, left)."""
    crossings = []
    ahead0, left0 = local[-1]
    for ahead1, left1 in local:
        if (left0 > level) != (left1 > level):
            crossings.append(ahead0 + (ahead1 - ahead0) * (level - left0) / (left1 - left0))
        ahead0, left0 = ahead1, left1
    crossings.sort()
    if len(crossings) < 3:
        return [(crossings[0], crossings[1])] if crossings else []
    return list(zip(crossings[::2], crossings[1::2], strict=True))


def _rounded_chords(local: list[Point], radius_in: float) -> list[Span]:
    """The polygon, a disc on each corner and a strip along each side."""
    found = _polygon_chords(local, 0)
    for start, end in pairwise([*local, local[0]]):
        if min(start[1], end[1]) > radius_in or max(start[1], end[1]) < -radius_in:
            continue
        if abs(start[1]) <= radius_in:
            half = math.sqrt(radius_in**2 - start[1] ** 2)
            found.append((start[0] - half, start[0] + half))
        if length := math.dist(start, end):
            dx, dy = (start[1] - end[1]) * radius_in / length, (end[0] - start[0]) * radius_in / length
            strip = [(start[0] + dx, start[1] + dy), (end[0] + dx, end[1] + dy)]
            strip += [(end[0] - dx, end[1] - dy), (start[0] - dx, start[1] - dy)]
            found += _polygon_chords(strip, 0)
    return joined(found)


def spans(region: Region, start: Point, end: Point) -> list[Span]:
    """The stretches of a segment that are inside a region, in inches from its start. Grazing is not inside."""
    if (length := math.dist(start, end)) < SLACK_IN:
        return []
    direction = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return [
        (max(enters, 0), min(leaves, length))
        for enters, leaves in chords(region, start, direction, -SLACK_IN)
        if leaves > SLACK_IN and enters < length - SLACK_IN
    ]


def crosses(region: Region, start: Point, end: Point) -> bool:
    """Whether the segment goes inside the region, or through it if it is a bare segment. Grazing is not crossing."""
    if off_segment_in(region.centre, start, end) >= region.reach_in - SLACK_IN:
        return False
    return (len(region.points) == 1 and start != end) or bool(spans(region, start, end))


def length_inside_in(regions: Iterable[Region], start: Point, end: Point) -> float:
    """Overlaps count once."""
    return sum(b - a for a, b in joined(span for region in regions for span in spans(region, start, end)))


def runs_inside(path: Sequence[Point], regions: Iterable[Region]) -> bool:
    """Whether the whole path lies in the regions taken together. It may run along an outline."""
    grounds = [region.grown(2 * SLACK_IN) for region in regions]
    return any(ground.holds(path[0]) for ground in grounds) and all(
        length_inside_in(grounds, *leg) >= math.dist(*leg) - 2 * SLACK_IN for leg in pairwise(path)
    )


def outline_crossings(a: Region, b: Region) -> list[Point]:
    """The points at which two outlines cross."""
    if len(a.points) == len(b.points) == 1:
        apart = math.dist(a.centre, b.centre)
        if not abs(a.radius_in - b.radius_in) < apart <= a.radius_in + b.radius_in:
            return []
        ahead = (apart**2 + a.radius_in**2 - b.radius_in**2) / (2 * apart)
        half = math.sqrt(max(a.radius_in**2 - ahead**2, 0))
        frame = Frame(a.centre, bearing_deg(a.centre, b.centre))
        return [frame.point(ahead, half), frame.point(ahead, -half)]
    if a.radius_in and (len(a.points) == 1 or not b.radius_in):
        a, b = b, a
    found = []
    for start, end in (Region(a.outline()) if a.radius_in else a).edges:
        if (length := math.dist(start, end)) > 0:
            direction = (end[0] - start[0]) / length, (end[1] - start[1]) / length
            ends = [at for chord in chords(b, start, direction, 0) for at in chord]
            found += [along(start, end, at / length) for at in ends if -SLACK_IN <= at <= length + SLACK_IN]
    return found


def shadows(eye: Point, side: Segment, obstacles: Iterable[Region]) -> list[Span]:
    """The stretches of `side`, in inches from its start, that lie in or behind an obstacle as seen from `eye`."""
    length = math.dist(*side)
    frame = Frame(side[0], bearing_deg(*side))
    eye_along, eye_off = frame.local(eye)
    hidden = []
    for obstacle in obstacles:
        cuts = {0.0, length, *(at for span in spans(obstacle, *side) for at in span)}
        for point in _silhouette(obstacle, eye):
            ahead, off = frame.local(point)
            if off != eye_off and 0 < (at := eye_along + (ahead - eye_along) * eye_off / (eye_off - off)) < length:
                cuts.add(at)
        stretches = pairwise(sorted(cuts))
        hidden += [(a, b) for a, b in stretches if crosses(obstacle, eye, frame.point((a + b) / 2, 0))]
    return joined(hidden)


def _silhouette(region: Region, eye: Point) -> list[Point]:
    """Points among which are all those where a line from the eye grazes the region."""
    if not region.radius_in:
        return list(region.points)
    return [point for corner in region.points for point in tangent_points(corner, region.radius_in, eye)]


def flanks(region: Region, eye: Point) -> list[Point]:
    """The two points at which lines from the eye graze a disc or a convex polygon; none from inside it."""
    if len(region.points) == 1:
        return tangent_points(region.centre, region.radius_in, eye)
    if region.holds(eye):
        return []
    frame = Frame(eye, bearing_deg(eye, region.centroid))
    return [pick(region.points, key=frame.bearing_deg) for pick in (min, max)]


def tangent_points(centre: Point, radius_in: float, eye: Point) -> list[Point]:
    """Where lines from the eye graze a circle; none from inside it."""
    if (apart := math.dist(centre, eye)) <= radius_in:
        return []
    ahead = radius_in**2 / apart
    half = math.sqrt(radius_in**2 - ahead**2)
    frame = Frame(centre, bearing_deg(centre, eye))
    return [frame.point(ahead, half), frame.point(ahead, -half)]
