"""The one line of sight from a shooter to a target. [Ligne de Vue p.18]"""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

from ...geometry import Point, Region, Segment, between, disc, gap_in, within
from .aiming import Fan
from .crowd import FORMATION_IN, Crowd, blocking_test
from .ground import is_building, openings
from .models import SMALL, Part, footprint, is_crew, is_hull, size
from .screens import EDGE_IN, Screens, Stance
from .traits import Battle, Model

Cause: TypeAlias = Literal["dense", "formation", "model", "terrain"]
_DEPTH_DECIMALS = 6


class Line:
    """Each thing about it is worked out when first asked for, since most of a volley's lines need few of them."""

    def __init__(self, field: "Field", shooter: Stance, target: Stance, crowd: Crowd, segment: Segment) -> None:
        self._field, self._ends, self.crowd, self.segment = field, (shooter, target), crowd, segment
        self.shooter, self.target = shooter.model, target.model
        self.twin: Line | None = None
        """A drone's line from its centre, which must be open as well as this one from its mount."""

    @cached_property
    def screens(self) -> Screens:
        return Screens(self._field.scene, self._field.screening, *self._ends, self.segment)

    @cached_property
    def models(self) -> list[Part]:
        return list(self.crowd.models_across(self.segment, (self.shooter.id, self.target.id)))

    @cached_property
    def formations(self) -> list[tuple[Model, Model]]:
        return list(self.crowd.formations_across(self.segment))

    @property
    def is_stopped(self) -> bool:
        """By blocking terrain."""
        return bool(self.screens.stops) or (self.twin is not None and self.twin.is_stopped)

    @cached_property
    def is_open(self) -> bool:
        ends = self.shooter.id, self.target.id
        return not (
            self.crowd.meets_the_same(self.segment, ends)
            or self.is_stopped
            or self.screens.is_too_deep
            or any(self.crowd.models_across(self.segment, ends))
            or any(self.crowd.formations_across(self.segment))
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

    def __init__(self, scene: Battle, ends: Sequence[Region], ignored: frozenset[str]) -> None:
        self.scene, self._ends, self._ignored = scene, ends, ignored
        self.pieces = scene.features_near(ends)
        self.screening = [piece for piece in self.pieces if piece.traits.sight != "clear"]
        self._stances: dict[Model, Stance] = {}
        self._kinds: dict[Model, Hashable] = {}
        self._crowds: dict[Hashable, Crowd] = {}

    @cached_property
    def near(self) -> list[Model]:
        return self.scene.figures_near(self._ends, FORMATION_IN)

    def stance(self, model: Model) -> Stance:
        if model not in self._stances:
            stance = self._stances[model] = Stance(self.scene, model, self.pieces)
            is_small = size(self.scene, model) == SMALL
            self._kinds[model] = is_crew(self.scene, model), is_small, stance.is_high, stance.overlooks
        return self._stances[model]

    def line(self, shooter: Model, start: Point, target: Model) -> Line:
        """To the target's centre, or the best to any part of a hull."""
        ends = self.stance(shooter), self.stance(target)
        kinds = self._kinds[shooter], self._kinds[target]  # pairs of the same kinds are blocked by the same models
        if kinds not in self._crowds:
            can_block = blocking_test(self.scene, *ends, self._ignored)
            self._crowds[kinds] = Crowd(self.scene, self.near, can_block, (shooter.squad_id, target.squad_id))
        if is_hull(self.scene, target):
            return self._best_line(*ends, self._crowds[kinds], start)
        return Line(self, *ends, self._crowds[kinds], (start, target.centre))

    def _best_line(self, shooter: Stance, target: Stance, crowd: Crowd, start: Point) -> Line:
        hull = footprint(target.model)
        fan = Fan(start, hull, lambda end: Line(self, shooter, target, crowd, (start, end)), lambda line: line.faults)
        if fan.is_settled:
            return fan.best
        eye, bounds = disc(start), disc(target.model.centre, max(part.reach_in for part in hull))
        pieces = between(eye, bounds, self.screening)
        doors = [door for piece in pieces if is_building(piece) for door in openings(self.scene, piece)]
        parts = between(eye, bounds.grown(FORMATION_IN), crowd.parts)
        parts = [part for part in parts if part.id not in (shooter.model.id, target.model.id)]
        others = list(filter(crowd.is_third_party, parts))
        zones = [part.grown(FORMATION_IN) for part in others]
        dense = [piece for piece in pieces if piece.traits.sight == "dense"]
        # Near either end, the edge of a wood or of a formation can open a window that no corner marks.
        is_intricate = any(within(gap_in(a, b), EDGE_IN) for a in dense for b in (eye, *hull)) or any(
            within(gap_in(zone, part), 0) for zone in zones for part in hull
        )
        centres = [disc(part.centre) for part in others]
        fan.sweep([*pieces, *doors, *centres], [*parts, *zones], finely=is_intricate)
        if dense:
            fan.seek_least(exactly=self.scene.is_measured or fan.best.screens.is_too_deep)
        return fan.best
