"""«Barrage d'artillerie», «Bombardement orbital», «Tir des engins de guerre»."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ....core.records import NOT_BOOL
from ....core.shapes import Shape
from ....core.table import Point
from ... import drawing
from ...answers import Answer, Verdict, yes_if
from ...geometry import Region, disc, pairs_within, within
from ...pieces import ids
from ...questions import Points, Question, UnitId
from . import readings
from .measuring import CONTACT_IN, on_the_ground
from .traits import Battle, Model

TEMPLATE_IN = 7.5 / CM_PER_IN
ORBITAL_TEMPLATE_IN = 12 / CM_PER_IN
_LAST_LISTED_POINTS = 18
_FINEST_IN = 0.001
_QUARTERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class Row(NamedTuple):
    least_points: int
    extra_templates: int
    extra_blast_markers: int
    ap: int = 4
    at: int = 5


_TABLE = (
    Row(1, 0, 0, ap=6, at=6),
    Row(2, 0, 0, ap=5, at=6),
    Row(3, 0, 0),
    Row(4, 1, 0),
    Row(6, 1, 1),
    Row(8, 2, 1),
    Row(10, 2, 2),
    Row(13, 2, 3),
    Row(16, 2, 4),
)


class BarrageAnswer(Answer):
    verdict: Verdict | None = Field(description="Whether the templates are laid as allowed. Null without `at_in`.")
    likeliest: Literal["yes", "no"] | None = Field(default=None, description="With `too_close`, as measured.")
    under: list[str] = Field(description="The models of either side with any part of the base under a template.")
    attacks: dict[str, int] = Field(description="For each: 1, or half its `dc` for a war engine under a centre.")
    most: int | None = Field(description="The most models of `to` that one template can touch, wherever it is put.")
    extra_templates: int = Field(description="How many the points allow.")
    extra_blast_markers: int = Field(description="How many the points add.")
    ap: int = Field(description="The roll that hits infantry.")
    at: int = Field(description="The roll that hits vehicles.")


class Barrage(Question):
    """What a barrage's points give, whom its templates catch, and how many of a formation one template could."""

    ask: Literal["barrage"] = "barrage"
    points: Annotated[int, NOT_BOOL] = Field(default=1, ge=1, le=1000, description="The barrage points.")
    at_in: Point | None = Field(default=None, description="The centre of the first template.")
    extra_at_in: Points = Field(default=(), description="The centres of the extra templates.")
    orbital: bool = Field(default=False, description="The template is 12 cm across, not 7.5 cm.")
    to: UnitId | None = Field(default=None, description="The target formation.", json_schema_extra={"x-names": "unit"})

    @property
    def diameter_in(self) -> float:
        return ORBITAL_TEMPLATE_IN if self.orbital else TEMPLATE_IN

    def answer(self, scene: Battle) -> BarrageAnswer:
        row = next(row for row in reversed(_TABLE) if row.least_points <= self.points)
        centres = [centre for centre in (self.at_in, *self.extra_at_in) if centre is not None]
        templates = [disc(centre, self.diameter_in / 2) for centre in centres]
        near = on_the_ground(scene.figures_near(templates))
        under = [model for model in near if any(pairs_within(0, [model], templates))]
        fault = self._fault(scene, row)
        targets = () if self.to is None else scene.squad(self.to).figures
        most, best_centre = best_template(on_the_ground(targets), self.diameter_in / 2)

        laid = f"{1 + row.extra_templates} templates" if row.extra_templates else "one template"
        findings = [f"A {self.points}-point barrage has {laid} {scene.length(self.diameter_in)} across"]
        findings[0] += f", hitting infantry on {row.ap}+ and vehicles on {row.at}+"
        if templates:
            findings.append(f"as laid, it catches {len(under)}" + (f", but {fault}" if fault else ""))
        if targets:
            findings.append(f"one template can touch {most} of {self.to} at most")
        heading = "Bombardement orbital" if self.orbital else "Barrage d'artillerie"

        def shapes() -> Iterator[Shape]:
            yield from drawing.outlines((model for model in targets if model not in under), "to")
            yield from drawing.outlines(templates, yes_if(not fault), filled=False)
            yield from drawing.outlines(under, "no")
            if targets or not templates:
                centre = best_centre or scene.mat.centre
                yield from drawing.outlines([disc(centre, self.diameter_in / 2)], filled=False, dashed=True)
                yield drawing.label(centre, f"at most {most}" if targets else scene.length(self.diameter_in))

        return BarrageAnswer(
            verdict=None if self.at_in is None else yes_if(not fault),
            under=ids(under),
            attacks={model.id: _attacks(model, centres) for model in under},
            most=most if targets else None,
            extra_templates=row.extra_templates,
            extra_blast_markers=row.extra_blast_markers,
            ap=row.ap,
            at=row.at,
            why=f"{'; '.join(findings)} [{heading}].",
            readings=(readings.TEMPLATE, *([readings.MANY_POINTS] if self.points > _LAST_LISTED_POINTS else [])),
            overlay=scene.draw(shapes),
        )

    def _fault(self, scene: Battle, row: Row) -> str | None:
        if self.at_in is None:
            return None
        if len(self.extra_at_in) > row.extra_templates:
            return f"{1 + len(self.extra_at_in)} templates are too many"
        for centre in self.extra_at_in:
            apart_in = math.dist(centre, self.at_in)
            if not within(abs(apart_in - self.diameter_in), CONTACT_IN):
                return f"an extra template is centred {scene.length(apart_in)} from the first, so not edge to edge"
        return None


def _attacks(model: Model, centres: Sequence[Point]) -> int:
    return math.ceil(model.traits.counts_as / 2) if any(map(model.holds, centres)) else 1


def best_template(bases: Sequence[Region], radius_in: float) -> tuple[int, Point | None]:
    """The most bases that one disc can touch, to a thousandth of an inch, and a centre from which it does.

    Squares of possible centres are quartered, the most promising first, until none could beat the best so far.
    """
    if not bases:
        return 0, None
    spread = Region([base.centre for base in bases])
    most, best = 1, bases[0].centre
    order = count()
    half_in = spread.reach_in + max(base.reach_in for base in bases)
    squares = [(-len(bases), half_in, next(order), spread.centre, 0, list(bases))]
    while squares and -squares[0][0] > most:
        _, half_in, _, (x, y), certain, open_bases = heapq.heappop(squares)
        half_in /= 2
        play_in = half_in * math.sqrt(2)
        for dx, dy in _QUARTERS:
            centre = x + dx * half_in, y + dy * half_in
            near = [b for b in open_bases if math.dist(centre, b.centre) - b.reach_in <= radius_in + play_in]
            if certain + len(near) <= most:
                continue
            spares_in = [radius_in + base.inside_by_in(centre) for base in near]
            touched = certain + sum(spare_in >= -_FINEST_IN for spare_in in spares_in)
            if touched > most:
                most, best = touched, centre
            still_open = [b for b, spare_in in zip(near, spares_in, strict=True) if abs(spare_in) <= play_in]
            now_certain = certain + sum(spare_in > play_in for spare_in in spares_in)
            heapq.heappush(
                squares, (-now_certain - len(still_open), half_in, next(order), centre, now_certain, still_open)
            )
    return most, best
