"""«Bonus de feu croisé»."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from ....core.lengths import CM_PER_IN
from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import (
    Region,
    Segment,
    between,
    disc,
    gap,
    gap_in,
    hull,
    nearest,
    path_length_in,
    within,
)
from ...geometry.gaps import least_gap_in
from ...pieces import named
from . import readings
from .lines import NO_LINE, Line, Measured, corridor, extreme_lines, line_within
from .measuring import SHOWN_BEYOND_IN, gap_words, on_the_ground
from .seeing import Sightlines
from .shooting import BetweenFormations
from .sight import sight_readings
from .traits import Battle, Model

CROSSFIRE_IN = 45 / CM_PER_IN


class Crossing(NamedTuple):
    shooter: Model
    partner: Model
    line: Segment


class CrossfireAnswer(Ruling):
    model_config = ConfigDict(serialize_by_alias=True)

    with_: list[str] = Field(serialization_alias="with", description="The formations that give the crossfire.")


class Crossfire(BetweenFormations):
    """Whether a line of at most 45 cm runs from the shooters, through the target, to a friend that also sees it."""

    ask: Literal["crossfire"] = "crossfire"
    gaps: bool = Field(default=False, description="The line may also pass between two of the target's models.")

    def answer(self, scene: Battle) -> CrossfireAnswer:
        unit, enemy = self.formations(scene)
        shooters, targets = on_the_ground(unit.figures), on_the_ground(enemy.figures)

        def may_partner(model: Model) -> bool:
            is_friend = model.squad_id not in (unit.id, enemy.id) and not model.is_enemy_of(unit.figures[0])
            return is_friend and scene.unit_traits(model).can_support and not model.traits.airborne

        sees = Sightlines(scene, shooters + targets).sees_any(shooters, targets)
        friends = scene.figures_near(shooters, CROSSFIRE_IN + SHOWN_BEYOND_IN * scene.is_measured, may_partner)
        lines = Sightlines(scene, targets + friends)
        marks: Sequence[Region] = [hull(targets)] if self.gaps and targets else targets
        crossings: dict[str, Crossing] = {}
        crowd = corridor(unit.figures)
        for friend in friends if sees else ():
            if friend.squad_id in crossings or not (crossed := between(crowd, friend, marks)):
                continue
            if (crossing := _crossing(shooters, crossed, friend)) and lines.sees_any([friend], targets):
                crossings[friend.squad_id] = crossing

        closest = nearest(friends, shooters) if friends and not crossings and scene.is_measured else None
        if crossings:
            shooter, partner, line = next(iter(crossings.values()))
            partners = named(scene.squad(name) for name in crossings)
            finding = f"{enemy.id} is in a crossfire with {partners}: a line of {scene.length(path_length_in(line))}, "
            finding += f"within 45 cm, runs through it from {shooter.id} to {partner.id}"
        elif not sees:
            apart = scene.length(nearest(unit.figures, enemy.figures).length_in)
            finding = f"There is no crossfire, as {unit.id} sees no model of {enemy.id} on the ground, {apart} away"
        else:
            finding = f"No line of 45 cm or less runs from {unit.id} through {enemy.id} to a friend that sees it and "
            finding += "is neither broken nor marching"
            finding += f"; nearest of the fresh friends, {gap_words(scene, closest)}" if closest else ""
        return CrossfireAnswer(
            verdict=yes_if(crossings),
            with_=sorted(crossings),
            why=f"{finding} [Bonus de feu croisé].",
            readings=(*sight_readings(lines, targets), *([readings.CROSSFIRE_GAPS] if self.gaps else [])),
            overlay=scene.draw(
                lambda: [
                    *drawing.ring([each.shooter for each in crossings.values()] or unit.figures, CROSSFIRE_IN, "from"),
                    *drawing.outlines(marks if self.gaps else (), "to", filled=False, dashed=True),
                    *drawing.parties(unit.figures, enemy.figures),
                    *drawing.outlines((each.partner for each in crossings.values()), "yes"),
                    *(scene.tape(closest, "no") if closest else ()),
                    *chain.from_iterable(
                        drawing.tape(each.line, scene.length(path_length_in(each.line)), "yes")
                        for each in crossings.values()
                    ),
                ]
            ),
        )


def _crossing(shooters: Sequence[Model], marks: Sequence[Region], friend: Model) -> Crossing | None:
    for shooter in sorted(shooters, key=lambda each: math.dist(each.centre, friend.centre)):
        if within(least_gap_in(shooter, friend), CROSSFIRE_IN):
            for mark in between(shooter, friend, marks):
                if line := line_through(shooter, mark, friend):
                    return Crossing(shooter, friend, line)
    return None


def line_through(a: Region, mark: Region, b: Region) -> Segment | None:
    """A line of at most 45 cm, from any point of one base to any point of the other, that touches the mark."""
    shortest = gap(a, b)
    if not within(shortest.length_in, CROSSFIRE_IN):
        return None
    if within(gap_in(Region(shortest.line), mark), 0):
        return shortest.line
    if not within(gap_in(corridor([a, b]), mark), 0):
        return None

    def measure(line: Line) -> Measured:
        near, middle, far = line.chord(a), line.chord(mark), line.chord(b)
        if not (near and middle and far and within(near[0], middle[1]) and within(middle[0], far[1])):
            return NO_LINE
        start_in, end_in = min(near[1], middle[1]), max(far[0], middle[0])
        return Measured(end_in - start_in, (line.at(start_in), line.at(end_in)))

    seeds = chain(extreme_lines(a, b), extreme_lines(a, mark), extreme_lines(mark, b))
    return line_within(CROSSFIRE_IN, (a, b), measure, [mark, *map(disc, shortest.line)], seeds)
