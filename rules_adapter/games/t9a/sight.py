"""Line of sight: from any point of a front edge to any point of the target in the front arc [4.B]."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...geometry import Region, Segment, along, crosses, sight, spans
from .footprints import Footprint
from .limits import EQUAL_IN, inside
from .obstacles import Corridor, Obstacle, Watcher, standing
from .terrain import elevated
from .traits import Piece

OPAQUE = ("hill", "impassable")
SIGHT_READING = "A line that only grazes an obstacle is blocked, and neither unit's own models ever block."
CRACK_READING = "Cracks of up to 0.2 in between the bases of a ranked unit are sealed."
INTO_READING = "Opaque terrain can be seen into, and is ignored by a model with any part of its base inside."


class Mark(NamedTuple):
    """Something to be seen."""

    region: Footprint
    level: int
    is_elevated: bool


class Lookout:
    """The sight of one unit's models toward another unit."""

    def __init__(self, corridor: Corridor, volley_fire: bool = False) -> None:
        self._corridor, self._volley_fire = corridor, volley_fire
        self._scene, self._target = corridor.scene, corridor.target
        self._obstacles: dict[tuple[Watcher, int, bool], list[Region]] = {}
        self._swollen: dict[Region, Region] = {}
        self._sources: dict[Region, Obstacle] = {}
        self._in_arc: dict[Footprint, Region | None] = {}
        self._entered = [p for p in corridor.pieces if p.kind in OPAQUE and inside(self._target.boundary, p)]
        self._last_seen: str | None = None
        self.blockers: dict[Obstacle, None] = {}
        """Whatever has stopped all the lines of some model so far, in the order met."""

    def to_model(self, base: Footprint, name: str) -> Segment | None:
        return self._line(base, self._corridor.watcher(base, self._volley_fire), self._mark(name))

    def to_unit(self, base: Footprint) -> Segment | None:
        """To the boundary, or else to a model that stands higher than it."""
        watcher, target = self._corridor.watcher(base, self._volley_fire), self._target
        if line := self._line(base, watcher, Mark(target.boundary, target.troops.level, False)):
            return line
        raised = elevated(self._scene, target)
        names = [name for name, level in target.troops.levels.items() if level > target.troops.level or name in raised]
        return self._to_any(base, watcher, names)

    def to_any_model(self, base: Footprint) -> Segment | None:
        return self._to_any(base, self._corridor.watcher(base, self._volley_fire), list(self._target.troops.levels))

    def readings(self) -> tuple[str, ...]:
        corridor = self._corridor
        return (
            SIGHT_READING,
            *([CRACK_READING] if any(len(unit.troops) > 1 for unit in corridor.units) else []),
            *([INTO_READING] if any(piece.kind in OPAQUE for piece in corridor.pieces) else []),
        )

    def _mark(self, name: str) -> Mark:
        target = self._target
        return Mark(target.base(name), target.troops.levels[name], name in elevated(self._scene, target))

    def _to_any(self, base: Footprint, watcher: Watcher, names: list[str]) -> Segment | None:
        """Tries the model that the last watcher saw, then rules out the whole boundary, then tries each."""
        if not names:
            return None
        if self._last_seen in names and (line := self._line(base, watcher, self._mark(self._last_seen))):
            return line
        target = self._target
        highest = max(target.troops.levels[name] for name in names)
        glimpse = self._line(base, watcher, Mark(target.boundary, highest, bool(elevated(self._scene, target))))
        if glimpse is None:
            return None
        for name in sorted(names, key=lambda name: math.dist(target.muster.bases[name].centre, glimpse[1])):
            if line := self._line(base, watcher, self._mark(name)):
                self._last_seen = name
                return line
        return None

    def _line(self, base: Footprint, watcher: Watcher, mark: Mark) -> Segment | None:
        eye = base.front_edge
        if mark.region not in self._in_arc:
            self._in_arc[mark.region] = self._corridor.unit.boundary.in_arc(mark.region)
        in_units_arc = self._in_arc[mark.region]
        if (target := in_units_arc and base.in_arc(in_units_arc)) is None:
            return None
        obstacles = self._blocking(watcher, mark)
        entered = [piece for piece in self._entered if piece.id not in watcher.inside]

        def look(at: Region, ignored: Sequence[Piece]) -> Segment | None:
            passed = [self._swollen[piece] for piece in ignored]
            found = sight(eye, at, [each for each in obstacles if each not in passed] if passed else obstacles)
            self.blockers.update(dict.fromkeys(self._sources[blocker] for blocker in found.blockers))
            return found.line

        line = look(target, entered)
        if line is None or all(piece.holds(line[1]) or not crosses(piece, *line) for piece in entered):
            return line
        # That line crossed a piece that the target is partly in, and ended outside it.
        lines = (look(part, holding) for part, holding in _parts_by_piece(target, entered))
        return next(filter(None, lines), None)

    def _blocking(self, watcher: Watcher, mark: Mark) -> list[Region]:
        key = watcher, mark.level, mark.is_elevated
        if key not in self._obstacles:
            corridor, least = self._corridor, max(watcher.level, mark.level)
            found = [Obstacle(piece.id, piece) for piece in corridor.ground(watcher) if piece.kind in OPAQUE]
            for unit in corridor.units:
                if not unit.troops.is_skirmishing:
                    names = standing(self._scene, unit, watcher, mark.is_elevated, lambda level, _: level >= least)
                    found += corridor.sealed(unit, names)
            self._obstacles[key] = [self._swell(obstacle) for obstacle in found]
        return self._obstacles[key]

    def _swell(self, obstacle: Obstacle) -> Region:
        """Two lengths that differ by a thousandth of an inch are equal, so a slit that thin is no slit."""
        region = obstacle.region
        if region not in self._swollen:
            is_polygon = len(region.points) > 2
            swollen = Region(region.mitred(EQUAL_IN / 2)) if is_polygon else region.grown(EQUAL_IN / 2)
            self._swollen[region], self._sources[swollen] = swollen, obstacle
        return self._swollen[region]


def _parts_by_piece(target: Region, pieces: Sequence[Piece]) -> Iterator[tuple[Region, list[Piece]]]:
    """The target, then each stretch where a line could first be in both it and a piece, with the pieces there."""
    yield target, []
    borders = list(Region(target.outline()).edges)
    for piece in pieces:
        for start, end in () if piece.is_convex and len(pieces) == 1 else piece.edges:
            length = math.dist(start, end)
            borders += [
                (along(start, end, a / length), along(start, end, b / length)) for a, b in spans(target, start, end)
            ]
    for start, end in borders:
        length = math.dist(start, end)
        cuts = sorted({0, 1, *(at / length for piece in pieces for span in spans(piece, start, end) for at in span)})
        for a, b in pairwise(cuts):
            if holding := [piece for piece in pieces if piece.holds(along(start, end, (a + b) / 2))]:
                yield Region((along(start, end, a), along(start, end, b))), holding
