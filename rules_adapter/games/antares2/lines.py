"""The one line of sight from a shooter to a target. [Ligne de Vue p.18]"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

from ...geometry import Point, Region, Segment, between, disc, pairs_within
from ...pieces import ids
from .aiming import Fan, Window
from .crowd import FORMATION_IN, Crowd, Ends, Sieve, blocking_test
from .ground import is_building, openings
from .models import Part, footprint
from .screens import Screens, Stance
from .traits import Battle, Model

Cause: TypeAlias = Literal["dense", "formation", "model", "terrain"]
_DEPTH_DECIMALS = 6
_PLAY = 3  # no trial moves an end by more than this many times its error


class Line:
    """Each thing about it is worked out when first asked for, since most of a volley's lines need few of them."""

    def __init__(self, field: "Field", shooter: Stance, target: Stance, crowd: Crowd, segment: Segment) -> None:
        self._field, self._ends, self._crowd, self.segment = field, (shooter, target), crowd, segment
        self.shooter, self.target = shooter.model, target.model
        self.twin: Line | None = None
        """A drone's line from its centre, which must be open as well as this one from its mount."""
        self._screens: Screens | None = None
        self._is_open: bool | None = None

    @property
    def screens(self) -> Screens:
        if self._screens is None:
            pieces = self._field.screening.beside(self.segment)
            self._screens = Screens(self._field.scene, pieces, *self._ends, self.segment)
        return self._screens

    @cached_property
    def models(self) -> list[Part]:
        return list(self._crowd.models_across(self.segment, (self.shooter.id, self.target.id)))

    @cached_property
    def formations(self) -> list[tuple[Model, Model]]:
        return list(self._crowd.formations_across(self.segment))

    @property
    def is_stopped(self) -> bool:
        """By blocking terrain."""
        return bool(self.screens.stops) or (self.twin is not None and self.twin.is_stopped)

    @property
    def is_open(self) -> bool:
        if self._is_open is None:
            self._is_open = not self._is_blocked()
        return self._is_open

    def _is_blocked(self) -> bool:
        ends = self.shooter.id, self.target.id
        return (
            self._crowd.meets_a_suspect(self.segment, ends)
            or self.is_stopped
            or self.screens.is_too_deep
            or any(self._crowd.models_across(self.segment, ends))
            or any(self._crowd.formations_across(self.segment))
            or (self.twin is not None and not self.twin.is_open)
        )

    @property
    def blocked_by(self) -> list[Cause]:
        found: dict[Cause, object] = {
            "dense": self.screens.is_too_deep,
            "formation": self.formations,
            "model": self.models,
            "terrain": self.screens.stops,
        }
        twins = self.twin.blocked_by if self.twin else ()
        return [cause for cause, applies in found.items() if applies or cause in twins]

    @property
    def faults(self) -> tuple[bool, bool, float]:
        """Of the lines to a hull, the best has the least."""
        return self.is_stopped, not self.is_open, round(self.screens.depth_in, _DEPTH_DECIMALS)


