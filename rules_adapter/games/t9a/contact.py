"""Which units and models are in contact [3.C.a, 3.C.d]."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from ....core.refusal import Refusal, quoted
from ....core.words import counted
from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import Frame, Span, gap, gap_in, heading, joined, pairs_within, turn_deg
from ...questions import Question, UnitId
from . import sketches
from .footprints import SIDE_TURNS_DEG, Footprint, Side
from .limits import EQUAL_IN, SLACK_DEG, SLACK_IN, TOUCH_IN, TOUCH_READING, at_least, beyond, within
from .traits import Battle
from .units import Regiment, regiment


def _touched_side(toucher: Footprint, touched: Footprint) -> Side:
    """The side that the toucher is furthest outside. Corner to corner, the one that faces its front."""
    if touched.is_round:
        return "front"
    outs = {side: touched.facing_out(side) for side in SIDE_TURNS_DEG}
    outside_in = {
        side: min(out.local(point)[0] for point in toucher.points) - toucher.radius_in for side, out in outs.items()
    }
    first, second, *_ = sorted(outs, key=outside_in.__getitem__, reverse=True)
    if toucher.is_round or beyond(min(outside_in[first], 0) - outside_in[second], TOUCH_IN):
        return first
    toucher.need_front()
    return max((first, second), key=lambda side: abs(turn_deg(toucher.frame.facing_deg, outs[side].facing_deg)))


def _open_stretches(unit: Regiment, outward: Frame) -> dict[str, list[Span]]:
    """For each model, the stretches of its side, measured to the frame's left, that no unit-mate covers."""
    ahead, across = heading(outward.facing_deg), heading(outward.facing_deg + 90)
    extents = [(base.id, base.extent(ahead), base.extent(across)) for base in unit.bases]
    found = {}
    for name, (_, face), (start, end) in extents:
        covered = joined(
            span for other, (back, _), span in extents if other != name and at_least(back, face - SLACK_IN)
        )
        cuts = [start, *(at for span in covered for at in span), end]
        gaps = ((max(a, start), min(b, end)) for a, b in zip(cuts[::2], cuts[1::2], strict=True))
        if stretches := [(a, b) for a, b in gaps if beyond(b - a, SLACK_IN)]:
            found[name] = stretches
    return found


def _across_empty_spots(first: Regiment, second: Regiment) -> Iterator[tuple[str, str]]:
    """The models that a line square to the touched side of `second`, a rectangle, joins."""
    out = second.boundary.facing_out(_touched_side(first.boundary, second.boundary))
    if first.boundary.is_round:
        theirs, tolerance_in = {first.bases[0].id: [first.boundary.extent(heading(out.facing_deg + 90))]}, EQUAL_IN
    elif abs((first.boundary.frame.facing_deg - out.facing_deg + 45) % 90 - 45) <= SLACK_DEG:
        backward = _open_stretches(first, Frame(out.origin, out.facing_deg + 180))
        theirs, tolerance_in = {name: [(-b, -a) for a, b in spans] for name, spans in backward.items()}, TOUCH_IN
    else:
        return
    for name, own in _open_stretches(second, out).items():
        for other, spans in theirs.items():
            if any(within(max(a - d, c - b), tolerance_in) for a, b in own for c, d in spans):
                yield other, name


def _seen_touching(scene: Battle, first: Regiment, second: Regiment) -> list[tuple[str, str]]:
    """The pairs that the players declare to touch, or that touch as measured with no gap that the camera can tell."""

    def find() -> list[tuple[str, str]]:
        pairs = scene.measured.touching_pairs(scene.measured.party(first.id), scene.measured.party(second.id))
        declared = scene.declared_touching
        return [
            (a.id, b.id)
            for a, b in pairs
            if declared(a, b) or ((a.model.error_in or b.model.error_in) and within(gap_in(a, b), TOUCH_IN))
        ]

    return scene.measured.remember(("seen touching", first.id, second.id), find)


def engaged_side(scene: Battle, first: Regiment, second: Regiment) -> Side | None:
    """The side of `second` that `first` touches, if it does."""
    if beyond(gap_in(first.boundary, second.boundary), TOUCH_IN) and not _seen_touching(scene, first, second):
        return None
    second.boundary.need_front()
    return _touched_side(first.boundary, second.boundary)


class ContactAnswer(Ruling):
    side: Side | None = Field(description="The side of `to` that is touched; null if they are apart.")
    from_models: list[str] = Field(description="The models of `from` that are in contact.")
    to_models: list[str] = Field(description="The models of `to` that are in contact.")


class Contact(Question):
    """Whether two units touch, if only at a corner, and which models are in contact, across empty spots too."""

    ask: Literal["contact"] = "contact"
    from_: UnitId = Field(alias="from")
    to: UnitId

    def answer(self, scene: Battle) -> ContactAnswer:
        first, second = regiment(scene, self.from_), regiment(scene, self.to)
        if first is second:
            raise Refusal(f"Contact is between two units, but both of these are {quoted(first.id)}.")
        apart_in, pairs = gap_in(first.boundary, second.boundary), list(_seen_touching(scene, first, second))
        finding = f"is {scene.length(apart_in)} from {second.id}, so they are not in contact"
        if side := engaged_side(scene, first, second):
            pairs += ((a.id, b.id) for a, b in pairs_within(TOUCH_IN + EQUAL_IN, first.bases, second.bases))
            if not second.boundary.is_round:
                pairs += _across_empty_spots(first, second)
            elif not first.boundary.is_round:
                pairs += ((a, b) for b, a in _across_empty_spots(second, first))
        from_models, to_models = sorted({a for a, _ in pairs}), sorted({b for _, b in pairs})
        if side:
            finding = (
                f"is in contact with the {side} of {second.id} at a gap of {scene.length(apart_in)}, "
                f"{counted(len(from_models), 'model')} against {len(to_models)}"
            )
        return ContactAnswer(
            verdict=yes_if(side),
            side=side,
            from_models=from_models,
            to_models=to_models,
            margin_in=abs(apart_in - TOUCH_IN),
            why=f"{first.id} {finding} [3.C.a Contact entre unités et figurines].",
            readings=(TOUCH_READING,),
            overlay=scene.draw(
                lambda: [
                    *sketches.parties(first.boundary, second.boundary),
                    *drawing.outlines([*map(first.base, from_models), *map(second.base, to_models)], "yes"),
                    *([] if side else scene.tape(gap(first.boundary, second.boundary), "no")),
                ]
            ),
        )
