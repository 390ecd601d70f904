"""Distances, range bands and the roll to hit: «G: Tir direct», «G: Portée»."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.records import NOT_BOOL
from ....core.shapes import Shape
from ... import drawing
from ...answers import Answer, MetricDistance, Ruling, yes_if
from ...geometry import SLACK_IN, Gap, gap, within
from ...questions import Between, PlaceId, Ranged
from . import readings
from .traits import Battle, Model, Piece, Weapon
from .units import leader_of, leader_readings

BAND_IN = 10 / CM_PER_IN
EVEN_ROLL, ALWAYS_HITS, ALWAYS_MISSES = 4, 1, 7
_BANDS_DRAWN = 12


def band_of(length_in: float) -> int:
    """0 up to and including 10 cm, 1 up to and including 20 cm, and so on."""
    return max(0, math.ceil((length_in - SLACK_IN) / BAND_IN) - 1)


def roll_needed(accuracy: int, band: int) -> int:
    """Every two whole points of difference, either way, change the roll by one."""
    return min(max(EVEN_ROLL - math.trunc((accuracy - band) / 2), ALWAYS_HITS), ALWAYS_MISSES)


class LeaderToLeader(Between):
    to: PlaceId

    def measure(self, scene: Battle) -> Gap[Model, Model | Piece]:
        goal = scene.feature(self.to) if scene.is_terrain(self.to) else leader_of(scene.party(self.to))
        return gap(leader_of(scene.party(self.from_)), goal)

    def words(self, scene: Battle, found: Gap[Model, Model | Piece]) -> str:
        first, second = (
            end.id if end.id == name else f"{name}'s leader {end.id}"
            for name, end in ((self.from_, found.first), (self.to, found.second))
        )
        return f"{first} is {scene.length(found.length_in)} from {second}"

    def readings(self, scene: Battle) -> tuple[str, ...]:
        groups = [scene.party(name) for name in (self.from_, self.to) if not scene.is_terrain(name)]
        return (readings.GAPS, *([readings.SHOOTERS_LEADER] if len(groups[0]) > 1 else []), *leader_readings(*groups))


class Distance(LeaderToLeader):
    """The gap between two bases, or from a base to a piece of terrain. A unit's id stands for its leader."""

    ask: Literal["distance"] = "distance"

    def answer(self, scene: Battle) -> MetricDistance:
        found = self.measure(scene)
        return MetricDistance(
            distance_in=found.length_in,
            distance_cm=found.length_in * CM_PER_IN,
            why=f"{self.words(scene, found)}, edge to edge [G: Tir direct].",
            readings=self.readings(scene),
            overlay=scene.draw(lambda: [*drawing.parties([found.first], [found.second]), *scene.tape(found)]),
        )


class RangeAnswer(Ruling, MetricDistance):
    band: int = Field(description="The shot's difficulty: 0 up to 10 cm, 1 up to 20 cm, and so on.")
    needs: int | None = Field(description="The lowest D6 that hits; 7 always misses. Null with no roll or no accuracy.")


class Range(Ranged, LeaderToLeader):
    """The range band, leader to leader. Yes if within the range given; failing that, if the shot can hit."""

    ask: Literal["range"] = "range"
    accuracy: Annotated[int, Field(ge=-100, le=100), NOT_BOOL] | None = Field(
        default=None, description="The weapon's Accuracy: for `locked` its roll, for `projection` its furthest band."
    )
    weapon: Weapon = Field(default="direct", description="How the weapon fires.")

    needs_range = False

    def answer(self, scene: Battle) -> RangeAnswer:
        found = self.measure(scene)
        band = band_of(found.length_in)
        needs, can_hit, shot = self._shot(band)
        verdict = yes_if(within(found.length_in, self.limit_in) if self.has_range else can_hit)
        if self.has_range:
            shot += f", {'within' if verdict == 'yes' else 'beyond'} the range of {scene.length(self.limit_in)}"
        limits_in = (max(band, 1) * BAND_IN, (band + 1) * BAND_IN, self.limit_in)

        def shapes() -> Iterator[Shape]:
            for number in range(max(0, band - _BANDS_DRAWN), band + 1):
                yield from drawing.ring([found.first], (number + 1) * BAND_IN)
            yield from drawing.ring([found.first], self.limit_in, "from") if self.has_range else ()
            yield from drawing.parties([found.first], [found.second])
            yield from drawing.tape(found.line, f"{scene.length(found.length_in)}, band {band}", verdict)

        return RangeAnswer(
            verdict=verdict,
            distance_in=found.length_in,
            distance_cm=found.length_in * CM_PER_IN,
            band=band,
            needs=needs,
            margin_in=min(abs(found.length_in - limit_in) for limit_in in limits_in),
            why=f"{self.words(scene, found)}, in band {band}{shot} [G: Portée].",
            readings=(
                *self.readings(scene),
                *([readings.ROLLS] if needs is not None and self.weapon != "locked" else []),
                *([readings.FLAMER] if self.weapon == "projection" else []),
            ),
            overlay=scene.draw(shapes),
        )

    def _shot(self, band: int) -> tuple[int | None, bool, str]:
        """The roll needed, whether the shot can hit, and the same in words."""
        if self.accuracy is None:
            return None, True, ""
        if self.weapon == "projection":
            return None, band <= self.accuracy, f", and the flamer reaches band {self.accuracy}"
        needs = self.accuracy if self.weapon == "locked" else roll_needed(self.accuracy, band)
        can_hit = needs < ALWAYS_MISSES
        return needs, can_hit, f", so the shot {f'hits on {needs}+' if can_hit else 'always misses'}"


class ArcAnswer(Answer):
    arc: Literal["all"] = Field(description="Always `all`.")


class Arc(Between):
    """Fighters see and shoot all round, so there is only one arc."""

    ask: Literal["arc"] = "arc"

    def answer(self, scene: Battle) -> ArcAnswer:
        found = gap(leader_of(scene.party(self.from_)), leader_of(scene.party(self.to)))
        return ArcAnswer(
            arc="all",
            why=f"{found.first.id} is {scene.length(found.length_in)} from {found.second.id}, which sees and shoots "
            "through 360 degrees [G: Ligne de vue (deux dimensions)].",
            readings=(readings.NO_ARCS,),
            overlay=scene.draw(
                lambda: [
                    *drawing.ring([found.second], found.length_in + 2 * found.first.reach_in, "yes"),
                    *drawing.parties([found.first], [found.second]),
                ]
            ),
        )