class Field:
    """The ground between some models of one unit and some of another, and the lines across it."""

    def __init__(
        self, scene: Battle, models: Sequence[Model], mounts: Iterable[Region], ignored: frozenset[str]
    ) -> None:
        self.scene, self._ignored = scene, ignored
        ends = [*footprint(*models), *mounts]
        self.pieces = scene.features_near(ends)
        self.screening = Sieve([piece for piece in self.pieces if piece.traits.sight != "clear"])
        self.stances = {model: Stance(scene, model, self.pieces) for model in models}
        self._crowds: dict[Hashable, Crowd] = {}
        names = scene.measured.remember("near the lines", lambda: _models_near(scene.measured, models, ends))
        self.near = [scene.figure(name) for name in names]

    def line(self, shooter: Stance, start: Point, target: Stance) -> Line:
        """To the target's centre, or the best to any part of a hull."""
        if (crowd := self._crowds.get((shooter.kind, target.kind))) is None:
            can_block = blocking_test(self.scene, shooter, target, self._ignored)
            crowd = Crowd(self.scene, self.near, can_block, (shooter.model.squad_id, target.model.squad_id))
            self._crowds[shooter.kind, target.kind] = crowd
        if target.is_hull:
            return self._best_line(shooter, target, crowd, start)
        return Line(self, shooter, target, crowd, (start, target.model.centre))

    def _best_line(self, shooter: Stance, target: Stance, crowd: Crowd, start: Point) -> Line:
        """Starts from the line that was best in the last trial of the errors."""
        aims_deg = self.scene.measured.remember("aims", dict[Ends, float])
        ends = shooter.model.id, target.model.id
        fan = Fan(
            start,
            footprint(target.model),
            lambda end: Line(self, shooter, target, crowd, (start, end)),
            lambda line: line.faults,
            aims_deg.get(ends, 0.0),
        )
        if not fan.is_settled:
            self._search(fan, crowd)
        aims_deg[ends] = fan.best_deg
        return fan.best

    def _search(self, fan: Fan[Line], crowd: Crowd) -> None:
        shooter, target = fan.best.shooter, fan.best.target
        eye, hull = disc(fan.best.segment[0]), footprint(target)
        bounds = disc(target.centre, max(part.reach_in for part in hull))
        pieces = between(eye, bounds, self.screening.regions)
        doors = [door for piece in pieces if is_building(piece) for door in openings(self.scene, piece)]
        dense = [piece for piece in pieces if piece.traits.sight == "dense"]
        # Near either end, the edge of a wood or of a formation can open a window that no corner marks.
        is_in_a_wood = any(pairs_within(0, dense, [eye, *hull]))

        def may_hold_better(line: Line) -> bool:
            """A trial of the errors reads no depth, so it gains nothing by swapping one screened line for another."""
            is_screened = not is_in_a_wood and any(not each.piece.traits.obstacle for each in line.screens.dense)
            return not line.is_stopped and (self.scene.is_measured or not (is_screened and fan.best.is_open))

        def try_for_least_depth(windows: list[Window]) -> None:
            """In a trial, only if that could open a line."""
            too_deep = (line.screens.is_too_deep and not line.is_stopped for line in fan.tried)
            if dense and (self.scene.is_measured or (not fan.best.is_open and any(too_deep))):
                fan.try_for_least_depth(windows)

        terrain_deg = fan.corners_deg([*pieces, *doors])
        past_terrain = fan.windows(terrain_deg)
        hopeful = fan.sift(past_terrain, may_hold_better)
        if hopeful and not fan.is_settled:
            others = between(eye, bounds.grown(FORMATION_IN), crowd.others.regions)
            bases = [*between(eye, bounds, crowd.comrades.regions), *others]
            bases = [part for part in bases if part.id not in (shooter.id, target.id)]
            formations = [region for part in others for region in (disc(part.centre), part.grown(FORMATION_IN))]
            past_models = fan.windows(terrain_deg + fan.corners_deg([], [*bases, *formations]), bases)
            past_both = [(a, b) for a, b in past_models if any(first <= a and b <= last for first, last in hopeful)]
            fan.try_middles(past_both, finely=is_in_a_wood or any(pairs_within(FORMATION_IN, others, hull)))
            try_for_least_depth(past_both)
        if not fan.best.is_open and fan.best.screens.dense:  # terrain alone ranks the blocked lines
            if is_in_a_wood:
                fan.try_middles(hopeful or past_terrain, finely=True)
            try_for_least_depth(hopeful or past_terrain)


def _models_near(scene: Battle, models: Sequence[Model], ends: Sequence[Region]) -> list[str]:
    """The ids of those that might block a line between the ends, however the errors fall."""
    play_in = _PLAY * max(each.model.error_in for each in models)
    parties = {model.squad_id for model in models}
    comrades = scene.figures_near(ends, play_in, lambda model: model.squad_id in parties)
    return ids(comrades + scene.figures_near(ends, play_in + FORMATION_IN, lambda m: m.squad_id not in parties))
