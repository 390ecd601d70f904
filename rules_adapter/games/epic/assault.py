"""«Assauts», «Tir de Soutien»."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.shapes import Shape
from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import nearest
from ...pieces import ids
from ...questions import MAX_LIST, UnitId
from . import readings
from .measuring import CONTACT_IN, Reach, gap_words, on_the_ground
from .seeing import Sightlines
from .shooting import BetweenFormations
from .sight import sight_line, sight_readings
from .traits import Battle, Model

FIREFIGHT = Reach(0, 15 / CM_PER_IN)
MOST_IN_CONTACT = 2


class AssaultAnswer(Ruling):
    engaged: list[str] = Field(
        description="The models of both sides within 15 cm of an opponent. Only these take hits."
    )
    close_combat: list[str] = Field(description="Those in contact with an opponent.")
    firefight: list[str] = Field(description="Those not in contact, with an opponent both within 15 cm and in sight.")
    overcrowded: list[str] = Field(description="Those touched by more than two opponents, or 2 x `dc`.")
    supporters: list[str] = Field(description="Models of other formations that can give supporting fire.")


class Assault(BetweenFormations):
    """Who fights in an assault, and how, as the formations stand after moving."""

    ask: Literal["assault"] = "assault"
    with_: Annotated[tuple[UnitId, ...], Field(max_length=MAX_LIST)] = Field(
        default=(), alias="with", description="Further formations drawn in, each on its own side."
    )

    def answer(self, scene: Battle) -> AssaultAnswer:
        attacker, defender = self.formations(scene)
        units = {unit.id: unit for unit in (attacker, defender, *map(scene.squad, self.with_))}
        attackers: list[Model] = []
        defenders: list[Model] = []
        for unit in units.values():
            defends = unit is defender or unit.is_enemy_of(attacker)
            (defenders if defends else attackers).extend(on_the_ground(unit.figures))

        def may_support(model: Model) -> bool:
            return model.squad_id not in units and scene.unit_traits(model).can_support and not model.traits.airborne

        attacking = [a for a in attackers if any(FIREFIGHT.joins(a, d) for d in defenders)]
        defending = [d for d in defenders if any(FIREFIGHT.joins(a, d) for a in attacking)]
        engaged = attacking + defending
        contacts = Counter(model for pair in scene.touching_pairs(attacking, defending, CONTACT_IN) for model in pair)
        overcrowded = [model for model in contacts if contacts[model] > MOST_IN_CONTACT * model.traits.counts_as]
        others = scene.figures_near(engaged, FIREFIGHT.most_in, may_support)
        lines = Sightlines(scene, engaged + others)
        firefight: dict[Model, Model] = {}
        supporters: dict[Model, Model] = {}
        for own, opponents in ((attacking, defending), (defending, attacking)):
            firefight |= lines.seen(opponents, [model for model in own if model not in contacts], FIREFIGHT.joins)
            supporters |= lines.seen(own, others, lambda a, b: a.is_enemy_of(b) and FIREFIGHT.joins(a, b))
        closest = nearest(attackers or attacker.figures, defenders or defender.figures)

        def shapes() -> Iterator[Shape]:
            yield from drawing.ring(defenders or defender.figures, FIREFIGHT.most_in, "to")
            yield from drawing.outlines(model for model in attackers + defenders if model not in engaged)
            yield from drawing.parties(attacking, defending)
            yield from drawing.outlines(supporters, "yes")
            for model, opponent in (firefight | supporters).items():
                yield from sight_line(lines, model, opponent)
            for model in contacts:
                yield from drawing.ring([model], CONTACT_IN, yes_if(model not in overcrowded))
            yield from (drawing.label(model.centre, "overcrowded", "no") for model in overcrowded)
            yield from scene.tape(closest, yes_if(engaged))

        if engaged:
            finding = f"within 15 cm, with {len(engaged)} engaged, {len(contacts)} in close combat, "
            finding += f"{len(firefight)} in a firefight and {len(supporters)} in support"
        else:
            finding = "so there is no assault, which needs an attacker and a defender within 15 cm on the ground"
        return AssaultAnswer(
            verdict=yes_if(engaged),
            engaged=ids(engaged),
            close_combat=ids(contacts),
            firefight=ids(firefight),
            overcrowded=ids(overcrowded),
            supporters=ids(supporters),
            why=f"{gap_words(scene, closest)}, {finding} [Assauts{', Tir de Soutien' if supporters else ''}].",
            readings=(readings.GAPS, *((readings.CONTACT, *sight_readings(lines, engaged)) if engaged else ())),
            overlay=scene.draw(shapes),
        )
