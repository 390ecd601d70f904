"""What specialists and heroes can do from where they stand."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import gap, within
from ...questions import ModelId, PlaceId, Question
from . import readings
from .traits import Battle, Model, Piece, is_solid
from .units import CONTACT_IN, LEADER_IN


class Case(NamedTuple):
    """An ability's goal, why it is the wrong kind of thing if it is, and how near it must be."""

    goals: Sequence[Model | Piece]
    objection: str | None
    one_within_in: float | None = CONTACT_IN
    all_within_in: float | None = None


def _repair(scene: Battle, mechanic: Model, name: str) -> Case:
    model = scene.figure(name)
    is_fit = not model.traits.is_infantry and not model.is_enemy_of(mechanic)
    return Case([model], None if is_fit else "it is not friendly armour")


def _sabotage(scene: Battle, _: Model, name: str) -> Case:
    piece = scene.feature(name)
    return Case([piece], None if is_solid(piece) else "it is not solid")


def _lift(scene: Battle, _: Model, name: str) -> Case:
    piece = scene.feature(name)
    return Case([piece], None if piece.kind == "wall" else "it is not a wall")


def _first_aid(scene: Battle, medic: Model, name: str) -> Case:
    model = scene.figure(name)
    is_fellow = model is not medic and model.squad_id == medic.squad_id
    return Case([model], None if is_fellow else "it is not another member of the same unit", one_within_in=None)


def _join(scene: Battle, hero: Model, name: str) -> Case:
    group, objection = scene.party(name), None
    if group[0].is_enemy_of(hero):
        objection = "it is not friendly"
    elif any(model.traits.is_officer for model in group):
        objection = "it already has an officer or a hero"
    elif any((model.traits.type, model.traits.rank) != (hero.traits.type, hero.traits.rank) for model in group):
        objection = "it is not of the same type and rank"
    return Case(group, objection, all_within_in=LEADER_IN)


class Rule(NamedTuple):
    trait: str
    verb: str
    heading: str
    case: Callable[[Battle, Model, str], Case]


_RULES = {
    "repair": Rule("mechanic", "repair", "Spécialistes: Mécano", _repair),
    "sabotage": Rule("sapper", "sabotage", "Spécialistes: Artificier", _sabotage),
    "lift": Rule("lifter", "lift", "Levage", _lift),
    "first_aid": Rule("medic", "give first aid to", "Spécialistes: Medic", _first_aid),
    "join": Rule("hero", "join", "Héros: Dans une unité", _join),
}


class Ability(Question):
    """Whether a mechanic, a sapper, a lifter, a medic or a hero can use its ability on something."""

    ask: Literal["ability"] = "ability"
    from_: ModelId = Field(alias="from")
    to: PlaceId = Field(description="A model to repair or aid, a unit to join, or terrain to sabotage or lift.")
    ability: Literal["repair", "sabotage", "lift", "first_aid", "join"] = Field(description="What it tries to do.")

    def answer(self, scene: Battle) -> Ruling:
        actor, rule = scene.figure(self.from_), _RULES[self.ability]
        case = rule.case(scene, actor, self.to)
        objection = case.objection if getattr(actor.traits, rule.trait) else f"{actor.id} is not a {rule.trait}"
        gaps = sorted((gap(actor, goal) for goal in case.goals), key=lambda found: found.length_in)
        tests = [
            (found, limit_in)
            for found, limit_in in ((gaps[0], case.one_within_in), (gaps[-1], case.all_within_in))
            if limit_in is not None
        ]
        verdict = yes_if(not objection and all(within(found.length_in, limit_in) for found, limit_in in tests))
        figures = [
            f"{found.second.id} is {scene.length(found.length_in)} away, "
            f"{'within' if within(found.length_in, limit_in) else 'beyond'} {scene.length(limit_in)}"
            for found, limit_in in tests
        ] or [f"it is {scene.length(gaps[0].length_in)} away, and any distance will do"]
        return Ruling(
            verdict=verdict,
            margin_in=None if objection else min((abs(f.length_in - limit) for f, limit in tests), default=None),
            why=f"{actor.id} {'can' if verdict == 'yes' else 'cannot'} {rule.verb} {self.to}"
            f"{f', as {objection}' if objection else ''}: {', and '.join(figures)} [{rule.heading}].",
            readings=(readings.GAPS,) if tests else (),
            overlay=scene.draw(
                lambda: [
                    *(shape for _, limit_in in tests for shape in drawing.ring([actor], limit_in, "from")),
                    *drawing.parties([actor], case.goals),
                    *scene.tape(gaps[0], verdict),
                    *(scene.tape(gaps[-1], verdict) if len(gaps) > 1 else ()),
                ]
            ),
        )
