"""Whether a charge has room: straight ahead, at most one wheel, then lining up [11.E.b-d, 11.E.k].

For one angle of wheel, the distance gone before it only slides the charger's lane sideways. So the distances worth
trying are those at which an edge of the lane grazes a corner, and a few between.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from ...geometry import Frame, Point, Region, along, bearing_deg, gap_in, turn_deg
from .footprints import Footprint, Side, inside_edge_in
from .legs import Leg, is_within
from .limits import EQUAL_IN, at_least, beyond, within
from .measuring import impassable_near
from .traits import Battle, Troops
from .units import Regiment, regiments_near

Room: TypeAlias = Literal["clear", "target_turns", "target_reforms", "none"]

ROOM_READING = (
    "Room is searched for with wheels 3 degrees apart and those that graze a corner; the charger's whole boundary "
    "must stay clear as it wheels and lines up, and the path drawn is one legal path, not the best."
)
_RIGHT_ANGLE_DEG = 90
_WHEEL_STEP_DEG = 3
_RUN_STEP_IN = 1.0
_CURVE_IN = 0.005


class Obstacle(NamedTuple):
    id: str
    region: Region
    gives_way: bool
    """An unengaged enemy, which cannot deny a charge [11.E.k]."""
    is_passed_over: bool


class Path(NamedTuple):
    room: Room
    legs: Sequence[Leg] = ()
    wheel_deg: float = 0.0
    turned_target: Footprint | None = None
    blockers: Sequence[Obstacle] = ()


def _polygon(region: Region, grown_in: float = 0.0) -> Region:
    outline = Region(region.outline(_CURVE_IN))
    return Region(outline.mitred(grown_in)) if grown_in else outline


def _run_to(front: Frame, half_in: float, region: Region) -> tuple[float, float]:
    """How far a front edge, so long to each side of the frame, goes before it meets a polygon; and where along it."""
    best = math.inf, 0.0
    if abs(front.local(region.centre)[1]) > half_in + region.reach_in:
        return best
    corners = [front.local(point) for point in region.points]
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        (far_a, left_a), (far_b, left_b) = (a, b) if a[1] <= b[1] else (b, a)
        if left_a > half_in or left_b < -half_in:
            continue
        slope = (far_b - far_a) / (left_b - left_a) if left_b > left_a else 0
        low, high = max(left_a, -half_in), min(left_b, half_in)
        ends = (far_a + (low - left_a) * slope, low), (far_b + (high - left_b) * slope, high)
        if max(ends)[0] >= -EQUAL_IN:
            best = min(best, *ends)
    return max(best[0], 0), best[1]


@dataclass(frozen=True)
class _Search:
    scene: Battle
    charger: Footprint
    target: Footprint
    outline: Region
    """The target's, as a polygon."""
    side: Side | None
    """None if the target may be hit anywhere, with no lining up."""
    target_may_turn: bool
    obstacles: Sequence[Obstacle]
    minds_the_edge: bool = True

    def path(self) -> Path | None:
        """A way in which the charger lines up, or failing that one in which the target does."""
        second_best = None
        for wheel_deg, legs, touch in self._approaches():
            arrived = legs[-1].end
            if self.side is None:
                closing = Leg.straight(arrived, 0)
            else:
                flush_deg = self.target.facing_out(self.side).facing_deg + 180
                closing = Leg(arrived, touch, turn_deg(arrived.frame.facing_deg, flush_deg))
                if abs(closing.turn_deg) > _RIGHT_ANGLE_DEG:
                    continue
            if self._can_stand(closing.end) and self._can_turn(closing) and self._can_wheel(legs[1]):
                return Path("clear", [*legs, closing], wheel_deg)
            if self.target_may_turn and second_best is None:
                turning = Leg(self.target, touch, -closing.turn_deg)
                fits = self._can_stand(turning.end) and self._can_stand(arrived)
                if fits and self._can_turn(turning, in_the_air=False) and self._can_wheel(legs[1]):
                    second_best = Path("target_turns", legs, wheel_deg, turning.end)
        return second_best

    def straight_run_in(self, region: Region) -> float:
        return _run_to(self.charger.facing_out("front"), self.charger.width_in / 2 - EQUAL_IN, region)[0]

    @property
    def in_the_way(self) -> list[Region]:
        return [obstacle.region for obstacle in self.obstacles if not obstacle.is_passed_over]

    def _approaches(self) -> Iterator[tuple[float, list[Leg], Point]]:
        """Each way to bring the front against the charged side with both straight runs clear, least wheel first."""
        charger, in_the_way = self.charger, self.in_the_way
        half_in = charger.width_in / 2
        aim = Region(self.target.side(self.side)) if self.side else self.outline
        corners = [*aim.points, *(point for region in in_the_way for point in region.points)]
        longest_in = min(map(self.straight_run_in, [self.outline, *in_the_way]))
        longest_in = min(longest_in, math.dist(charger.centre, aim.centre) + aim.reach_in + charger.reach_in)
        for wheel_deg in self._wheels_deg(corners):
            wheeled = Leg.wheel(charger, wheel_deg).end.facing_out("front")
            for run_in in _runs_in(wheeled, wheel_deg, half_in, aim, corners, longest_in):
                front = Frame(Frame(wheeled.origin, charger.frame.facing_deg).point(run_in, 0), wheeled.facing_deg)
                last_in, left_in = _run_to(front, half_in + EQUAL_IN, aim)
                solids = self.outline, *in_the_way
                if last_in < math.inf and all(
                    at_least(_run_to(front, half_in - EQUAL_IN, s)[0], last_in) for s in solids
                ):
                    first = Leg.straight(charger, run_in)
                    wheel = Leg.wheel(first.end, wheel_deg)
                    yield wheel_deg, [first, wheel, Leg.straight(wheel.end, last_in)], front.point(last_in, left_in)

    def _wheels_deg(self, corners: Sequence[Point]) -> Iterator[float]:
        yield 0.0
        charger = self.charger
        angles = {float(angle) for angle in range(-_RIGHT_ANGLE_DEG, _RIGHT_ANGLE_DEG + 1, _WHEEL_STEP_DEG)}
        if self.side:
            angles.add(turn_deg(charger.frame.facing_deg, self.target.facing_out(self.side).facing_deg + 180))
        for way in (1, -1):
            pivot = Frame(Leg.wheel(charger, way).about, charger.frame.facing_deg)
            for corner in corners:
                inner_deg, apart_in = pivot.bearing_deg(corner), math.dist(pivot.origin, corner)
                outer_deg = inner_deg + way * math.degrees(
                    math.asin(charger.width_in / max(apart_in, charger.width_in))
                )
                angles.update(angle for angle in (inner_deg, outer_deg) if angle * way > 0)
        yield from sorted((angle for angle in angles if 0 < abs(angle) <= _RIGHT_ANGLE_DEG), key=lambda a: (abs(a), a))

    def _can_stand(self, boundary: Footprint) -> bool:
        if self.minds_the_edge and beyond(-inside_edge_in(self.scene, boundary), 0):
            return False
        return not any(is_within(boundary, 0, obstacle.region) for obstacle in self.obstacles)

    def _can_turn(self, leg: Leg, in_the_air: bool = True) -> bool:
        regions = self.in_the_way if in_the_air else [obstacle.region for obstacle in self.obstacles]
        return not leg.turn_deg or not any(leg.comes_within(0, region) for region in regions)

    def _can_wheel(self, leg: Leg) -> bool:
        if self.minds_the_edge and leg.leaves_table(self.scene, front_only=True):
            return False
        return self._can_turn(leg) and not leg.comes_within(0, self.target)


