"""«G: Mouvement», «Traverser le décor», «À tombeau ouvert»."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.shapes import Shape
from ... import drawing
from ...answers import MetricDistance, MissingFact, Ruling, Stepped, yes_if
from ...geometry import Region, overlaps, path_length_in, runs_inside, swept, within
from ...pieces import ids, named
from ...questions import ModelId, Points, Question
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
        path = [mover.centre, *self.path_in]
        legs, end = swept(mover, path), swept(mover, path[-1:])[0]
        met = [
            piece for piece in scene.features_near(legs) if is_solid(piece) and any(overlaps(p, piece) for p in legs)
        ]
        crossed = [piece for piece in met if not runs_inside(path, [piece])]
        climbed = [piece for piece in crossed if piece.traits.climbable and mover.traits.is_infantry and not rushes]
        impassable = [piece for piece in crossed if piece not in climbed]
        in_the_way, overrun = self._bases_met(scene, mover, legs, end)
        engaged = is_unit_engaged(scene, mover)

        manner = "a combat move"
        if rushes:
            allowed_cm, manner = rush_cm(mover, self.accelerated), "a rush"
        elif engaged or climbed:
            allowed_cm /= 2
            manner += f", halved for {'being engaged' if engaged else f'climbing {named(climbed)}'}"
        length_in = path_length_in(path)
        faults: dict[Problem, str] = {}
        if in_the_way:
            faults["blocked"] = f"is blocked by {named(in_the_way)}"
        if impassable:
            faults["impassable"] = f"cannot cross {named(impassable)}"
        if rushes and (engaged or scene.unit_traits(mover).static):
            faults["no_rush"] = f"cannot rush, being {'engaged' if engaged else 'static'}"
        if not within(length_in, allowed_cm / CM_PER_IN):
            faults["too_far"] = "goes too far"
        findings = [*faults.values(), *([f"overruns {named(overrun)}"] if overrun else [])]

        def shapes() -> Iterator[Shape]:
            yield from drawing.outlines(legs, filled=False, dashed=True)
            yield from drawing.outlines([*climbed, *overrun], "to")
            yield from drawing.outlines([*impassable, *in_the_way], "no")
            yield from drawing.parties([mover], [end])
            yield drawing.line(path if self.path_in else path * 2, yes_if(not faults), arrow=True)
            yield from (drawing.label(model.centre, "overrun", "to") for model in overrun)
            yield drawing.label(path[-1], f"{scene.length(length_in)} of {allowed_cm:g} cm", yes_if(not faults))

        return MoveAnswer(
            verdict=yes_if(not faults),
            distance_in=length_in,
            distance_cm=length_in * CM_PER_IN,
            allowance_cm=allowed_cm,
            problems=list(faults),
            overrun=ids(overrun),
            why=f"{mover.id} goes {scene.length(length_in)} of the {allowed_cm:g} cm that it has for {manner}"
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

    def _bases_met(
        self, scene: Battle, mover: Model, legs: Sequence[Region], end: Region
    ) -> tuple[list[Model], list[Model]]:
        """Those that block it, and those that it overruns."""
        tramples = self.mode == "rush" and not mover.traits.is_infantry
        in_the_way, overrun = [], []
        for other in scene.figures_near(legs):
            if other is mover or not scene.runs_over(mover, legs, other):
                continue
            if tramples and other.traits.is_infantry:
                overrun.append(other)
            elif other.is_enemy_of(mover) or other.traits.type != "soldier" or scene.runs_over(mover, [end], other):
                in_the_way.append(other)
        return in_the_way, overrun
