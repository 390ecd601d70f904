"""«Mouvement», «Terrain»."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, TypeAlias

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.refusal import Refusal, quoted
from ....core.shapes import Shape
from ... import drawing
from ...answers import MetricDistance, Ruling, Stepped, yes_if
from ...geometry import Region, gap_in, pairs_within, runs_inside, within
from ...pieces import named
from ...questions import ModelId, Points, Question, UnitId
from ...sweep import Sweep
from . import readings
from .measuring import CONTACT_IN, on_the_ground
from .traits import Battle, Model, ModelTraits, Unit, effect_on
from .zones import zone_in, zones_over

Action: TypeAlias = Literal[
    "advance", "engage", "marshal", "hold", "double", "withdraw", "march", "counter_charge", "consolidate"
]
Problem: TypeAlias = Literal["blocked", "impassable", "too_far", "zone_of_control"]

MOVES = {"advance": 1, "engage": 1, "marshal": 1, "hold": 1, "double": 2, "withdraw": 2, "march": 3}
CAUTIOUS_CM = 5
ROAD_BONUS_CM = 5
CONSOLIDATE_CM = 5
COUNTER_CHARGE_CM, FAST_COUNTER_CHARGE_CM, FAST_CM = 5, 10, 30


def allowance_cm(traits: ModelTraits, action: Action, *, on_road: bool, cautious: bool = False) -> float:
    if action == "consolidate":
        return CONSOLIDATE_CM
    if action == "counter_charge":
        return FAST_COUNTER_CHARGE_CM if traits.speed_cm >= FAST_CM else COUNTER_CHARGE_CM
    speed_cm = traits.speed_cm * (2 if traits.infiltrator and action == "engage" else 1)
    if cautious:
        speed_cm = min(speed_cm, CAUTIOUS_CM)
    return MOVES[action] * (speed_cm + (ROAD_BONUS_CM if on_road else 0))


def longest_move_in(unit: Unit) -> float | None:
    """A march along a road. An aircraft flies any distance."""
    if any(model.traits.airborne for model in unit.figures):
        return None
    return max(allowance_cm(model.traits, "march", on_road=True) for model in unit.figures) / CM_PER_IN


class MoveAnswer(Ruling, MetricDistance):
    allowance_cm: Stepped = Field(description="How far the action lets it go.")
    dangerous: bool = Field(description="It meets terrain that is dangerous to it.")
    problems: list[Problem] = Field(description="What forbids the move.")


class Move(Question):
    """Whether a model may follow a path: its length, the terrain, the bases in the way and the enemy's zones."""

    ask: Literal["move"] = "move"
    from_: ModelId = Field(alias="from")
    path_in: Points = Field(description="The points that its centre goes through, after its present one.")
    action: Action = Field(default="advance", description="The formation's action, or the kind of move.")
    target: UnitId | None = Field(default=None, description="The formation that an `engage` is against.")
    cautious: bool = Field(default=False, description="It moves at 5 cm at most, to cross dangerous terrain.")

    def answer(self, scene: Battle) -> MoveAnswer:
        mover = scene.figure(self.from_)
        if mover.traits.airborne:
            raise Refusal(f"{quoted(mover.id)} is `airborne`, and flies any distance. Only ground moves are checked.")
        sweep = Sweep(scene, mover, self.path_in)
        flies = mover.traits.skimmer or mover.traits.jump_packs

        on_road = runs_inside(sweep.path, [piece for piece in sweep.pieces_near if piece.kind == "road"])
        hazards = [p for p in sweep.pieces_near if effect_on(mover, p).dangerous or effect_on(mover, p).impassable]
        met = [] if on_road else [piece for piece in hazards if sweep.meets(piece, only_at_end=flies)]
        impassable = [piece for piece in met if effect_on(mover, piece).impassable]
        dangerous = [piece for piece in met if effect_on(mover, piece).dangerous]
        bases = on_the_ground(sweep.bases_crossed())
        in_the_way = [other for other in bases if not _may_cross(mover, other, flies) or sweep.ends_on(other)]
        owners = self._zones_entered(scene, mover, sweep.legs, sweep.stops)

        allowed_cm = allowance_cm(mover.traits, self.action, on_road=on_road, cautious=self.cautious)
        faults: dict[Problem, str] = {}
        if in_the_way:
            faults["blocked"] = f"is blocked by {named(in_the_way)}"
        if impassable:
            faults["impassable"] = f"cannot enter {named(impassable)}"
        if not sweep.is_within(allowed_cm):
            faults["too_far"] = "goes too far"
        if owners:
            faults["zone_of_control"] = f"may not be in the zone of {named(owners)}"
        finding = f", and {' and '.join(faults.values())}" if faults else ""
        finding += f", with a dangerous terrain test for {named(dangerous)}" if dangerous else ""

        def shapes() -> Iterator[Shape]:
            yield from drawing.outlines(dangerous, "to", filled=False)
            yield from drawing.outlines([*impassable, *in_the_way, *owners], "no")
            for owner in owners:
                yield from drawing.ring([owner], zone_in(owner), "no")
            yield from sweep.shapes(allowed_cm, yes_if(not faults))

        return MoveAnswer(
            verdict=yes_if(not faults),
            distance_in=sweep.length_in,
            distance_cm=sweep.length_in * CM_PER_IN,
            allowance_cm=allowed_cm,
            dangerous=bool(dangerous),
            problems=list(faults),
            why=f"{sweep.words(allowed_cm)} to {self.action.replace('_', '-')}{' on a road' if on_road else ''}"
            f"{finding} [Mouvement{', Terrain' if met or on_road else ''}{', Zones de Contrôle' if owners else ''}].",
            readings=(
                readings.SWEEP,
                *([readings.ROADS] if on_road else []),
                *([readings.COUNTER_CHARGE] if self.action == "counter_charge" else []),
                *([readings.CONTACT] if self.action == "engage" else []),
            ),
            overlay=scene.draw(shapes),
        )

    def _zones_entered(
        self, scene: Battle, mover: Model, legs: Sequence[Region], stops: Sequence[Region]
    ) -> list[Model]:
        """The enemies whose zone it enters or ends in, and may not."""
        charged = [] if self.target is None else on_the_ground(scene.squad(self.target).figures)
        if self.action in ("withdraw", "counter_charge"):
            return []
        makes_contact = any(pairs_within(CONTACT_IN, stops[-1:], charged))
        ignored = charged if self.action == "engage" and (mover.traits.infiltrator or makes_contact) else []

        def is_entered(owner: Model) -> bool:
            def is_in(place: Region) -> bool:
                return within(gap_in(owner, place), zone_in(owner))

            return is_in(stops[-1]) or any(is_in(leg) and not is_in(at) for leg, at in zip(legs, stops, strict=False))

        owners = (owner for owner in zones_over(scene, mover, legs) if owner not in ignored and is_entered(owner))
        return list(owners if scene.is_measured else islice(owners, 1))  # one is enough to decide


def _may_cross(mover: Model, other: Model, flies: bool) -> bool:
    return not other.is_enemy_of(mover) and (flies or "infantry" in (mover.traits.type, other.traits.type))
