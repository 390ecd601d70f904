"""«Ligne de Vue», «Pop Up», «Aéronefs»: what stands between two models, and whether a line gets past it."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import chain, product
from typing import NamedTuple, TypeAlias

from ....core.lengths import CM_PER_IN
from ...geometry import (
    Point,
    Region,
    Segment,
    Sight,
    along,
    between,
    disc,
    flanks,
    gap,
    gap_in,
    length_inside_in,
    nearest,
    overlaps,
    screens,
    sight,
    sightings,
    spans,
    within,
)
from .lines import (
    GRAZE_IN,
    NO_LINE,
    Line,
    Measured,
    corners_in,
    corridor,
    extreme_lines,
    in_line,
    line_within,
    rim_between_shadows,
)
from .traits import Battle, Model, Piece

DEPTH_IN = 10 / CM_PER_IN
EQUALLY_FAR_IN = 0.2 / CM_PER_IN
_RIM_IN = 0.001  # a base that only touches a wall or a shadow is not partly hidden by it
_ROUND_IN = 0.01

Obstacle: TypeAlias = Model | Piece


class Hidden(NamedTuple):
    point: Point
    blockers: tuple[Obstacle, ...]


class Obstacles(NamedTuple):
    """`walls` stop any line. `thickets`, which one of the models is in, stop a line with over 10 cm inside."""

    walls: Sequence[Obstacle] = ()
    thickets: Sequence[Piece] = ()

    def without(self, pieces: Collection[Piece]) -> "Obstacles":
        return Obstacles([w for w in self.walls if w not in pieces], [t for t in self.thickets if t not in pieces])

    def depth_in(self, line: Segment) -> float:
        return max((length_inside_in([piece], *line) for piece in self.thickets), default=0)

    def clear_line(self, viewer: Region, target: Region) -> Sight[Obstacle]:
        past_walls = sight(viewer, target, self.walls)
        if past_walls.line is None or within(self.depth_in(past_walls.line), DEPTH_IN):
            return past_walls
        for piece in self.thickets:
            if not within(least_depth_in(piece, viewer, target), DEPTH_IN):
                return Sight(None, (piece,))
        line = self._shallow_line(viewer, target)
        return Sight(line, () if line else (*self.thickets, *in_line(viewer, target, self.walls)))

    def _shallow_line(self, viewer: Region, target: Region) -> Segment | None:
        walls, area = between(viewer, target, self.walls), corridor([viewer, target])

        def measure(line: Line) -> Measured:
            near, far = line.chord(viewer), line.chord(target)
            if not near or not far or any(line.meets(wall, near[1], far[0]) for wall in walls):
                return NO_LINE
            segment = line.at(near[1]), line.at(far[0])
            return Measured(self.depth_in(segment), segment)

        obstacles: list[Region] = [*walls, *self.thickets]
        edges = [edge for piece in self.thickets for edge in _edges_in(area, piece)]
        guides = [corner.grown(2 * GRAZE_IN) for obstacle in obstacles for corner in corners_in(area, obstacle)]
        for end, other in ((viewer, target), (target, viewer)):
            guides += [disc(gap(end, goal).line[0]) for goal in (other, *edges)]
        seeds = extreme_lines(viewer, target, obstacles)
        return line_within(DEPTH_IN, (viewer, target), measure, guides, seeds)

    def hidden_part(self, viewer: Model, target: Model) -> Hidden | None:
        """A point of the target's base that no clear line reaches."""
        near = Obstacles(in_line(viewer, target, self.walls), self.thickets)
        base = target.grown(-_RIM_IN) if near.walls else target
        eyes = [viewer.centre, *viewer.points[:4]]  # looking from one of these is often enough, and is quick
        if not near.thickets and not all(any(screens(wall, eye, base) for wall in near.walls) for eye in eyes):
            return None
        points = chain(
            flanks(base, viewer.centre),
            base.outline(_ROUND_IN) if any(overlaps(base, piece) for piece in near.thickets) else (),
            rim_between_shadows(viewer, base, [*near.walls, *near.thickets]),
        )
        for point in points:
            if not (found := near.clear_line(viewer, disc(point))):
                return Hidden(point, found.blockers)
        return None


def least_depth_in(piece: Piece, a: Region, b: Region) -> float:
    """A quick figure: no line between the two has less than this inside the piece."""
    ends = [end for end in (a, b) if piece.holds(end.centroid)]
    edges = _edges_in(corridor([a, b]), piece)
    ways_out_in = [nearest([end], edges).length_in if edges else math.inf for end in ends]
    return min(gap_in(a, b), sum(ways_out_in))


def _edges_in(area: Region, piece: Piece) -> list[Region]:
    return [
        Region([along(*edge, at_in / math.dist(*edge)) for at_in in span])
        for edge in piece.edges
        for span in spans(area, *edge)
    ]


def is_thicket(piece: Piece) -> bool:
    """Whether a blocking piece can stop the sight of a model that is in it."""
    return piece.kind != "hill" and 2 * piece.reach_in > DEPTH_IN


def blocks_sight(model: Model) -> bool:
    return model.traits.is_war_engine and not model.traits.airborne


