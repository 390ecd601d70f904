"""An answer in a few words, and the words for the questions that several games share."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from .answers import Answer, decided_fields
from .clauses import Clause, Clauses, Headliner, Mood, say, say_count
from .firing import FireAnswer
from .layout import Layout
from .reach import ReachAnswer


def headlined(answer: Answer, headliner: Headliner, layout: Layout) -> Answer:
    """It is worded again for each value in `unsure`, so that a headline is never firmer than its answer."""
    likeliest = dict(answer).get("likeliest")
    measured = answer.model_copy(update={"verdict": likeliest}) if likeliest else answer
    wordings = map(headliner, (measured, *_variants(measured)))
    places = [_alternatives(clauses, is_lenient=bool(likeliest)) for clauses in zip_longest(*wordings)]
    places = [place for place in places if place]
    is_sure = dict(answer).get("verdict") != "too_close" and all(
        len(place) == 1 and place[0].is_sure for place in places
    )

    def name_of(name: str) -> str:
        return (layout.units[name].name if name in layout.units else None) or name

    text = ", ".join(" or ".join(each.worded(layout.game.length, name_of) for each in place) for place in places)
    if likeliest and (answer.guesses or answer.margin_in is not None):
        text = f"{'rests on a guess' if answer.guesses else 'too close to call'}, likeliest: {text}"
    mood: Mood = places[0][0].mood if is_sure else "doubt"
    return answer.model_copy(update={"headline": text[:1].upper() + text[1:], "mood": mood, "clauses": tuple(places)})


def _variants(answer: Answer) -> Iterator[Answer]:
    attributes = decided_fields(type(answer))
    for name, values in answer.unsure.items():
        yield from (answer.model_copy(update={attributes.get(name, name): value}) for value in values)


def _alternatives(clauses: Sequence[Clause | None], is_lenient: bool) -> tuple[Clause, ...]:
    """The one as measured first. If the verdict itself is in doubt, only the likeliest is worded, with its figures."""
    found: dict[str, Clause] = {}
    for clause in filter(None, clauses):
        if not is_lenient or (clauses[0] and clause.text == clauses[0].text):
            found[clause.text] = found.get(clause.text, clause).merged(clause)
    if len(found) == 1 and None in clauses and not is_lenient:
        return (*found.values(), say("not"))
    return tuple(found.values())


def is_yes(answer: Any) -> bool:
    return bool(answer.verdict == "yes")


def whether(yes: Clause, no: Clause) -> Headliner:
    """For a question whose verdict is all there is to say."""
    return lambda answer: [yes if is_yes(answer) else no]


def first_of(reasons: Sequence[str], words: Mapping[str, Clause]) -> Clause | None:
    return next((clause for reason, clause in words.items() if reason in reasons), None)


ARCS = {
    "front": say("front"),
    "left": say("left flank"),
    "right": say("right flank"),
    "rear": say("rear"),
    "fixed_forward": say("dead ahead"),
    "forward": say("front half"),
    "outside": say("outside its field of fire"),
    "all": say("all round"),
    "unknown": say("it has no front"),
}
COVERS = {
    "none": say("no cover"),
    "cover": say("in cover"),
    "soft": say("soft cover"),
    "hard": say("hard cover"),
    "obscured": say("obscured"),
    **{f"+{bonus}": say("cover {modifier}", modifier=bonus) for bonus in (1, 2, 3)},
}
CHOICES = {
    "solid": say("solid"),
    "ruin": say("ruin with windows"),
    "wood": say("wood"),
    "low": say("low"),
    "hill": say("hill"),
    "field": say("field"),
    "model": say("a model"),
    "none": say("not terrain"),
    "taller": say("taller than the models"),
    "lower": say("lower than the models"),
    "clear": say("nothing more"),
    "mat": say("on the mat"),
    "top": say("up on the terrain"),
    "right": say("it is right"),
}
"""The labels of the taps that settle a guess. They are here, since this is where words are sought for translation."""
IN_RANGE, OUT_OF_RANGE = say("in range", "good"), say("out of range", "bad")
IN_SIGHT, OUT_OF_SIGHT = say("in sight", "good"), say("out of sight", "bad")
TOO_FAR, BLOCKED = say("too far", "bad"), say("the way is blocked", "bad")
IMPASSABLE = say("impassable terrain", "bad")
LEGAL_MOVE = say("legal move", "good")


def to_hit(modifiers: int | Sequence[int] | None) -> Clause | None:
    """Several are those of different shooters, and no doubt."""
    found = sorted({modifiers} if isinstance(modifiers, int) else {*(modifiers or ())}, reverse=True)
    if len(found) > 1:
        best, *_, worst = (f"{each:+}" for each in found)
        return say("{best} to {worst} to hit", best=best, worst=worst)
    return say("{modifier} to hit", modifier=found[0]) if any(found) else None


def needs_roll(roll: int | None, chance: float) -> Clause | None:
    return say("needs {roll} ({chance_share})", "good", roll=roll, chance_share=chance) if roll and chance else None


def in_sight(answer: Any, cover: str | None, *more: Clause | None) -> Clauses:
    return [IN_SIGHT, COVERS.get(cover or ""), *more] if is_yes(answer) else [OUT_OF_SIGHT]


def caught(models: Sequence[str]) -> Clause:
    if not models:
        return say("catches nobody", "bad")
    return say_count("catches {count} model", "catches {count} models", len(models), "good")


def moved(answer: Any, fault: Clause | None, length_in: float, allowance_in: float) -> Clauses:
    verdict = LEGAL_MOVE if is_yes(answer) else fault or say("not allowed", "bad")
    return [verdict, say("{length_in} of {allowance_in}", length_in=length_in, allowance_in=allowance_in)]


def held_by(side: str | None, is_contested: bool) -> Clauses:
    return [say("held by {side}", side=side) if side else say("contested") if is_contested else say("held by nobody")]


def deployed(answer: Any, outside: Sequence[str], otherwise: Clause | None = None) -> Clauses:
    if is_yes(answer):
        return [say("may deploy here", "good")]
    stray = say_count("{count} model outside the zone", "{count} models outside the zone", len(outside))
    return [say("may not deploy here", "bad"), stray if outside else otherwise]


def _cohesion(answer: Any) -> Clauses:
    if is_yes(answer):
        return [say("in cohesion", "good")]
    return [say_count("{count} model out of cohesion", "{count} models out of cohesion", len(answer.out), "bad")]


def _spacing(answer: Any) -> Clauses:
    if is_yes(answer) or not answer.too_near:
        return [say("far enough from the others", "good") if is_yes(answer) else say("too near another unit", "bad")]
    return [say("too near {who}", "bad", who=answer.too_near[0])]


def _engaged(answer: Any) -> Clauses:
    engaged = say_count("{count} model engaged", "{count} models engaged", len(answer.engaged))
    return [engaged if is_yes(answer) else say("not engaged")]


def _fire(answer: FireAnswer) -> Clauses:
    if not answer.firing:
        reasons = {"range": OUT_OF_RANGE, "sight": OUT_OF_SIGHT}
        return [reasons.get(answer.reason or "", say("may not fire", "bad"))]
    count = range(min(answer.surely_firing, answer.firing), answer.firing + 1)
    firing = say_count("{count} of {total} fires", "{count} of {total} fire", count, "good", total=answer.carriers)
    if "carriers" in answer.unsure:
        firing = say_count("{count} model fires", "{count} models fire", count, "good")
    return [firing, COVERS.get(answer.cover or ""), to_hit(answer.modifiers)]


def _reach(answer: ReachAnswer) -> Clauses:
    def pace(name: str, length_in: float) -> Clause:
        return {
            "move": say("moves {length_in}", length_in=length_in),
            "advance": say("advances {length_in}", length_in=length_in),
            "run": say("runs {length_in}", length_in=length_in),
            "longest_run": say("runs up to {length_in}", length_in=length_in),
            "sprint": say("sprints {length_in}", length_in=length_in),
            "double": say("doubles {length_in}", length_in=length_in),
            "march": say("marches {length_in}", length_in=length_in),
            "rush": say("rushes {length_in}", length_in=length_in),
        }[name]

    return [pace(name, length_in) for name, length_in in answer.paces_in.items()]


COMMON: dict[str, Headliner] = {
    "distance": lambda answer: [say("{distance_in}", distance_in=answer.distance_in)],
    "range": whether(IN_RANGE, OUT_OF_RANGE),
    "cohesion": _cohesion,
    "spacing": _spacing,
    "arc": lambda answer: [ARCS[answer.arc]],
    "view": lambda answer: [say("sees {seen_share} of the table", seen_share=answer.share)],
    "engaged": _engaged,
    "fire": _fire,
    "reach": _reach,
}
"""A game adds its own, and may replace these."""
