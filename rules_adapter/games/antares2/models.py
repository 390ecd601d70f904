"""What a model is to the rules: its footprint, its size, its part in its unit, and how far it moves."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, TypeAlias, get_args

from pydantic import Field

from ....core.lengths import MM_PER_IN
from ....core.refusal import Refusal, quoted
from ...geometry import Frame, Gap, Region, hull, nearest
from ...geometry.regions import rectangle_corners
from ...questions import MAX_LIST, UnitId
from .traits import USUAL_MOVE_IN, Battle, Body, Model, Size, Unit, UnitTraits

SMALL, MEDIUM, LARGE = range(3)
_RANKS = {size: rank for rank, size in enumerate(get_args(Size))}
_HEAVY_MOVE_IN = 4.0
_MOVES = {"advance": 1, "run": 2, "sprint": 3}
_IMMOBILISED = 2

Order: TypeAlias = Literal["advance", "run", "sprint"]
UnitIds = Annotated[tuple[UnitId, ...], Field(max_length=MAX_LIST)]


class Overhang(Region):
    """A model's `body`, in place. It swells with the base when the position's error is tried."""

    def __init__(self, model: Model, body: Body) -> None:
        self.id = model.id
        swell_in = model.width_in - model.model.base.width_mm / MM_PER_IN
        self.width_in, self.depth_in = (max(side + swell_in, side / 2) for side in (body.width_in, body.depth_in))
        super().__init__(rectangle_corners(model.frame, self.width_in, self.depth_in), 0, model.centre)


Part: TypeAlias = Model | Overhang
"""A convex part of a footprint, with its model's `id`."""


def footprint(*models: Model) -> list[Part]:
    """The bases, and the bodies of those that have one. [Principes Généraux p.36]"""
    return [*models, *(Overhang(model, model.traits.body) for model in models if model.traits.body)]


def distance(firsts: Iterable[Model], seconds: Iterable[Model]) -> Gap[Part, Part]:
    return nearest(footprint(*firsts), footprint(*seconds))


def half_width_in(model: Model) -> float:
    """Half the footprint's narrower dimension."""
    parts = footprint(model)
    return min(max(part.width_in for part in parts), max(part.depth_in for part in parts)) / 2


def front(model: Model) -> Frame:
    """An unknown facing is 90 degrees, but a front that the camera only guessed is asked for."""
    return model.frame if model.facing_deg is None else model.front()


def without_symbiotes(models: Iterable[Model]) -> list[Model]:
    """Every rule but formation skips them. [Symbiote p.44]"""
    return [model for model in models if model.traits.role != "symbiote"]


def members(scene: Battle, name: str) -> list[Model]:
    """The model named, or the unit's models: at least one, and no symbiote."""
    if not (models := without_symbiotes(scene.party(name))):
        raise Refusal(f"{quoted(name)} is only a symbiote, and the rules skip those. Ask about its host.")
    return models


def fighters(models: Iterable[Model]) -> list[Model]:
    """The troopers and weapons."""
    return [model for model in models if model.traits.role in ("trooper", "weapon")]


def troopers(models: Iterable[Model]) -> list[Model]:
    return [model for model in models if model.traits.role == "trooper"]


def block(scene: Battle, unit: Unit) -> Region:
    """The ground that a unit holds. It must have a trooper or a weapon."""
    return scene.remember(("block", unit.id), lambda: hull(footprint(*fighters(unit.figures))))


def units_near(scene: Battle, regions: Sequence[Region], within_in: float) -> dict[str, list[Model]]:
    """A sieve: by unit, the models that may be within a distance of the regions."""
    units: dict[str, list[Model]] = {}
    for model in without_symbiotes(scene.figures_near(regions, within_in)):
        units.setdefault(model.squad_id, []).append(model)
    return units


def are_enemies(first: Model | Unit, second: Model | Unit) -> bool:
    return first.side != second.side


def is_probe(scene: Battle, model: Model) -> bool:
    return scene.unit_traits(model).type == "probe"


def is_crew(scene: Battle, model: Model) -> bool:
    kind = scene.unit_traits(model).type
    return model.traits.role == "trooper" and (kind == "weapon_team" or (kind == "mixed" and model.traits.crew))


def is_hull(scene: Battle, model: Model) -> bool:
    return model.traits.body is not None or _is_big_trooper(scene, model)


def _is_big_trooper(scene: Battle, model: Model) -> bool:
    return model.traits.role == "trooper" and scene.unit_traits(model).type in ("vehicle", "humongous")


def size(scene: Battle, model: Model) -> int:
    """Its rank, from `SMALL` up. [Taille p.10]"""
    if model.traits.size:
        return _RANKS[model.traits.size]
    if model.traits.role == "equipment" or is_probe(scene, model):
        return SMALL
    return LARGE if _is_big_trooper(scene, model) else MEDIUM


def unit_size(scene: Battle, model: Model) -> int:
    """That of the biggest model in this one's unit."""
    measured, name = scene.measured, model.squad_id
    return measured.remember(("size", name), lambda: max(size(measured, each) for each in members(measured, name)))


def may_sprint(unit: UnitTraits) -> bool:
    """[Règle de Sprint p.15]"""
    return unit.type in ("infantry", "beast", "mounted") and not unit.no_sprint


def may_assault(unit: UnitTraits) -> bool:
    """[Assaut p.27]"""
    return unit.type in ("infantry", "beast", "mounted", "humongous", "mixed") or unit.assault


def may_pass_through(mover: UnitTraits, friend: UnitTraits) -> bool:
    """[Interpénétration p.14]"""
    kinds = {mover.type, friend.type}
    return "probe" in kinds or kinds <= {"infantry", "beast"}


def allowance_in(model: Model, unit: UnitTraits, order: Order) -> float:
    """M, 2M or 3M, less any damage. A sprint that is not allowed is a run. [Déplacement p.14; Dégâts p.37]"""
    if unit.move_damage == _IMMOBILISED:
        return 0.0
    moves = _MOVES["run" if order == "sprint" and not may_sprint(unit) else order]
    return (moves - unit.move_damage) * _move_stat_in(model, unit)


def _move_stat_in(model: Model, unit: UnitTraits) -> float:
    # `traits.move_in` may have come down from the unit, whose Move a weapon does not share.
    if model.traits.role == "weapon" and model.model.traits.get("move_in") is None:
        return _HEAVY_MOVE_IN if model.traits.heavy else USUAL_MOVE_IN
    return unit.move_in if model.traits.move_in is None else model.traits.move_in
