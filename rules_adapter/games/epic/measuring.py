"""Gaps, ranges and contact: «Tirer», «Tir Indirect»."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, NamedTuple, Self

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.shapes import Shape
from ... import drawing
from ...answers import MetricDistance, Ruling, yes_if
from ...geometry import Gap, gap, gap_in, nearest, within
from ...geometry.gaps import least_gap_in
from ...questions import Between, Ranged
from . import readings
from .traits import Battle, Model

CONTACT_IN = 0.2 / CM_PER_IN
INDIRECT_LEAST_IN = 30 / CM_PER_IN
SHOWN_BEYOND_IN = 10 / CM_PER_IN
"""A model this far outside a limit is still looked for, so that the answer can name the nearest."""


def on_the_ground(models: Iterable[Model]) -> list[Model]:
    """An aircraft in flight exists only for measuring, seeing and shooting."""
    return [model for model in models if not model.traits.airborne]


def gap_words(scene: Battle, found: Gap[Model, Model]) -> str:
    return f"{found.first.id} is {scene.length(found.length_in)} from {found.second.id}"


class Reach(NamedTuple):
    """The gaps across which a weapon can fire."""

    least_in: float
    most_in: float

    @classmethod
    def of(cls, range_in: float, indirect: bool) -> Self:
        return cls(INDIRECT_LEAST_IN, 2 * range_in) if indirect else cls(0, range_in)

    def spare_in(self, length_in: float) -> float:
        """How far a gap is from the nearer limit; negative when out of reach."""
        return min(self.most_in - length_in, length_in - self.least_in if self.least_in else math.inf)

    def joins(self, a: Model, b: Model) -> bool:
        shortest_in, longest_in = least_gap_in(a, b), math.dist(a.centre, b.centre)
        if not within(shortest_in, self.most_in) or not within(self.least_in, longest_in):
            return False
        if min(self.spare_in(shortest_in), self.spare_in(longest_in)) >= 0:
            return True
        return within(0, self.spare_in(gap_in(a, b)))

    def best_gap(self, firsts: Sequence[Model], seconds: Sequence[Model]) -> Gap[Model, Model]:
        """The smallest gap, unless that is too short: then the first in reach, or else the one that comes closest."""
        smallest = nearest(firsts, seconds)
        if within(self.least_in, smallest.length_in):
            return smallest
        pairs = sorted(product(firsts, seconds), key=lambda pair: -self.spare_in(least_gap_in(*pair)))
        return gap(*next((pair for pair in pairs if self.joins(*pair)), pairs[0]))

    def words(self, scene: Battle) -> str:
        if self.least_in:
            return f"the indirect range of {scene.length(self.least_in)} to {scene.length(self.most_in)}"
        return f"the range of {scene.length(self.most_in)}"

    def rings(self, models: Sequence[Model]) -> list[Shape]:
        return [shape for limit_in in self if limit_in for shape in drawing.ring(models, limit_in, "from")]


class Distance(Between):
    """The smallest gap between two models' bases, or between any two of two formations."""

    ask: Literal["distance"] = "distance"

    def answer(self, scene: Battle) -> MetricDistance:
        firsts, seconds = scene.party(self.from_), scene.party(self.to)
        found = nearest(firsts, seconds)
        return MetricDistance(
            distance_in=found.length_in,
            distance_cm=found.length_in * CM_PER_IN,
            why=f"{gap_words(scene, found)}, between the nearest base edges [Tirer].",
            readings=(readings.GAPS,),
            overlay=scene.draw(lambda: [*drawing.parties(firsts, seconds), *scene.tape(found)]),
        )


class RangeAnswer(Ruling, MetricDistance):
    pass


class Range(Ranged, Between):
    """Whether some pair of models is within range. The distance given is always the smallest gap."""

    ask: Literal["range"] = "range"
    indirect: bool = Field(default=False, description="Indirect fire, which lands from 30 cm to twice the range.")

    def answer(self, scene: Battle) -> RangeAnswer:
        firsts, seconds = scene.party(self.from_), scene.party(self.to)
        reach = Reach.of(self.limit_in, self.indirect)
        found = reach.best_gap(firsts, seconds)
        smallest_in = nearest(firsts, seconds).length_in if self.indirect else found.length_in
        spare_in = reach.spare_in(found.length_in)
        verdict = yes_if(within(0, spare_in))
        return RangeAnswer(
            verdict=verdict,
            distance_in=smallest_in,
            distance_cm=smallest_in * CM_PER_IN,
            margin_in=abs(spare_in),
            why=f"{gap_words(scene, found)}, {'within' if verdict == 'yes' else 'outside'} {reach.words(scene)} "
            f"[{'Tir Indirect' if self.indirect else 'Tirer'}].",
            readings=(readings.GAPS,),
            overlay=scene.draw(
                lambda: [
                    *reach.rings([found.first]),
                    *drawing.parties(firsts, seconds),
                    *scene.tape(found, verdict),
                ]
            ),
        )
