"""The ground that a base or a unit's boundary covers, with its sides and arcs [3.A.d, 3.B.f-h]."""

import math
from typing import Literal, TypeAlias

from ...geometry import Frame, Point, Region, Segment, along, clipped
from ...geometry.regions import rectangle_corners
from .limits import EQUAL_IN, at_least
from .traits import Model

Side: TypeAlias = Literal["front", "left", "rear", "right"]

SIDE_TURNS_DEG: dict[Side, float] = {"front": 0, "left": 90, "rear": 180, "right": -90}
_EDGES: tuple[Side, ...] = ("left", "rear", "right", "front")


class Footprint(Region):
    """A rectangle, or a lone round base. `unfaced` is the model to ask about if the front is not known."""

    swing_deg = 0.0
    """In a trial of the errors, a turn that its arcs and its moves take. Gaps are left to the other trials."""

    def __init__(
        self,
        name: str,
        frame: Frame,
        width_in: float,
        depth_in: float,
        is_round: bool = False,
        unfaced: Model | None = None,
    ) -> None:
        self.id, self.frame, self.width_in, self.depth_in = name, frame, width_in, depth_in
        self.is_round, self.unfaced = is_round, unfaced
        if is_round:
            super().__init__((frame.origin,), width_in / 2)
        else:
            super().__init__(rectangle_corners(frame, width_in, depth_in), 0, frame.origin)
        self.is_convex = True

    def need_facing(self) -> None:
        """Asks the player for the facing if it is not known."""
        if self.unfaced:
            self.unfaced.front()

    def need_front(self) -> None:
        """The same, but a round base is all front."""
        if not self.is_round:
            self.need_facing()

    def placed(self, frame: Frame) -> "Footprint":
        return Footprint(self.id, frame, self.width_in, self.depth_in, self.is_round, self.unfaced)

    @property
    def swung(self) -> "Footprint":
        return self.placed(Frame(self.centre, self.frame.facing_deg + self.swing_deg)) if self.swing_deg else self

    def carried(self, before: Frame, after: Frame) -> "Footprint":
        """Moved by whatever takes one frame to the other."""
        frame = Frame(
            after.point(*before.local(self.centre)), self.frame.facing_deg + after.facing_deg - before.facing_deg
        )
        return self.placed(frame)

    def inset(self, by_in: float) -> "Footprint":
        return Footprint(self.id, self.frame, self.width_in - 2 * by_in, self.depth_in - 2 * by_in, self.is_round)

    def side(self, side: Side) -> Segment:
        """One side of a rectangle. The rectangle lies to the left of it."""
        return self.edges[_EDGES.index(side)]

    def length_in(self, side: Side) -> float:
        return self.width_in if side in ("front", "rear") else self.depth_in

    def facing_out(self, side: Side) -> Frame:
        """From the middle of a side, looking away from the rectangle."""
        number = _EDGES.index(side)
        return Frame(
            along(self.points[number], self.points[number - 3], 0.5), self.frame.facing_deg + SIDE_TURNS_DEG[side]
        )

    @property
    def front_edge(self) -> Region:
        self.need_front()
        return self if self.is_round else Region((self.points[3], self.points[0]))

    @property
    def location(self) -> Point:
        """The point that says which arc it is located in."""
        self.need_front()
        return self.centre if self.is_round else self.frame.point(self.depth_in / 2, 0)

    def flankward_in(self, point: Point) -> float:
        """How much further the point is beyond a flank than beyond the front or rear: 0 on the line between arcs."""
        forward, left = self.frame.local(point)
        return (abs(left) - self.width_in / 2) - (abs(forward) - self.depth_in / 2)

    def arc_of(self, point: Point) -> Side:
        """A point on a line goes to the flank."""
        if self.is_round:
            return "front"
        swung = self.swung
        forward, left = swung.frame.local(point)
        if at_least(swung.flankward_in(point), 0):
            return "left" if left > 0 else "right"
        return "front" if forward > 0 else "rear"

    def arc(self, side: Side, depth_in: float) -> Region:
        """The ground of one arc, out to a distance from its side."""
        if self.is_round:
            return self.grown(depth_in)
        out, half_in = self.facing_out(side), self.length_in(side) / 2
        far_in = half_in + depth_in
        corners = (0, -half_in), (depth_in, -far_in), (depth_in, far_in), (0, half_in)
        return Region([out.point(*corner) for corner in corners])

    def arcs_touched_by(self, other: Region) -> list[Side]:
        return ["front"] if self.is_round else [side for side in SIDE_TURNS_DEG if self.in_arc(other, side)]

    def in_arc(self, target: Region, side: Side = "front") -> Region | None:
        """The part of a convex target that is in an arc, lines included, if any is."""
        if self.is_round:
            return target
        out, half_in = self.swung.facing_out(side), self.length_in(side) / 2
        forward, left = out.local(target.centre)
        depth_in = min(forward, (forward + half_in - abs(left)) / math.sqrt(2))
        if abs(depth_in) > target.reach_in + EQUAL_IN:
            return target if depth_in > 0 else None
        left_corner, right_corner = out.point(-EQUAL_IN, half_in), out.point(-EQUAL_IN, -half_in)
        part = clipped(target, out.point(1 - EQUAL_IN, half_in + 1), left_corner)
        part = part and clipped(part, right_corner, out.point(1 - EQUAL_IN, -half_in - 1))
        return part and clipped(part, left_corner, right_corner)
