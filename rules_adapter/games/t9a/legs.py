"""A stretch of a move, straight or turning, and what a unit meets along it [12.E]."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ....core.shapes import Shape, Tone
from ... import drawing
from ...geometry import Frame, Point, Region, gap_in, hull, room_in
from ...geometry.gaps import least_gap_in
from .footprints import Footprint
from .limits import EQUAL_IN

_LEAST_STEP_IN = 0.04
_DRAWN_STEPS = 12
_SKIN_IN = 2 * EQUAL_IN  # taken off a boundary, so that a gap to it tells touching from overlapping


def wheel_cost_in(width_in: float, angle_deg: float) -> float:
    """The straight displacement of the outer front corner."""
    return 2 * width_in * abs(math.sin(math.radians(angle_deg) / 2))


class Leg(NamedTuple):
    """The boundary `start` turns about a point, or slides by so much forward and to the left."""

    start: Footprint
    about: Point
    turn_deg: float = 0.0
    slide_in: Point = (0.0, 0.0)

    @classmethod
    def straight(cls, start: Footprint, forward_in: float, left_in: float = 0.0) -> "Leg":
        return cls(start, start.centre, slide_in=(forward_in, left_in))

    @classmethod
    def wheel(cls, start: Footprint, angle_deg: float) -> "Leg":
        """To the left if positive, and so about the front-left corner."""
        return cls(
            start, start.frame.point(start.depth_in / 2, math.copysign(start.width_in / 2, angle_deg)), angle_deg
        )

    def frame_at(self, share: float) -> Frame:
        frame, turn_deg = self.start.frame, share * self.turn_deg
        x, y = frame.point(share * self.slide_in[0], share * self.slide_in[1])
        centre = Frame(self.about, turn_deg).point(x - self.about[0], y - self.about[1])
        return Frame(centre, frame.facing_deg + turn_deg)

    @property
    def end(self) -> Footprint:
        return self.start.placed(self.frame_at(1))

    @property
    def travel_in(self) -> float:
        """No point of the boundary goes further."""
        radius_in = max(math.dist(self.about, point) for point in self.start.points) + self.start.radius_in
        return math.hypot(*self.slide_in) + radius_in * abs(math.radians(self.turn_deg))

    def first_breach(self, spare_in: Callable[[Frame], float]) -> Footprint | None:
        """Where a clearance first turns negative. Each step is as long as the clearance, so none is stepped over."""
        share, travel_in = 0.0, self.travel_in
        while (left_in := spare_in(self.frame_at(share))) >= 0:
            if share >= 1 or not travel_in:
                return None
            share = min(share + max(left_in, _LEAST_STEP_IN) / travel_in, 1)
        return self.start.placed(self.frame_at(share))

    def comes_within(self, limit_in: float, obstacle: Region) -> Footprint | None:
        """Where the boundary is first nearer than the limit; with a limit of 0, where it first overlaps."""
        if least_gap_in(self.start, obstacle) > self.travel_in + limit_in:
            return None
        core = self.start.inset(_SKIN_IN)
        if not self.turn_deg and gap_in(hull([core, core.placed(self.frame_at(1))]), obstacle) >= limit_in + EQUAL_IN:
            return None
        return self.first_breach(lambda frame: gap_in(core.placed(frame), obstacle) - limit_in - EQUAL_IN)

    def leaves_table(self, mat: Region, front_only: bool) -> Footprint | None:
        def spare_in(frame: Frame) -> float:
            boundary = self.start.placed(frame)
            return room_in(mat, boundary.front_edge if front_only else boundary) + EQUAL_IN

        return self.first_breach(spare_in)


def is_within(boundary: Footprint, limit_in: float, obstacle: Region) -> bool:
    """The test of `Leg.comes_within`, for a unit that stands still."""
    if least_gap_in(boundary, obstacle) > limit_in:
        return False
    return gap_in(boundary.inset(_SKIN_IN), obstacle) < limit_in + EQUAL_IN


def trail(legs: Sequence[Leg], tone: Tone) -> Iterator[Shape]:
    """The tracks of the two front corners, the boundary after each leg, and where it ends."""
    if not legs:
        return
    start = legs[0].start
    frames = [start.frame]
    for leg in legs:
        steps = _DRAWN_STEPS if leg.turn_deg else 1
        frames += (leg.frame_at(step / steps) for step in range(1, steps + 1))
    front_in = 0 if start.is_round else start.depth_in / 2
    for left_in in (start.width_in / 2, -start.width_in / 2):
        yield drawing.line([frame.point(front_in, left_in) for frame in frames], tone)
    yield from drawing.outlines((leg.end for leg in legs[:-1]), filled=False, dashed=True)
    yield from drawing.outlines([legs[-1].end], tone)
