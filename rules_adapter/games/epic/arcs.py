"""«Arc de tir»."""

import math
from collections.abc import Iterator
from typing import Literal, TypeAlias

from pydantic import Field

from ....core.shapes import Shape
from ... import drawing
from ...answers import Answer
from ...geometry import Frame, Region, gap_in, wedge, within
from ...questions import ModelId, Question
from . import readings
from .traits import Battle, Model

FireArc: TypeAlias = Literal["fixed_forward", "forward", "left", "rear", "right"]
_BEARINGS_DEG: dict[FireArc, tuple[int, int]] = {
    "fixed_forward": (-45, 45),
    "forward": (-90, 90),
    "left": (0, 180),
    "rear": (90, 270),
    "right": (-180, 0),
}


def in_arc(front: Frame, arc: FireArc, target: Model) -> bool:
    """Whether any part of the target's base is."""
    first_deg, last_deg = _BEARINGS_DEG[arc]
    if (front.bearing_deg(target.centre) - first_deg) % 360 <= last_deg - first_deg:
        return True
    length_in = math.dist(front.origin, target.centre) + target.reach_in
    sides = (Frame(front.origin, front.facing_deg + side_deg).point(length_in, 0) for side_deg in _BEARINGS_DEG[arc])
    return any(within(gap_in(Region((front.origin, end)), target), 0) for end in sides)


def arc_area(front: Frame, arc: FireArc, length_in: float) -> Region:
    return wedge(front, *_BEARINGS_DEG[arc], length_in)


class ArcAnswer(Answer):
    arc: Literal["fixed_forward", "forward", "rear", "unknown"] = Field(
        description="The first of `fixed_forward`, `forward` and `rear` in `arcs`; `unknown` with no facing."
    )
    arcs: list[FireArc] = Field(description="Each arc of `to` that holds any part of the base of `from`.")


class Arc(Question):
    """Which fire arcs of `to` hold `from`. Fixed forward is 45 degrees to either side; the others are halves."""

    ask: Literal["arc"] = "arc"
    from_: ModelId = Field(alias="from")
    to: ModelId

    def answer(self, scene: Battle) -> ArcAnswer:
        model, owner = scene.figure(self.from_), scene.figure(self.to)
        if owner.facing_deg is None:
            return ArcAnswer(
                arc="unknown",
                arcs=[],
                why=f"{model.id} is {scene.length(gap_in(model, owner))} from {owner.id}, whose arcs are unknown "
                "until it is given a `facing_deg` [Arc de tir].",
                overlay=scene.draw(lambda: drawing.parties([model], [owner])),
            )
        front = owner.front()
        arcs = [arc for arc in _BEARINGS_DEG if in_arc(front, arc, model)]
        ahead: Literal["forward", "rear"] = "forward" if "forward" in arcs else "rear"
        arc: Literal["fixed_forward", "forward", "rear"] = "fixed_forward" if "fixed_forward" in arcs else ahead
        off_deg = front.bearing_deg(model.centre)
        return ArcAnswer(
            arc=arc,
            arcs=arcs,
            why=f"The centre of {model.id} is {abs(off_deg):.1f} degrees {'left' if off_deg > 0 else 'right'} of where "
            f"{owner.id} faces, and its base reaches the {arc.replace('_', ' ')} arc [Arc de tir].",
            readings=(readings.ARCS,),
            overlay=scene.draw(lambda: [*_arcs_drawn(front, arc, model, owner), *drawing.parties([model], [owner])]),
        )


def _arcs_drawn(front: Frame, holding: FireArc, model: Model, owner: Model) -> Iterator[Shape]:
    length_in = max(math.dist(front.origin, model.centre) + 2 * model.reach_in, 3 * owner.reach_in)
    others = (arc_area(front, arc, length_in) for arc in _BEARINGS_DEG if arc != holding)
    yield from drawing.outlines(others, filled=False, dashed=True)
    yield from drawing.outlines([arc_area(front, holding, length_in)], "yes")
    for arc, bearings_deg in _BEARINGS_DEG.items():
        middle_deg = 67 if arc == "forward" else sum(bearings_deg) / 2
        at = Frame(front.origin, front.facing_deg + middle_deg).point(0.7 * length_in, 0)
        yield drawing.label(at, arc.replace("_", " "), "yes" if arc == holding else "plain")
