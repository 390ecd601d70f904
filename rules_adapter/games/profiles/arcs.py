"""Which side of a model another stands on."""

import math
from collections.abc import Iterator
from typing import Literal, TypeAlias

from pydantic import Field

from ....core.shapes import Shape
from ... import drawing
from ...answers import Answer
from ...geometry import Frame, wedge
from ...questions import Between
from .measuring import measure, two_parties
from .settings import ArcRule, Battle, profile_of

Quarter: TypeAlias = Literal["front", "left", "right", "rear"]
_OTHER_ARCS_IN = 6.0
_SLACK_DEG = 1e-6


class ArcAnswer(Answer):
    arc: Quarter = Field(description="The arc of `to` that holds the centre of `from`. Left is its own left.")
    bearing_deg: float = Field(description="From the facing of `to`: 0 is straight ahead, and 90 its left.")


class Arc(Between):
    """Which arc of `to` holds `from`. For units, their two nearest models. A line belongs to the front or the rear."""

    ask: Literal["arc"] = "arc"

    def answer(self, scene: Battle) -> ArcAnswer:
        profile, pair = profile_of(scene), measure(scene, *two_parties(scene, self))
        model, frame = pair.first, pair.second.front()
        bearing_deg, apart_in = frame.bearing_deg(model.centre), math.dist(model.centre, frame.origin)
        limits_deg = profile.arcs.front_deg / 2, 180 - profile.arcs.rear_deg / 2
        arc: Quarter = "left" if bearing_deg > 0 else "right"
        if abs(bearing_deg) <= limits_deg[0] + _SLACK_DEG:
            arc = "front"
        elif profile.arcs.rear_deg and abs(bearing_deg) >= limits_deg[1] - _SLACK_DEG:
            arc = "rear"
        spare_deg = min(90, *(abs(abs(bearing_deg) - limit) for limit in limits_deg))
        return ArcAnswer(
            arc=arc,
            bearing_deg=bearing_deg,
            margin_in=apart_in * math.sin(math.radians(spare_deg)),
            why=f"{model.id} is {abs(bearing_deg):.1f} degrees off the facing of {pair.second.id}, in its {arc} arc "
            f"[{profile.title}: Arcs].",
            readings=("We judge an arc by the centre of the base, and give a line to the front or the rear.",),
            overlay=scene.draw(
                lambda: [
                    *_arcs(frame, profile.arcs, arc, max(apart_in + model.reach_in, 3 * pair.second.reach_in)),
                    *drawing.parties([model], [pair.second]),
                    drawing.line((frame.origin, model.centre), "from"),
                ]
            ),
        )


def _arcs(frame: Frame, rule: ArcRule, holding: Quarter, reach_in: float) -> Iterator[Shape]:
    front, flank = rule.front_deg / 2, 180 - rule.rear_deg / 2
    bounds = {"front": (-front, front), "left": (front, flank), "rear": (flank, 360 - flank), "right": (-flank, -front)}
    for name, (start, end) in bounds.items():
        if end > start:
            held = name == holding
            length_in = reach_in if held else min(reach_in, _OTHER_ARCS_IN)
            yield from drawing.outlines([wedge(frame, start, end, length_in)], "yes" if held else "plain", filled=held)
            yield drawing.label(
                Frame(frame.origin, frame.facing_deg + (start + end) / 2).point(0.7 * length_in, 0), name
            )
