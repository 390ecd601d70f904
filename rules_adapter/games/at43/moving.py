"""«G: Mouvement», «Traverser le décor», «À tombeau ouvert»."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.shapes import Shape
from ... import drawing
from ...answers import MetricDistance, MissingFact, Ruling, Stepped, yes_if
from ...geometry import runs_inside
from ...pieces import ids, named
from ...questions import ModelId, Points, Question
from ...sweep import Sweep
from . import readings
from .traits import Battle, Model, Unit, is_solid
from .units import is_unit_engaged

Problem: TypeAlias = Literal["blocked", "impassable", "no_rush", "too_far"]

INFANTRY_RUSH_CM, ARMOUR_RUSH_CM = 6, 10
INFANTRY_ACCELERATED_CM, ARMOUR_ACCELERATED_CM = 30, 50


def movement_cm(model: Model) -> float:
    if model.traits.movement_cm is None:
        raise MissingFact(model.id, "movement_cm", "Give the Movement on its card.")
    return model.traits.movement_cm


def rush_cm(model: Model, accelerated: bool) -> float:
    if model.traits.is_infantry:
        return INFANTRY_ACCELERATED_CM if accelerated else movement_cm(model) + INFANTRY_RUSH_CM
    return ARMOUR_ACCELERATED_CM if accelerated else movement_cm(model) + ARMOUR_RUSH_CM


def longest_move_in(unit: Unit) -> float | None:
    """A rush, accelerated or not."""
    if any(model.traits.movement_cm is None for model in unit.figures):
        return None
    return max(rush_cm(model, accelerated) for model in unit.figures for accelerated in (False, True)) / CM_PER_IN


class MoveAnswer(Ruling, MetricDistance):
    allowance_cm: Stepped = Field(description="How far it may go.")
    problems: list[Problem] = Field(description="What forbids the move.")
    overrun: list[str] = Field(description="The infantry of either side that rushing armour drives over.")


class Move(Question):
    """Whether a model may follow a path: its length, the scenery, and the bases in the way."""

    ask: Literal["move"] = "move"
    from_: ModelId = Field(alias="from")
    path_in: Points = Field(description="The points that its centre goes through, after its present one.")
    mode: Literal["combat", "rush"] = Field(default="combat", description="A rush goes further, but forbids shooting.")
    accelerated: bool = Field(default=False, description="An overseer's routine: a rush of 30 cm, or 50 for armour.")

    def answer(self, scene: Battle) -> MoveAnswer:
        mover = scene.figure(self.from_)
        allowed_cm, rushes = movement_cm(mover), self.mode == "rush"
        sweep = Sweep(scene, mover, self.path_in)
        met = [piece for piece in sweep.pieces_near if is_solid(piece) and sweep.meets(piece)]
        crossed = [piece for piece in met if not runs_inside(sweep.path, [piece])]
        climbed = [piece for piece in crossed if piece.traits.climbable and mover.traits.is_infantry and not rushes]
        impassable = [piece for piece in crossed if piece not in climbed]
        bases, tramples = sweep.bases_crossed(), rushes and not mover.traits.is_infantry
        overrun = [other for other in bases if tramples and other.traits.is_infantry]
        passed = [other for other in bases if other.traits.type == "soldier" and not other.is_enemy_of(mover)]
        in_the_way = [
            other for other in bases if other not in overrun and (other not in passed or sweep.ends_on(other))
        ]
        engaged = is_unit_engaged(scene, mover)

        manner = "a combat move"
        if rushes:
            allowed_cm, manner = rush_cm(mover, self.accelerated), "a rush"
        elif engaged or climbed:
            allowed_cm /= 2
            manner += f", halved for {'being engaged' if engaged else f'climbing {named(climbed)}'}"
        faults: dict[Problem, str] = {}
        if in_the_way:
            faults["blocked"] = f"is blocked by {named(in_the_way)}"
        if impassable:
            faults["impassable"] = f"cannot cross {named(impassable)}"
        if rushes and (engaged or scene.unit_traits(mover).static):
            faults["no_rush"] = f"cannot rush, being {'engaged' if engaged else 'static'}"
        if not sweep.is_within(allowed_cm):
            faults["too_far"] = "goes too far"
        findings = [*faults.values(), *([f"overruns {named(overrun)}"] if overrun else [])]

        def shapes() -> Iterator[Shape]:
            yield from drawing.outlines([*climbed, *overrun], "to")
            yield from drawing.outlines([*impassable, *in_the_way], "no")
            yield from sweep.shapes(allowed_cm, yes_if(not faults))
            yield from (drawing.label(model.centre, "overrun", "to") for model in overrun)

        return MoveAnswer(
            verdict=yes_if(not faults),
            distance_in=sweep.length_in,
            distance_cm=sweep.length_in * CM_PER_IN,
            allowance_cm=allowed_cm,
            problems=list(faults),
            overrun=ids(overrun),
            why=f"{sweep.words(allowed_cm)} for {manner}"
            f"{', and ' if findings else ''}{' and '.join(findings)} "
            f"[G: Mouvement{', Traverser le décor' if crossed else ''}{', À tombeau ouvert' if overrun else ''}].",
            readings=(
                readings.SWEEP,
                *([readings.ON_TOP] if met != crossed else []),
                *([readings.RUSH] if rushes else []),
                *([readings.OVERRUN] if overrun else []),
            ),
            overlay=scene.draw(shapes),
        )
