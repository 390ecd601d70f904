"""A few ways in which the true table may differ from the measured one, chosen to reach every limit.

Random errors would need hundreds of trials to find a rare flip. These need eight, because each is an extreme.
In six, the question's two parties and everything else move in three directions a third of a turn apart, so that each
of the three is set against both others. In two, the parties swell while the rest shrink, or the reverse, which
changes the gaps inside a unit and between obstacles.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from ..core.table import Model, Terrain, own_error_in
from .geometry import Frame, Point, bearing_deg, heading
from .layout import Block, Layout
from .pieces import AS_MEASURED, Shift
from .questions import Question

# Stated errors hold 95 times in 100. These multiples of them reach about three standard deviations.
POSITION_REACH = 1.2
ANGLE_REACH = 1.4
_SWELL_REACH = 0.9
_SIGHT_SWELL_REACH = 0.7  # all that a line passes swell at once. Even a slit between two is out by more 1 time in 130
_BLOCK_TURN = 0.6  # the share of its error by which the end of a block may swing, beyond its facing's own error
_SHARED_OVER_IN = 24.0  # calibration errors this far apart are no longer alike
_FIRST, _SECOND, _REST = range(3)
_TURNS = ((1, 1, 1, -1, -1, -1), (1, -1, 1, -1, 1, -1), (-1, 1, 1, 1, -1, -1))

Extreme: TypeAlias = tuple[int | None, float]
"""A nudge's `way` and `lean`."""
CLOSING, PARTING = (0, 0.0), (3, 0.0)
PARTIES_SWOLLEN, OTHERS_SWOLLEN = (None, 1.0), (None, -1.0)


@dataclass(frozen=True)
class Nudge:
    """Moves everything in one of six directions if `way` is set; otherwise swells by `lean`."""

    layout: Layout
    parties: tuple[frozenset[str], frozenset[str]]
    axis: Frame
    swell_reach: float
    way: int | None = None
    lean: float = 0.0
    scale: float = 1.0
    most_in: float = math.inf
    """Whatever could be further out than this is taken to be only so far out."""

    @property
    def way_deg(self) -> float | None:
        return None if self.way is None else self.axis.facing_deg + 30 + 60 * self.way

    def of_model(self, model: Model) -> Shift:
        nudge = self if self.most_in == math.inf else self._held_for(_play_in(self.layout, model.id))
        return nudge._of_model(model)

    def of_terrain(self, piece: Terrain) -> Shift:
        nudge = self._held_for(reach_in := POSITION_REACH * piece.error_in)
        if self.way is None:
            return Shift(swell_in=-self.lean * nudge.scale * reach_in)
        return Shift(*nudge._move(piece.outline_in[0], piece.error_in, piece.error_in, _REST))

    def _held_for(self, play_in: float) -> "Nudge":
        return replace(self, scale=self.scale * self.most_in / play_in) if play_in > self.most_in else self

    def _of_model(self, model: Model) -> Shift:
        block = self.layout.block_of(model.id)
        own_role = _FIRST if model.id in self.parties[0] else _SECOND if model.id in self.parties[1] else _REST
        role = self._role(block.ids) if block else own_role
        if self.way is None:
            return self._swelling(model, block, own_role, role)
        sense = _TURNS[role][self.way] * self.scale
        if block is None:
            dx, dy = self._move((model.x_in, model.y_in), model.error_in, own_error_in(model), role)
            return Shift(dx, dy, sense * min(ANGLE_REACH * model.facing_error_deg, 180))
        dx, dy = self._move(block.centre, block.error_in, block.own_error_in, role)
        swing_deg = math.degrees(_BLOCK_TURN * block.own_error_in / block.reach_in)
        turn_deg = sense * max(ANGLE_REACH * block.facing_error_deg, swing_deg)
        x, y = Frame(block.centre, turn_deg).point(model.x_in - block.centre[0], model.y_in - block.centre[1])
        return Shift(x + dx - model.x_in, y + dy - model.y_in, turn_deg)

    def _role(self, names: Iterable[str]) -> int:
        return next((role for role, party in enumerate(self.parties) if not party.isdisjoint(names)), _REST)

    def _move(self, place: Point, error_in: float, own_in: float, role: int) -> Point:
        """The own part goes the role's way. The shared part turns slowly along the table, so neighbours keep step."""
        way_deg = self.way_deg or 0
        dx, dy = heading(way_deg + 120 * role)
        if own_in < error_in:
            shared_in = math.sqrt(error_in**2 - own_in**2)
            sx, sy = heading(way_deg + 120 * max(-1, min(self.axis.local(place)[0] / _SHARED_OVER_IN, 1)))
            dx, dy = dx * own_in + sx * shared_in, dy * own_in + sy * shared_in
            length_in = error_in / max(math.hypot(dx, dy), error_in)
        else:
            length_in = error_in
        length_in *= POSITION_REACH * self.scale
        return dx * length_in, dy * length_in

    def _swelling(self, model: Model, block: Block | None, own_role: int, block_role: int) -> Shift:
        lean = self.lean * self.scale
        if block is None:
            swell_in = (-lean if own_role == _REST else lean) * self.swell_reach * own_error_in(model)
            return Shift(swell_in=swell_in)
        if block_role != _REST:
            # Between two of its own models, a slit is no surer than the others' sides.
            is_between = own_role == _REST and all(party and party <= block.ids for party in self.parties)
            return Shift(swell_in=-lean * self.swell_reach * own_error_in(model)) if is_between else AS_MEASURED
        # A block in the way swells as a whole, so that no crack opens in it.
        growth = max(-lean * self.swell_reach * block.own_error_in / block.reach_in, -0.5)
        figure = self.layout.figure(model.id)
        half_in = (max if growth > 0 else min)(figure.width_in, figure.depth_in) / 2
        dx, dy = (model.x_in - block.centre[0]) * growth, (model.y_in - block.centre[1]) * growth
        return Shift(dx, dy, swell_in=growth * half_in)


