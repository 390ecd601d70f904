"""The special rules that reach out from a model."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from pydantic import Field

from ....core.shapes import Shape
from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import Gap, within
from ...pieces import ids
from ...questions import AboutUnit
from . import readings
from .models import Part, are_enemies, distance, footprint, members, without_symbiotes
from .traits import Battle, Model, Unit

Rule: TypeAlias = Literal["command", "hero", "follow", "medic", "nucleus"]
_RADII_IN = {"command": 10.0, "hero": 10.0, "follow": 5.0, "medic": 5.0, "nucleus": 3.0}
_HEADINGS = {
    "command": "Commandement p.41",
    "hero": "Héros p.42",
    "follow": "Escorte p.41",
    "medic": "Médic p.42-43",
    "nucleus": "Nucléus p.43",
}
_LOOK_FURTHER_IN = 6.0  # so that a near miss is measured and shown


class Reach(NamedTuple):
    source: Model
    radius_in: float
    gap: Gap[Part, Part]

    @property
    def short_by_in(self) -> float:
        return self.gap.length_in - self.radius_in


class AuraAnswer(Ruling):
    sources: list[str] = Field(description="The models with the rule that reach the unit.")


class Aura(AboutUnit):
    """Whether a unit is in reach of Command, Hero, Follow, a Medic or an enemy Nucleus. No sight is needed."""

    ask: Literal["aura"] = "aura"
    rule: Rule = Field(description="Which rule. The models that have it carry the trait of the same name.")

    def answer(self, scene: Battle) -> AuraAnswer:
        unit, rule = scene.squad(self.unit), self.rule.title()
        models, immunity = members(scene, unit.id), self._immunity(unit)
        names = [] if immunity else scene.measured.remember("bearers", lambda: self._bearers(scene.measured))
        reaches = sorted((self._reach(scene, name, models) for name in names), key=lambda reach: reach.short_by_in)
        reaching = [reach for reach in reaches if within(reach.short_by_in, 0)]
        shown = reaching or reaches[:1]
        if shown:
            source, radius_in, gap = shown[0]
            words = f"{unit.id} is {scene.length(gap.length_in)} from {'the unit of ' if self.rule == 'medic' else ''}"
            words += f"{source.id}, {'within' if reaching else 'beyond'} its {scene.length(radius_in)} of {rule}"
        elif immunity:
            words = f"{rule} does nothing to {unit.id} at any distance, since it {immunity}"
        else:
            whose = {"nucleus": "enemy", "follow": "other friendly unit's"}.get(self.rule, "friendly")
            words = f"No {whose} model with `{self.rule}` is within {scene.length(_RADII_IN[self.rule])} of {unit.id}"

        def picture() -> Iterator[Shape]:
            yield from drawing.parties(footprint(*(reach.source for reach in shown)), footprint(*models))
            if not shown and not immunity:
                yield from drawing.ring(footprint(*models), _RADII_IN[self.rule], "no")
            for source, radius_in, gap in shown:
                yield from drawing.ring(footprint(*self._emitters(scene, source)), radius_in, yes_if(reaching))
                yield from scene.tape(gap, yes_if(reaching))

        return AuraAnswer(
            verdict=yes_if(reaching),
            sources=ids(reach.source for reach in reaching),
            margin_in=min((abs(reach.short_by_in) for reach in reaches), default=None),
            why=f"{words} [{_HEADINGS[self.rule]}].",
            readings=readings.those((readings.INCLUSIVE, shown)),
            overlay=scene.draw(picture),
        )

    def _immunity(self, unit: Unit) -> str:
        if self.rule == "medic" and unit.traits.type in ("vehicle", "drone", "probe"):
            return f"is a {unit.traits.type} unit"
        if self.rule == "nucleus" and unit.traits.scramble_proof:
            return "is scramble proof"
        if self.rule == "nucleus" and any(map(self._has_rule, without_symbiotes(unit.figures))):
            return "has a nucleus of its own"
        return ""

    def _has_rule(self, model: Model) -> bool:
        return getattr(model.traits, self.rule) is not False

    def _bearers(self, scene: Battle) -> list[str]:
        """The ids of the models near enough to matter that have the rule, and are on the side to affect the unit."""
        unit = scene.squad(self.unit)
        given = (each.traits.get(self.rule) for group in (scene.table.units, scene.table.models) for each in group)
        radii_in = [radius for radius in filter(None, given) if isinstance(radius, int | float)]
        furthest_in = max([_RADII_IN[self.rule], *radii_in])
        return [
            model.id
            for other in scene.squads_near(unit.figures, furthest_in + _LOOK_FURTHER_IN)
            if are_enemies(unit, other) == (self.rule == "nucleus") and not (self.rule == "follow" and other is unit)
            for model in filter(self._has_rule, without_symbiotes(other.figures))
        ]

    def _emitters(self, scene: Battle, source: Model) -> list[Model]:
        return members(scene, source.squad_id) if self.rule == "medic" else [source]

    def _reach(self, scene: Battle, name: str, models: list[Model]) -> Reach:
        source = scene.figure(name)
        radius = getattr(source.traits, self.rule)
        radius_in = _RADII_IN[self.rule] if radius is True else radius
        return Reach(source, radius_in, distance(self._emitters(scene, source), models))
