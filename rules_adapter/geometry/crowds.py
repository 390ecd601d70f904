"""Sight between two groups."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from .points import Frame, Point, bearing_deg
from .regions import AnyRegion, OtherRegion, Region, convex_hull, rectangle_corners
from .sight import sight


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
    or a viewer that sees nothing, be dismissed in one look. A target's `likely` viewer is tried first.
    `eye` gives the part of a viewer that looks.
    """
    found: dict[OtherRegion, AnyRegion] = {}
    if not viewers or not targets:
        return found
    queue = sorted(viewers, key=lambda viewer: math.dist(viewer.centre, targets[0].centre))
    screen = _Screen({viewer: eye(viewer) for viewer in viewers}, targets, walls)
    for target in targets:
        first = (likely or {}).get(target, queue[0])
        if sees(first, target):
            viewer: AnyRegion | None = first
        elif not found and screen.hides_all:
            break
        elif screen.hides(target):
            continue
        else:
            others = (other for other in queue if other is not first and not screen.blinds(other))
            viewer = next((other for other in others if sees(other, target)), None)
        if viewer is not None:
            found[target] = viewer
            queue.remove(viewer)
            queue.insert(0, viewer)
    return found


class _Screen:
    """What walls do to a whole group at once. It answers no wherever asking pair by pair would be as quick."""

    def __init__(self, eyes: Mapping[Region, Region], targets: Sequence[Region], walls: Sequence[Region]) -> None:
        self.eyes, self.targets = eyes, targets
        self.past_viewers = [wall for wall in walls if wall not in eyes] if len(eyes) > 2 else []
        self.short_of_targets = [wall for wall in walls if wall not in targets] if len(targets) > 2 else []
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
        return bool(self.past_viewers) and not sight(self._crowds[0], target, self.past_viewers)

    def blinds(self, viewer: Region) -> bool:
        if viewer not in self._blind:
            walls = [wall for wall in self.short_of_targets if wall is not viewer]
            self._blind[viewer] = bool(walls) and not sight(self.eyes[viewer], self._crowds[1], walls)
        return self._blind[viewer]


def _around(regions: Sequence[Region], facing_deg: float) -> Region:
    """A convex polygon of few corners that holds them all."""
    corners: list[Point] = []
    for region in regions:
        if region.radius_in or len(region.points) > 4:
            corners += rectangle_corners(Frame(region.centre, facing_deg), 2 * region.reach_in, 2 * region.reach_in)
        else:
            corners += region.points
    return Region(convex_hull(corners))
