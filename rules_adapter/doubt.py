"""`too_close`, `unsure` and the margin, for every question of every game: by asking again on altered tables."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pydantic_core import to_jsonable_python

from ..core.lengths import parse_length_in
from ..core.refusal import Refusal
from ..core.shapes import Shape
from ..core.words import listed
from . import drawing
from .answers import Answer, Guess, SightRuling, decided_fields, is_counted
from .geometry import Region
from .guesses import Alternative, Family, altered, families, vague_places
from .layout import Layout
from .nudges import Extreme, Nudge, models_of, nudges, unnudged, widest_play_in
from .pieces import Figure
from .questions import Question
from .scene import Scene
from .suppositions import PRIORITY, Departure, Supposition, Suppositions
from .traits import Traits
from .vocabulary import DECIMALS

_HALVINGS, _MOST_HOLDS = 2, 6
_MOST_STEPS = 12
_MOST_TRIED_ALONE, _MOST_WORDED, _MOST_VAGUE = 8, 2, 2
_Cause = TypeVar("_Cause")
_SAME_DISTANCE_IN = 0.05
_Values: TypeAlias = dict[str, list[Any]]
"""By field, the values that it might have."""


class _Trial(NamedTuple):
    nudge: Nudge
    scene: Scene[Any, Any, Any]
    changes: dict[str, Any]

    @property
    def play_in(self) -> float:
        """The most that it changed any gap."""
        return _two_largest([shift.slide_in(reach_in) for shift, reach_in in self.scene.shifts])


class _Inquiry:
    """One question, its answer as measured, and the means of asking it again."""

    def __init__(self, layout: Layout, question: Question) -> None:
        self.layout, self.question = layout, question
        self.scene = Scene[Any, Any, Any](layout)
        self.answer = question.answer(self.scene)
        if decimals := dict(_ambiguous_lengths(self.scene, self.answer.why)):
            self.scene.decimals = decimals
            self.answer = question.answer(self.scene)
        self.decided = _decided(self.answer)

    def trial(self, nudge: Nudge) -> _Trial:
        scene = Scene(self.layout, nudge, self.scene)
        try:
            other = self.question.answer(scene)
        except Refusal:  # only the nudge made some missing fact matter
            other = self.answer
        return _Trial(nudge, scene, {name: new for name, new in _decided(other).items() if new != self.decided[name]})

    def estimated_margin_in(self, field: str, trials: list[_Trial]) -> float:
        """The least that changes a field: of a swelling, and of the move that bears most directly on it."""
        telling = [trial for trial in trials if field in trial.changes]
        ways = {trial.nudge.way_deg: trial for trial in telling if trial.nudge.way_deg is not None}
        by_directness = sorted(ways, key=lambda one: -sum(math.cos(math.radians(one - other)) for other in ways))
        chosen = [*(ways[way] for way in by_directness[:1]), *(t for t in telling if t.nudge.way is None)]
        return min(self._least_play_in(field, trial) for trial in chosen)

    def _least_play_in(self, field: str, chosen: _Trial) -> float:
        """Scales a nudge down until it no longer changes the field."""
        for _ in range(_MOST_HOLDS):  # or the vaguest thing anywhere near would set the margin, though it had no say
            held = self.trial(replace(chosen.nudge, most_in=min(chosen.nudge.most_in, chosen.play_in) / 2))
            if field not in held.changes:
                break
            chosen = held
        least, most = 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (least + most) / 2
            is_enough = field in self.trial(replace(chosen.nudge, scale=middle)).changes
            least, most = (least, middle) if is_enough else (middle, most)
        return (least + most) / 2 * chosen.play_in


def _ambiguous_lengths(scene: Scene[Any, Any, Any], why: str) -> Iterator[tuple[str, int]]:
    """Those that rounding has made into "12 in, beyond the range of 12 in", with the decimals that they need."""
    game = scene.game
    for text, lengths_in in scene.lengths_in.items():
        if why.count(text) < 2 or len(re.findall(rf"(?<![\d.]){re.escape(text)}\b", why)) < 2:
            continue
        written = float(text.split()[0])
        as_a_limit = [parse_length_in(text)] if (2 * written).is_integer() else []  # a rule may write out its own
        least_in, *_, most_in = sorted([*lengths_in, *lengths_in, *as_a_limit])
        if most_in - least_in > game.equal_in:
            yield text, next(n for n in count(DECIMALS + 1) if game.length(least_in, n) != game.length(most_in, n))


def _decided(answer: Answer) -> dict[str, Any]:
    return {name: getattr(answer, attribute) for name, attribute in decided_fields(type(answer)).items()}


def _two_largest(lengths_in: list[float]) -> float:
    return sum(sorted(lengths_in)[-2:])


def honest_answer(layout: Layout, question: Question) -> Answer:
    """The answer for the table as measured, with whatever its errors or its guesses could change marked."""
    inquiry = _Inquiry(layout, question)
    answer = _within_errors(inquiry)
    if not inquiry.decided and not _distances(answer):
        return answer
    findings = [
        *_obstructions(inquiry, answer),
        *(each for family in families(layout, question, inquiry.scene) for each in _telling(inquiry, answer, family)),
        *_vagueness(inquiry, answer),
    ]
    telling: dict[Guess, Alternative] = {}
    found: _Values = {}
    for alternatives, values in sorted(findings, key=lambda finding: "verdict" not in finding[1]):
        telling |= {each.guess: each for each in alternatives}
        for name, others in values.items():
            found.setdefault(name, []).extend(others)
    return _guessed(inquiry, answer, list(telling.values()), found) if telling else answer


def _obstructions(inquiry: _Inquiry, answer: Answer) -> Iterator[tuple[list[Alternative], _Values]]:
    """The few guesses about things in the way that change the answer, with the values that all of them give it."""
    if not inquiry.decided or not (inquiry.scene.features_read or inquiry.scene.has_sought_terrain):
        return
    question, suppositions = inquiry.question, Suppositions(inquiry.layout, inquiry.question, inquiry.scene)
    may_lean = dict(answer).get("verdict") != "too_close"  # or the errors alone would get the guesses blamed

    def otherwise(departures: Sequence[Departure], lean: int) -> _Values:
        layout = suppositions.table_with(departures)
        nudge = replace(unnudged(layout, question), lean=lean * may_lean)
        try:
            return _unforeseen(inquiry, answer, [question.answer(Scene(layout, nudge, Scene(layout, is_drawn=False)))])
        except Refusal:  # only the guess made some missing fact matter
            return {}

    def causes(supposition: Supposition, field: str) -> list[Departure]:
        return _fewest(supposition.departures, lambda some: field in otherwise(some, supposition.lean))

    trials = {each: values for each in suppositions if (values := otherwise(*each))}
    if flips := [each for each in trials if "verdict" in trials[each]]:
        of_sizes = [each for each in flips if all(departure.about != "kind" for departure in each.departures)]
        chosen = dict.fromkeys([flips[0], *of_sizes[:1]], "verdict")  # what would still be in doubt, if the kinds hold
    else:
        firsts = {field: each for each in reversed(trials) for field in trials[each]}
        chosen = {each: field for field, each in firsts.items()}
    named = {cause[:2]: cause for each, field in chosen.items() for cause in causes(each, field)}
    ordered = sorted(named.values(), key=lambda cause: PRIORITY.index(cause.about))
    if flips and [cause.about for cause in ordered] == ["figure_height"]:  # the next can be asked in the same breath
        rests = (flip.without(ordered[0]) for flip in flips)
        if rest := next((each for each in rests if each.departures and "verdict" in otherwise(*each)), None):
            ordered += [cause for cause in causes(rest, "verdict") if cause.about == "figure_height"]
    shortcut = suppositions.windows_in(ordered[0]) if flips else []
    alternatives = list(map(suppositions.alternative, [*shortcut, *ordered]))
    yield from ((alternatives, values) for values in trials.values())


def _vagueness(inquiry: _Inquiry, answer: Answer) -> Iterator[tuple[list[Alternative], _Values]]:
    """The model or two whose errors alone leave a line of sight in doubt. No tape would settle that."""
    if not isinstance(answer, SightRuling) or answer.verdict != "too_close":
        return
    question = inquiry.question

    def settle_it(some: Sequence[Alternative]) -> bool:
        measured = Scene[Any, Any, Any](layout := altered(inquiry.layout, some), is_drawn=False)
        others = (question.answer(Scene(layout, nudge, measured)) for nudge in nudges(layout, question))
        try:
            return all(dict(other)["verdict"] == answer.likeliest for other in others)
        except Refusal:  # only a nudge made some missing fact matter
            return False

    vague = vague_places(inquiry.layout, inquiry.scene)
    if vague and settle_it(vague) and len(fewest := _fewest(vague, settle_it)) <= _MOST_VAGUE:
        yield fewest, {"verdict": []}


def _fewest(
    causes: Sequence[_Cause], tells: Callable[[Sequence[_Cause]], bool], kept: Sequence[_Cause] = ()
) -> list[_Cause]:
    """Some that tell together with `kept`, and none of which can be spared, by halving. Earlier ones are preferred."""
    if len(causes) == 1:
        return list(causes)
    early, late = causes[: len(causes) // 2], causes[len(causes) // 2 :]
    if tells([*kept, *early]):
        return _fewest(early, tells, kept)
    needed = _fewest(late, tells, [*kept, *early])
    return needed if tells([*kept, *needed]) else [*_fewest(early, tells, [*kept, *needed]), *needed]


def _telling(inquiry: _Inquiry, answer: Answer, family: Family) -> Iterator[tuple[list[Alternative], _Values]]:
    """Those of a family that change the answer, alone or else together, with the values that they give it."""
    every, is_explained = family.alternatives, False
    together = _otherwise(inquiry, answer, every, family.extremes)
    if family.is_remote and "verdict" not in together:
        return
    if len(every) > 1 and (together or family.may_cancel):
        for each in every[:_MOST_TRIED_ALONE]:
            values = _otherwise(inquiry, answer, [each], ())
            if "verdict" in values or (values and not family.is_remote):
                is_explained |= "verdict" in values or "verdict" not in together
                yield [each], values
    if together:
        yield [] if is_explained else every, together


def _otherwise(
    inquiry: _Inquiry, answer: Answer, alternatives: list[Alternative], extremes: Sequence[Extreme]
) -> _Values:
    """The values that the altered table gives at those extremes of its errors, and that `answer` does not allow for."""
    question = inquiry.question
    try:
        layout = altered(inquiry.layout, alternatives)
        measured = Scene[Any, Any, Any](layout, is_drawn=False)
        scenes = [measured]
        if extremes and layout.has_errors and inquiry.decided and dict(answer).get("verdict") != "too_close":
            tried = (nudge for nudge in nudges(layout, question) if (nudge.way, nudge.lean) in extremes)
            scenes = [Scene(layout, nudge, measured) for nudge in tried]
        others = [question.answer(scene) for scene in scenes]
    except Refusal:  # only the guess made some missing fact matter
        return {}
    values = _unforeseen(inquiry, answer, others)
    distances = _distances(others[0])
    if distances and abs(distances["distance_in"] - _distances(answer)["distance_in"]) > _SAME_DISTANCE_IN:
        values.update({name: [distance] for name, distance in distances.items()})
    return values


def _unforeseen(inquiry: _Inquiry, answer: Answer, others: Sequence[Answer]) -> _Values:
    values = defaultdict(list)
    for other in others:
        for name, value in _decided(other).items():
            if value != inquiry.decided[name] and to_jsonable_python(value) not in answer.unsure.get(name, ()):
                values[name].append(value)
    return values


def _distances(answer: Answer) -> dict[str, float]:
    """Those of an answer that is nothing but a distance."""
    fields = () if decided_fields(type(answer)) else answer
    return {name: value for name, value in fields if name in ("distance_in", "distance_cm")}


def _guessed(inquiry: _Inquiry, answer: Answer, telling: list[Alternative], found: _Values) -> Answer:
    possible = {name: _possible(inquiry.answer, name, [*answer.unsure.get(name, ()), *found[name]]) for name in found}
    words = "; and ".join(each.words for each in telling[:_MOST_WORDED])
    if more := telling[_MOST_WORDED:]:
        words += f"; and check {listed(list(dict.fromkeys(each.guess.subject for each in more)))}"
    # No tape helps until it is known what stands in the way, and a margin that outlasts that is told of then.
    told = inquiry.answer if "verdict" in found and telling[0].guess.about in PRIORITY else answer
    why = f"{told.why.removesuffix('.')}; {'but' if told is inquiry.answer else 'and'} {words}."
    marked = _marked(answer, possible, why)
    lit = {(each.guess.subject, each.guess.is_of_terrain): each for each in telling}
    overlay = (*marked.overlay, *(shape for each in lit.values() for shape in _lit(inquiry.layout, each)))
    return marked.model_copy(update={"guesses": tuple(each.guess for each in telling), "overlay": overlay})


def _lit(layout: Layout, alternative: Alternative) -> list[Shape]:
    """The subject of a guess, outlined and named."""
    subject = alternative.guess.subject
    if alternative.guess.is_of_terrain:
        regions: list[Region] = [layout.features[subject]]
    elif alternative.terrain:
        regions = [Region(piece.outline_in) for piece in alternative.terrain]
    else:
        models = [layout.models[name] for name in models_of(layout, subject)] or alternative.models
        regions = [Figure(model, Traits(), None) for model in models]
    return [*drawing.outlines(regions, "doubt"), drawing.label(regions[0].centre, f"{subject}?", "doubt")]


def _within_errors(inquiry: _Inquiry) -> Answer:
    layout, question, answer = inquiry.layout, inquiry.question, inquiry.answer
    if not layout.has_errors or not inquiry.decided:
        return answer
    if question.margin_decides and (answer.margin_in or 0) > widest_play_in(layout, question.parties()):
        return answer
    trials = [inquiry.trial(nudge) for nudge in nudges(layout, question)]
    possible = {
        name: _possible(answer, name, others)
        for name in inquiry.decided
        if (others := [trial.changes[name] for trial in trials if name in trial.changes])
    }
    if not possible:
        return answer
    # A rule's own margin is not the deciding one if something changed that it says could not.
    if (margin_in := answer.margin_in) is not None and any(t.changes and t.play_in >= margin_in for t in trials):
        return _doubted(answer, possible, margin_in, layout.game.length(margin_in))
    margin_in = inquiry.estimated_margin_in("verdict" if "verdict" in possible else next(iter(possible)), trials)
    return _doubted(answer, possible, margin_in, f"about {layout.game.length(max(margin_in, 10**-DECIMALS))}")


def _doubted(answer: Answer, possible: dict[str, list[Any]], margin_in: float, margin: str) -> Answer:
    if "verdict" in possible:
        cure = "stoop and look," if isinstance(answer, SightRuling) else "use a tape"
        doubt = f"a margin of {margin} is too close to call, so {cure} or take a closer photo"
    else:
        names = listed([f"`{name}`" for name in possible])
        doubt = f"the errors could change {names}, which a tape or a closer photo would settle"
    marked = _marked(answer, possible, f"{answer.why.removesuffix('.')}; but {doubt}.")
    return marked.model_copy(update={"margin_in": margin_in})


def _marked(answer: Answer, possible: dict[str, list[Any]], why: str) -> Answer:
    unsure = {name: values for name, values in possible.items() if name != "verdict"}
    changes: dict[str, Any] = {"unsure": answer.unsure | unsure, "why": why}
    if "verdict" in possible and dict(answer)["verdict"] != "too_close":
        changes |= {
            "verdict": "too_close",
            "likeliest": dict(answer)["verdict"],
            "overlay": tuple(s.but(tone="doubt") if s.tone in ("yes", "no") else s for s in answer.overlay),
        }
    return answer.model_copy(update=changes)


def _possible(answer: Answer, name: str, others: list[Any]) -> list[Any]:
    """Each value once. Numbers and words are sorted, and a count may be any between those found."""
    attribute = decided_fields(type(answer)).get(name, name)
    values = []
    for value in to_jsonable_python([getattr(answer, attribute), *others]):
        if value not in values:
            values.append(value)
    kinds = {type(value) for value in values}
    if kinds == {int} and is_counted(type(answer), attribute) and max(values) - min(values) <= _MOST_STEPS:
        return list(range(min(values), max(values) + 1))
    return sorted(values) if kinds in ({str}, {int}, {float}, {bool}) else values
