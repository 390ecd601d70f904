"""`too_close`, `unsure` and the margin, for every question of every game: by asking again on nudged tables."""

import math
from typing import Any

from pydantic_core import to_jsonable_python

from ..core.refusal import Refusal
from .answers import Answer, decided_fields
from .layout import Layout
from .nudges import ANGLE_REACH, POSITION_REACH, Nudge, nudges
from .pieces import listed
from .questions import Question
from .scene import Scene

_HALVINGS = 2
_MOST_STEPS = 12


def honest_answer(layout: Layout, question: Question) -> Answer:
    """The answer for the table as measured, with whatever its errors could change marked as such."""
    scene = Scene[Any, Any, Any](layout)
    answer = question.answer(scene)
    fields = decided_fields(type(answer))
    if not layout.has_errors or not fields:
        return answer
    trials = nudges(layout, question.parties())
    play_in = _play_in(layout, trials[0])
    if question.margin_decides and answer.margin_in is not None and answer.margin_in > play_in:
        return answer

    def changes(nudge: Nudge) -> dict[str, Any]:
        try:
            other = question.answer(Scene(layout, nudge, scene))
        except Refusal:  # only the nudge made some missing fact matter
            return {}
        return {name: value for name in fields if (value := getattr(other, name)) != getattr(answer, name)}

    found = [(nudge, changed) for nudge in trials if (changed := changes(nudge))]
    if not found:
        return answer
    others = {name: values for name in fields if (values := [changed[name] for _, changed in found if name in changed])}
    margin_in = answer.margin_in
    if margin_in is None:
        deciding = "verdict" if "verdict" in others else next(iter(others))
        nudge = next(nudge for nudge, changed in found if deciding in changed)
        least, most = 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (least + most) / 2
            least, most = (least, middle) if deciding in changes(nudge.scaled(middle)) else (middle, most)
        margin_in = (least + most) / 2 * play_in
    return _doubted(answer, others, margin_in, layout)


def _play_in(layout: Layout, nudge: Nudge) -> float:
    """The most that a nudge can change a gap between the parties, or inside a party that is alone."""
    plays = [max(_model_play_in(layout, name) for name in party) for party in nudge.parties if party]
    return (
        2 * sum(plays) / len(plays) if plays else 2 * max((model.error_in for model in layout.table.models), default=0)
    )


def _model_play_in(layout: Layout, name: str) -> float:
    figure, block = layout.figure(name), layout.block_of(name)
    if block:
        return 2 * block.error_in + block.reach_in * math.radians(ANGLE_REACH * block.facing_error_deg)
    swing_in = 0 if figure.is_round else figure.reach_in * math.radians(ANGLE_REACH * figure.model.facing_error_deg)
    return POSITION_REACH * figure.model.error_in + swing_in


def _doubted(answer: Answer, others: dict[str, list[Any]], margin_in: float, layout: Layout) -> Answer:
    unsure = {name: _possible(getattr(answer, name), values) for name, values in others.items() if name != "verdict"}
    changes: dict[str, Any] = {"unsure": answer.unsure | unsure, "margin_in": margin_in}
    reason = answer.why.removesuffix(".")
    if "verdict" in others:
        margin = layout.game.length(margin_in)
        changes |= {
            "verdict": "too_close",
            "likeliest": getattr(answer, "verdict"),  # noqa: B009 (only some answers have one)
            "why": f"{reason}; but a margin of {margin} is too close to call, so use a tape or take a closer photo.",
            "overlay": tuple(s.but(tone="doubt") if s.tone in ("yes", "no") else s for s in answer.overlay),
        }
    else:
        names = listed([f"`{name}`" for name in unsure])
        changes["why"] = f"{reason}; but the errors could change {names}, which a tape or a closer photo would settle."
    return answer.model_copy(update=changes)


def _possible(likeliest: Any, others: list[Any]) -> list[Any]:
    """Each value once. Numbers and words are sorted, and a whole number may be any between those found."""
    values = []
    for value in to_jsonable_python([likeliest, *others]):
        if value not in values:
            values.append(value)
    kinds = {type(value) for value in values}
    if kinds == {int} and max(values) - min(values) <= _MOST_STEPS:
        return list(range(min(values), max(values) + 1))
    return sorted(values) if kinds in ({str}, {int}, {float}, {bool}) else values
