"""Sight between two groups."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from .points import Frame, Point, bearing_deg
from .regions import AnyRegion, OtherRegion, Region, convex_hull, rectangle_corners
from .sight import between, sight

_PATIENCE = 2  # how often a viewer is tried before we ask whether it sees any of the targets at all


def sightings(
    viewers: Sequence[AnyRegion],
    targets: Sequence[OtherRegion],
    sees: Callable[[AnyRegion, OtherRegion], object],
    walls: Sequence[Region] = (),
    likely: Mapping[OtherRegion, AnyRegion] | None = None,
    eye: Callable[[AnyRegion], Region] = lambda viewer: viewer,
) -> dict[OtherRegion, AnyRegion]:
    """Each target that is seen, with one viewer for which `sees` is true, asking about as few pairs as it can.

    `walls` are obstacles that block every pair alike, and may include viewers and targets. They let a hidden target,
    or a viewer that sees nothing, be dismissed in one look. A target's `likely` viewer is tried first, and one
    that `likely` leaves out is expected to be hidden. `eye` gives the part of a viewer that looks.
    """
    found: dict[OtherRegion, AnyRegion] = {}
    if not viewers or not targets:
        return found
    queue = sorted(viewers, key=lambda viewer: math.dist(viewer.centre, targets[0].centre))
    screen = _Screen({viewer: eye(viewer) for viewer in viewers}, targets, walls)
    for target in targets:
        if likely and target not in likely and screen.hides(target):
            continue
        first = (likely or {}).get(target, queue[0])
        if sees(first, target):
            viewer: AnyRegion | None = first
        elif not found and screen.hides_all:
            break
        elif screen.hides(target):
            continue
        else:
            others = (other for other in screen.hopefuls(queue, target) if other is not first)
            viewer = next((other for other in others if sees(other, target)), None)
        if viewer is not None:
            found[target] = viewer
            queue.remove(viewer)
            queue.insert(0, viewer)
    return found


class _Screen:
    """What walls do to a whole group at once. It answers no wherever asking pair by pair would be as quick."""

    def __init__(self, eyes: Mapping[Region, Region], targets: Sequence[Region], walls: Sequence[Region]) -> None:
        self.eyes, self.targets, self.walls = eyes, targets, walls
        self.past_viewers = [wall for wall in walls if wall not in eyes] if len(eyes) > 2 else []
        self.short_of_targets = [wall for wall in walls if wall not in targets] if len(targets) > 2 else []
        self._are_points = not any(eye.reach_in for eye in eyes.values())
        self._hidden: dict[Region, bool] = {}
        self._tries: Counter[Region] = Counter()
        self._blind: dict[Region, bool] = {}

    @cached_property
    def _crowds(self) -> tuple[Region, Region]:
        eyes = list(self.eyes.values())
        facing_deg = bearing_deg(eyes[0].centre, self.targets[0].centre)
        return _around(eyes, facing_deg), _around(self.targets, facing_deg)

    @cached_property
    def hides_all(self) -> bool:
        walls = [wall for wall in self.past_viewers if wall not in self.targets]
        return bool(walls) and not sight(*self._crowds, walls)

    def hides(self, target: Region) -> bool:
        if target not in self._hidden:
            # Bare points are so quick to try one by one that we stop asking about the crowd when it is not paying.
            pays = not self._are_points or len(self._hidden) < _PATIENCE + 2 * sum(self._hidden.values())
            self._hidden[target] = (
                pays and bool(self.past_viewers) and not sight(self._crowds[0], target, self.past_viewers)
            )
        return self._hidden[target]

    def hopefuls(self, viewers: Sequence[AnyRegion], target: Region) -> Iterator[AnyRegion]:
        """The viewers that may see the target."""
        for viewer in viewers:
            eye = self.eyes[viewer]
            if not eye.reach_in:
                walls = [wall for wall in between(eye, target, self.walls) if wall is not viewer]
                if _is_shaded(target, eye.centre, walls):
                    continue
            self._tries[viewer] += 1
            if self._tries[viewer] <= _PATIENCE or not self._blinds(viewer):
                yield viewer

    def _blinds(self, viewer: Region) -> bool:
        if viewer not in self._blind:
            walls = [wall for wall in self.short_of_targets if wall is not viewer]
            self._blind[viewer] = bool(walls) and not sight(self.eyes[viewer], self._crowds[1], walls)
        return self._blind[viewer]


def _is_shaded(target: Region, eye: Point, walls: Sequence[Region]) -> bool:
    """A quick test, which may wrongly say no: walls that are nearer than the target fill all its bearings."""
    apart_in = math.dist(eye, target.centre)
    if (near_in := apart_in - target.reach_in) <= 0:
        return False
    frame = Frame(eye, bearing_deg(eye, target.centre))
    shades = []
    for wall in walls:
        if len(wall.points) == 1:
            ahead, left = frame.local(wall.centre)
            if wall.radius_in < (off_in := math.hypot(ahead, left)) < near_in:
                bearing, half = math.atan2(left, ahead), math.asin(wall.radius_in / off_in)
                shades.append((bearing - half, bearing + half))
        else:
            corners = [(math.atan2(left, ahead), ahead) for ahead, left in map(frame.local, wall.points)]
            for (first, first_in), (second, second_in) in pairwise([*corners, corners[0]]):
                if 0 < first_in < near_in and 0 < second_in < near_in:
                    shades.append((first, second) if first < second else (second, first))
    half = math.asin(target.reach_in / apart_in)
    reached = -half
    for start, end in sorted(shades):
        if start <= reached < end:
            reached = end
    return reached > half


def _around(regions: Sequence[Region], facing_deg: float) -> Region:
    """A convex polygon of few corners that holds them all."""
    square = rectangle_corners(Frame((0, 0), facing_deg), 2, 2)
    corners: list[Point] = []
    for region in regions:
        if region.radius_in or len(region.points) > 4:
            (x, y), reach_in = region.centre, region.reach_in
            corners += [(x + dx * reach_in, y + dy * reach_in) for dx, dy in square]
        else:
            corners += region.points
    return Region(convex_hull(corners))
