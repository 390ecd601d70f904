"""«Zones de Contrôle»."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import Region, nearest, pairs_within, within
from ...pieces import ids, named
from ...questions import PartyId, Question
from . import readings
from .measuring import CONTACT_IN, SHOWN_BEYOND_IN, gap_words, on_the_ground
from .traits import Battle, Model

ZONE_IN = 5 / CM_PER_IN
SCOUT_ZONE_IN = 10 / CM_PER_IN


def zone_in(model: Model) -> float:
    return SCOUT_ZONE_IN if model.traits.scout else ZONE_IN


def has_zone(scene: Battle, model: Model) -> bool:
    """One enemy in contact takes it away; for a war engine, one for each point of damage capacity."""
    enemies = on_the_ground(scene.enemies_near(model, [model], CONTACT_IN))
    return len(scene.touching_pairs([model], enemies, CONTACT_IN)) < model.traits.counts_as


def zones_over(scene: Battle, of: Model, places: Sequence[Region]) -> Iterator[Model]:
    """The enemies of a model whose zones reach any of the places."""
    enemies = on_the_ground(scene.enemies_near(of, places, SCOUT_ZONE_IN))
    return (enemy for enemy in enemies if any(pairs_within(zone_in(enemy), [enemy], places)) and has_zone(scene, enemy))


class ZoneAnswer(Ruling):
    enemies: list[str] = Field(description="The models whose zone `from` is in.")


class ZoneOfControl(Question):
    """Whether a model, or any of a formation, is within 5 cm of an enemy that has a zone, or 10 cm of a scout."""

    ask: Literal["zone_of_control"] = "zone_of_control"
    from_: PartyId = Field(alias="from")

    def answer(self, scene: Battle) -> ZoneAnswer:
        party = scene.party(self.from_)
        models = on_the_ground(party)
        owners = list(zones_over(scene, party[0], models))
        if not scene.is_measured:
            return ZoneAnswer(verdict=yes_if(owners), enemies=ids(owners), why="")

        shown = owners or on_the_ground(scene.enemies_near(party[0], models, ZONE_IN + SHOWN_BEYOND_IN))
        gaps = sorted((nearest([enemy], models) for enemy in shown), key=lambda g: g.length_in - zone_in(g.first))
        gaps = gaps if owners else gaps[:1]
        finding = f"{self.from_} is in the zone of {named(owners)}" if owners else f"{self.from_} is in no enemy's zone"
        if not gaps:
            figure = "no enemy is within 10 cm of it on the ground"
        elif owners or not within(gaps[0].length_in, zone_in(gaps[0].first)):
            figure = f"{gap_words(scene, gaps[0])}, and its zone is {scene.length(zone_in(gaps[0].first))}"
        else:
            figure = f"{gap_words(scene, gaps[0])}, but has lost its zone to an enemy in contact"
        rings = [ring for found in gaps for ring in drawing.ring([found.first], zone_in(found.first), "to")]
        return ZoneAnswer(
            verdict=yes_if(owners),
            enemies=ids(owners),
            why=f"{finding}: {figure} [Zones de Contrôle].",
            readings=(readings.GAPS, readings.CONTACT),
            overlay=(
                *(rings or drawing.ring(party, ZONE_IN, "from")),
                *drawing.parties(party, [found.first for found in gaps]),
                *(shape for found in gaps for shape in scene.tape(found, yes_if(owners))),
            ),
        )