class Sightlines:
    """Sight among some models. It is the same both ways."""

    def __init__(self, scene: Battle, models: Sequence[Region], ignore: Collection[str] = ()) -> None:
        def stands_in_the_way(model: Model) -> bool:
            return blocks_sight(model) and model.id not in ignore and model.squad_id not in ignore

        self.pieces = [piece for piece in scene.features_near(models) if piece.traits.blocks and piece.id not in ignore]
        self.engines = scene.figures_near(models, 0, stands_in_the_way)
        self._homes: dict[Model, tuple[Piece, ...]] = {}
        self._lines: dict[tuple[Model, Model], Sight[Obstacle]] = {}
        self._last_viewers: dict[str, str] = scene.measured.remember("who saw whom", dict)

    def homes(self, model: Model) -> tuple[Piece, ...]:
        """The blocking pieces that it is in."""
        if model not in self._homes:
            self._homes[model] = tuple(piece for piece in self.pieces if piece.holds(model.centre))
        return self._homes[model]

    def line(self, viewer: Model, target: Model) -> Sight[Obstacle]:
        known = self._lines.get((viewer, target), self._lines.get((target, viewer)))
        if known is None:
            obstacles = self._obstacles(viewer, target)
            obstacles = obstacles.without(self._below(viewer, target, or_level=True))
            known = self._lines[viewer, target] = obstacles.clear_line(viewer, target)
        return known

    def hidden_part(self, viewer: Model, target: Model) -> Hidden | None:
        obstacles = self._obstacles(viewer, target).without(self._below(viewer, target, or_level=False))
        return obstacles.hidden_part(viewer, target)

    def seen(
        self,
        viewers: Sequence[Model],
        targets: Sequence[Model],
        counts: Callable[[Model, Model], bool] = lambda *_: True,
    ) -> dict[Model, Model]:
        """Each target that is seen, with one viewer that sees it. Only the pairs that `counts` accepts are tried."""

        def sees(viewer: Model, target: Model) -> bool:
            return counts(viewer, target) and bool(self.line(viewer, target))

        found: dict[Model, Model] = {}
        doubtful = []
        for target in targets:
            last = self._last_viewers.get(target.id)
            likeliest = sorted(viewers, key=lambda viewer: (viewer.id != last, math.dist(viewer.centre, target.centre)))
            if viewer := next((viewer for viewer in likeliest if counts(viewer, target)), None):
                if self.line(viewer, target):
                    found[target] = viewer
                else:
                    doubtful.append(target)
        viewers = [viewer for viewer in viewers if any(counts(viewer, target) for target in doubtful)]
        for lookers, group in product(self._alike(viewers), self._alike(doubtful)):
            unseen = [target for target in group if target not in found]
            if len(lookers) * len(unseen) <= 1 or _is_raised(lookers[0]) or _is_raised(unseen[0]):
                found |= sightings(lookers, unseen, sees)
            else:
                walls = self._obstacles(lookers[0], unseen[0]).walls
                found |= sightings(self._unburied(lookers, unseen), self._unburied(unseen, lookers), sees, walls)
        self._last_viewers |= {target.id: viewer.id for target, viewer in found.items()}
        return found

    def sees_any(self, viewers: Sequence[Model], targets: Sequence[Model]) -> bool:
        return any(self.seen(viewers, [target]) for target in targets)

    def _alike(self, models: Sequence[Model]) -> list[list[Model]]:
        """In groups for which terrain blocks in the same way, so that a whole group may be dismissed in one look."""
        groups: dict[object, list[Model]] = {}
        for model in models:
            groups.setdefault((self.homes(model), _is_raised(model)), []).append(model)
        return list(groups.values())

    def _unburied(self, models: list[Model], others: list[Model]) -> list[Model]:
        """Leaves out those too deep in terrain for a line to any of the others."""
        if not (thickets := list(filter(is_thicket, self.homes(models[0])))):
            return models
        crowd = corridor(others)
        return [m for m in models if all(within(least_depth_in(piece, m, crowd), DEPTH_IN) for piece in thickets)]

    def _obstacles(self, a: Model, b: Model) -> Obstacles:
        if a.traits.airborne or b.traits.airborne:
            return Obstacles()
        homes = dict.fromkeys(self.homes(a) + self.homes(b))
        walls: list[Obstacle] = [piece for piece in self.pieces if piece not in homes]
        walls += [engine for engine in self.engines if engine is not a and engine is not b]
        return Obstacles(walls, list(filter(is_thicket, homes)))

    def _below(self, a: Model, b: Model, or_level: bool) -> list[Piece]:
        """The pieces that a popped-up model looks over: those nearer to it, and perhaps those equally far from both."""

        def is_below(piece: Piece, risen: Model, other: Model) -> bool:
            further_in = gap_in(piece, risen) - gap_in(piece, other)
            return or_level if within(abs(further_in), EQUALLY_FAR_IN) else further_in < 0

        pairs = [(risen, other) for risen, other in ((a, b), (b, a)) if risen.traits.popped_up]
        return [piece for pair in pairs for piece in between(a, b, self.pieces) if is_below(piece, *pair)]


def _is_raised(model: Model) -> bool:
    return model.traits.airborne or model.traits.popped_up
