"""What stands between a watcher and a target: bases with their cracks sealed, and terrain."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...geometry import Region, gap, gap_in, hull, overlaps, pairs_within
from .footprints import Footprint
from .limits import EQUAL_IN, SLACK_IN, inside, within
from .terrain import elevated
from .traits import STATURE, Battle, Height, Piece
from .units import Regiment, footprint, regiment, regiments_near


class Obstacle(NamedTuple):
    """The ground that a unit or a piece of terrain takes up, or a part of it."""

    id: str
    region: Region


class Watcher(NamedTuple):
    """All that matters about a model when it looks, apart from where it stands."""

    level: int
    height: Height
    is_elevated: bool
    inside: frozenset[str]
    """The terrain that its base is inside, which it ignores."""
    sees_over: int
    """With volley fire, the stature of the models that it ignores; otherwise 0."""


class Corridor:
    """The units and terrain that lines from a model or a unit to another unit may cross, the parties apart."""

    def __init__(self, scene: Battle, from_: str, to: str) -> None:
        self.scene, self.unit, self.target = scene, regiment(scene, from_), regiment(scene, to)
        units, pieces = scene.measured.remember(("corridor", from_, to), lambda: _between(scene.measured, from_, to))
        self.units = [regiment(scene, name) for name in units]
        self.pieces = [scene.feature(name) for name in pieces]
        self.ends = footprint(scene, from_), self.target.boundary
        self._underfoot = [piece for piece in self.pieces if inside(self.ends[0], piece)]

    def watcher(self, base: Footprint, volley_fire: bool) -> Watcher:
        troops = self.unit.troops
        height = troops.traits[base.id].height
        return Watcher(
            level=troops.levels[base.id],
            height=height,
            is_elevated=base.id in elevated(self.scene, self.unit),
            inside=frozenset(piece.id for piece in self._underfoot if base is self.ends[0] or inside(base, piece)),
            sees_over=STATURE[height] if volley_fire else 0,
        )

    def ground(self, watcher: Watcher) -> list[Piece]:
        return [piece for piece in self.pieces if piece.id not in watcher.inside]

    def sealed(self, unit: Regiment, names: tuple[str, ...]) -> list[Obstacle]:
        """Those bases of a unit, as obstacles with no cracks."""
        if not names:
            return []
        key = "sealed", unit.id, names
        return self.scene.remember(key, lambda: sealed(unit, names, -self.scene.lean, self.ends))


def standing(
    scene: Battle, unit: Regiment, watcher: Watcher, from_above: bool, counts: Callable[[int, Height], bool]
) -> tuple[str, ...]:
    """The models of a unit that count by their level and Height, and that the watcher's lines do not pass over."""
    troops, raised = unit.troops, elevated(scene, unit) if from_above or watcher.is_elevated else None
    return tuple(
        name
        for name, traits in troops.traits.items()
        if (raised is None or name in raised)
        and STATURE[traits.height] > watcher.sees_over
        and counts(troops.levels[name], traits.height)
    )


def _between(scene: Battle, from_: str, to: str) -> tuple[list[str], list[str]]:
    parties = regiment(scene, from_), regiment(scene, to)
    ends = footprint(scene, from_), parties[1].boundary
    lane = hull(Region(end.outline(SLACK_IN / 2)) for end in ends)
    play_in = max(party.muster.play_in for party in parties) + SLACK_IN
    units = [
        unit.id
        for unit in regiments_near(scene, ends, play_in)
        if unit not in parties and within(gap_in(lane, unit.boundary), play_in + unit.muster.play_in)
    ]
    pieces = [
        piece.id
        for piece in scene.features_near(ends, play_in)
        if within(gap_in(lane, piece), play_in + 2 * piece.terrain.error_in)
    ]
    return units, pieces


def sealed(unit: Regiment, names: tuple[str, ...], lean: float, ends: Sequence[Region]) -> list[Obstacle]:
    """A line with both ends outside the hull of a sealed clump meets the clump exactly when it meets the hull."""
    regions: list[Region] = []
    for clump in unit.muster.clumps(names, lean):
        whole = hull(map(unit.base, clump.corners))
        if not any(overlaps(end, whole, SLACK_IN) for end in ends):
            regions.append(whole)
            continue
        bases = [unit.base(name) for name in clump.members]
        cracks = (gap(*pair) for pair in pairs_within(SLACK_IN + EQUAL_IN, bases))
        regions += [*bases, *(Region(crack.line) for crack in cracks if crack.length_in > EQUAL_IN)]
    return [Obstacle(unit.id, region) for region in regions]