def axis_of(layout: Layout, parties: tuple[str | None, str | None]) -> Frame:
    """From the middle of the first party toward the middle of the second."""
    centres = [_middle(layout, names) for name in parties if (names := models_of(layout, name))]
    origin = centres[0] if centres else (0.0, 0.0)
    return Frame(origin, bearing_deg(origin, centres[-1]) if centres else 0)


def unnudged(layout: Layout, question: Question) -> Nudge:
    """It moves nothing, until it is given a `way` or a `lean`."""
    first, second = (frozenset(models_of(layout, name)) for name in question.parties())
    reach = _SIGHT_SWELL_REACH if question.ask == "sight" else _SWELL_REACH
    return Nudge(layout, (first, second), axis_of(layout, question.parties()), reach)


def nudges(layout: Layout, question: Question) -> list[Nudge]:
    still = unnudged(layout, question)
    return [*(replace(still, lean=lean) for lean in (1, -1)), *(replace(still, way=way) for way in range(6))]


def widest_play_in(layout: Layout, parties: tuple[str | None, str | None]) -> float:
    """The most that a nudge can change a gap between the two parties."""
    groups = [models_of(layout, name) for name in parties]
    return sum(max((_play_in(layout, name) for name in group), default=math.inf) for group in groups)


def _play_in(layout: Layout, name: str) -> float:
    figure, block = layout.figure(name), layout.block_of(name)
    if block:
        return 2 * block.error_in + block.reach_in * math.radians(ANGLE_REACH * block.facing_error_deg)
    reach_in = max(0 if figure.is_round else figure.reach_in, figure.traits.overhang_in)
    swing_in: float = reach_in * math.radians(ANGLE_REACH * figure.model.facing_error_deg)
    return POSITION_REACH * math.sqrt(1 if figure.is_round else 2) * figure.model.error_in + swing_in


def models_of(layout: Layout, name: str | None) -> list[str]:
    return [name] if name in layout.models else layout.members.get(name or "", [])


def _middle(layout: Layout, names: list[str]) -> Point:
    models = [layout.models[name] for name in names]
    return sum(model.x_in for model in models) / len(models), sum(model.y_in for model in models) / len(models)