def _runs_in(
    wheeled: Frame, wheel_deg: float, half_in: float, aim: Region, corners: Sequence[Point], longest_in: float
) -> list[float]:
    """The distances before the wheel that leave the lane on the aim, from the one that centres it outward."""
    slide = math.sin(math.radians(wheel_deg))
    if abs(slide) < EQUAL_IN**2:
        return [0.0]

    def grazing_in(points: Sequence[Point]) -> list[float]:
        return [(edge - wheeled.local(point)[1]) / slide for point in points for edge in (half_in, -half_in)]

    on_aim = grazing_in(aim.points)
    least_in, most_in = max(min(on_aim), 0), min(max(on_aim), longest_in)
    if beyond(least_in, most_in):
        return []
    steps = math.ceil((most_in - least_in) / _RUN_STEP_IN) or 1
    runs = {least_in + (most_in - least_in) * step / steps for step in range(steps + 1)}
    runs.update(run_in for run_in in grazing_in(corners) if least_in < run_in < most_in)
    centred_in = (min(on_aim) + max(on_aim)) / 2
    return sorted(runs, key=lambda run_in: abs(run_in - centred_in))


def find_room(
    scene: Battle, unit: Regiment, charger: Footprint, troops: Troops, target: Regiment, fly: bool, lean: float
) -> Path:
    """On the scene as measured. Every obstacle shrinks by `lean` times the errors involved."""
    boundary, is_fleeing = target.boundary, target.troops.has("fleeing")
    side = None if is_fleeing or boundary.is_round else boundary.arc_of(charger.location)
    if charger.is_round:
        facing_deg = bearing_deg(charger.centre, boundary.centre) if charger.unfaced else charger.frame.facing_deg
        charger = Footprint(charger.id, Frame(charger.centre, facing_deg), charger.width_in, charger.depth_in)

    # Whatever the wheel, the charger keeps near the triangle of its start, the target, and the point abreast of it.
    abreast = Region([charger.frame.point(max(charger.frame.local(boundary.centre)[0], 0), 0)])
    stops, reach_in = [charger, boundary, abreast], 2 * charger.reach_in + boundary.reach_in
    error_in = max(unit.muster.error_in, target.muster.error_in)
    obstacles = [
        Obstacle(
            other.id,
            _polygon(other.boundary, -lean * min(error_in + other.muster.error_in, other.boundary.depth_in / 4)),
            gives_way=other.is_enemy_of(unit) and not other.troops.has("engaged"),
            is_passed_over=fly,
        )
        for other in regiments_near(scene, stops, reach_in)
        if other is not unit and other is not target
    ]
    obstacles += (
        Obstacle(piece.id, _polygon(piece, -lean * (error_in + piece.terrain.error_in)), False, is_ghost)
        for piece in impassable_near(scene, stops, reach_in)
        for is_ghost in [fly or troops.wholly("ghost_step")]
    )
    may_turn = side is not None and not target.troops.has("engaged")
    search = _Search(scene, charger, boundary, _polygon(boundary), side, may_turn, obstacles)
    if path := search.path():
        return path

    run_in = search.straight_run_in(search.outline)
    if run_in < math.inf and all(at_least(search.straight_run_in(region), run_in) for region in search.in_the_way):
        firm = [obstacle for obstacle in obstacles if not obstacle.gives_way]
        if replace(search, obstacles=firm, minds_the_edge=False).path():
            return Path("target_reforms", [Leg.straight(charger, run_in)])
    lane = Region((charger.location, along(*boundary.side(side), 0.5) if side else boundary.centre))
    return Path(
        "none", blockers=[each for each in obstacles if within(gap_in(lane, each.region), 2 * charger.reach_in)]
    )
