"""Sight past terrain that a scan proposed: what stands between, what is asked, and that the answers settle it."""

import math
import random
from collections import Counter

import pytest

from support.tables import HALF_WIDTH_95, RADIUS_95, box, model, table
from tapeless.core.categories import TERRAIN_KINDS
from tapeless.core.draft import ZONE_KINDS
from tapeless.rules_adapter import GAME_IDS, ask, find_game
from tapeless.rules_adapter.pieces import MARKINGS
from tapeless.rules_adapter.referee import UNSOUGHT

UNSEARCHED = {"device": "cpu", "backend": "none", "method": "edges", "calibration_error_in": 0.01}
SCAN = UNSEARCHED | {"sought_terrain": True}
SIGHT = {"ask": "sight", "from": "a1", "to": "b1"}
TRUE_SIGHT = ["generic", "wh40k", "aos4", "killteam"]
FIGURE = {"height_in": 1.3, "height_error_in": 0.45, "error_in": 0.1}
FACTS = {"kind": "kind", "height_in": "height", "outline_in": "outline"}
ERRORS = {"height_in": "height_error_in", "outline_in": "error_in"}


def across(*pieces, viewer=None, target=None, **fields):
    """`a1` and `b1` face each other along y = 20, from x = 10 and x = 24."""
    first = model("a1", 10, 20, facing_deg=0, **FIGURE) | (viewer or {})
    second = model("b1", 24, 20, facing_deg=180, **FIGURE) | (target or {})
    return table(first, second, *pieces, **{"scan": SCAN, **fields})


def scanned(piece, height_in=3.0, guessed=("outline", "kind", "height"), error_in=0.5):
    errors = {"error_in": error_in * ("outline" in guessed), "height_error_in": 0.4 * height_in * ("height" in guessed)}
    return piece | {"height_in": height_in, "guessed": guessed, **errors}


def hut(kind="building", name="t1", x_in=14.5):
    return box(name, x_in, 17, x_in + 5, 23, kind)


def asked(answer):
    return [(guess.about, guess.subject) for guess in answer.guesses]


def told(position, name, **fields):
    """As a player's correction leaves the table."""

    def corrected(piece):
        guessed = tuple(fact for fact in piece.guessed if fact not in map(FACTS.get, fields))
        return piece.but(**{ERRORS[field]: 0 for field in fields if field in ERRORS} | fields, guessed=guessed)

    return position.but(terrain=tuple(corrected(piece) if piece.id == name else piece for piece in position.terrain))


def tapped(position, name):
    """After that answer to the first question."""
    [choice] = [choice for choice in ask(position, SIGHT).guesses[0].choices if choice.name == name]
    fields = dict(choice.correction)
    do, piece = fields.pop("do"), fields.pop("id")
    if do == "remove_terrain":
        return position.but(terrain=tuple(each for each in position.terrain if each.id != piece))
    return told(position, piece, **fields)


def tower(*hides_in):
    """It stands clear of the line, and a player has checked it."""
    return box("t1", 14, 12, 19, 16, "building", height_in=5) | {"hides_in": hides_in}


ACROSS_THE_LINE, SHORT_OF_IT = ([(14, 16), (19, 16), (19, y_in), (14, y_in)] for y_in in (23, 18.5))


@pytest.mark.parametrize("game", TRUE_SIGHT)
def test_no_firm_yes_across_ground_that_no_photo_shows(game):
    position = across(tower(ACROSS_THE_LINE), game=game)
    answer = ask(position, SIGHT)
    assert (answer.verdict, answer.likeliest, asked(answer)) == ("too_close", "yes", [("behind", "t1")])
    assert answer.past == []
    assert "no photo shows the ground behind t1" in answer.why
    assert ask(tapped(position, "clear"), SIGHT).verdict == "yes"


@pytest.mark.parametrize("game", [*TRUE_SIGHT, "antares2"])
def test_no_firm_yes_across_ground_that_an_arm_hid(game):
    answer = ask(across(game=game, unseen_in=[ACROSS_THE_LINE]), SIGHT)
    assert (answer.verdict, answer.likeliest, asked(answer)) == ("too_close", "yes", [("unseen", "hidden ground")])
    assert "no photo shows the ground behind an arm or an unknown thing" in answer.why
    assert ask(across(game=game, unseen_in=[SHORT_OF_IT]), SIGHT).verdict == "yes"


def test_hidden_ground_is_not_asked_about_unless_it_decides():
    wall = box("t2", 21, 15, 22, 25, "building", height_in=5)
    assert ask(across(tower(SHORT_OF_IT)), SIGHT).verdict == "yes"
    assert ask(across(tower(ACROSS_THE_LINE), wall), SIGHT).verdict == "no"
    assert ask(across(tower(ACROSS_THE_LINE)), SIGHT | {"ask": "range", "range_in": 24}).verdict == "yes"


L_SHAPE = {"id": "t1", "outline_in": [[8, 16], [26, 16], [26, 24], [25.5, 24], [25.5, 16.5], [8, 16.5]]}
PAST = {
    "a hut": ([hut()], {}, ["t1"]),
    "two": ([hut(), box("t0", 21, 15, 21.2, 25)], {}, ["t0", "t1"]),
    "one that does not block": ([hut("obstacle") | {"height_in": 0.5}], {}, ["t1"]),
    "a hair beside the line, within its error": ([scanned(box("t1", 14, 20.01, 19, 25))], {}, []),
    "a hair across the line": ([scanned(box("t1", 14, 19.99, 19, 25))], {}, ["t1"]),
    "walls round both": ([L_SHAPE], {}, []),
    "an objective": ([hut("objective")], {}, []),
    "a field": ([hut("field")], {}, []),
    "a field with a height that it cannot hide behind": ([scanned(hut("field"), 0.4)], {}, []),
    "a supposed field as tall as a hut": ([scanned(hut("field"))], {}, ["t1"]),
    "anything with no height to speak of": ([hut() | {"height_in": 0.1}], {}, []),
    "the roof that it stands on": ([box("t1", 7, 17, 13, 23, height_in=3)], {"z_in": 3}, []),
    "the hill that it stands on": ([box("t1", 7, 17, 13, 23, "hill")], {}, []),
    "a supposed hill, lower than it": ([scanned(box("t1", 7, 17, 13, 23, "hill"), 1)], {}, []),
    "a supposed hill that towers over it": ([scanned(box("t1", 7, 17, 13, 23, "hill"))], {}, ["t1"]),
    "the wood that it is deep in": ([box("t1", 7, 17, 13, 23, "forest")], {}, ["t1"]),
    "the wood at whose edge it is": ([box("t1", 7, 17, 10.8, 23, "forest")], {}, []),
    "a corner under its base": ([box("t1", 10.2, 17, 10.45, 20.1)], {}, []),
    "the wall that it hugs": ([box("t1", 10.45, 17, 10.65, 23)], {}, ["t1"]),
}


@pytest.mark.parametrize("name", PAST)
@pytest.mark.parametrize("game", ["generic", "antares2", "t9a", "epic", "at43"])
def test_what_stands_between(game, name):
    pieces, viewer, past = PAST[name]
    position = across(*pieces, viewer=viewer, game=game)
    for question in (SIGHT, {"ask": "sight", "from": "B", "to": "A"}):
        answer = ask(position, question)
        assert (answer.past, "past" in answer.unsure) == (past, False)


@pytest.mark.parametrize("game", GAME_IDS)
@pytest.mark.parametrize("kind", TERRAIN_KINDS)
def test_whatever_the_scan_took_it_for_its_kind_is_asked_first_and_one_tap_settles_it(game, kind):
    position = across(scanned(hut(kind)), game=game)
    answer = ask(position, SIGHT)
    assert (answer.verdict, asked(answer)[0], answer.warnings) == ("too_close", ("kind", "t1"), ())
    assert "tape" not in answer.why
    assert [shape.tone for shape in answer.overlay if getattr(shape, "text", "") == "t1?"] == ["doubt"]
    solid, gone = (ask(tapped(position, name), SIGHT) for name in ("solid", "none"))
    assert (solid.verdict, solid.guesses, gone.verdict, gone.guesses) == ("no", (), "yes", ())


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_game_offers_its_own_kinds_and_a_new_piece_blocks(game):
    rules = find_game(game)
    assert {*rules.usual_kinds.values(), *map(rules.kind_named, TERRAIN_KINDS), "open"} <= set(rules.terrain_kinds)
    assert ask(across(hut(rules.default_kind), game=game, scan=None), SIGHT).verdict == "no"
    assert ask(tapped(across(scanned(box("t1", 16, 15, 17, 25)), game=game), "low"), SIGHT).verdict == "yes"


@pytest.mark.parametrize(
    ("game", "ruin", "wood"), [("generic", "yes", "yes"), ("wh40k", "no", "no"), ("opr", "yes", "no")]
)
def test_what_a_ruin_with_windows_and_a_wood_do(game, ruin, wood):
    position = across(scanned(hut()), game=game)
    assert [ask(tapped(position, name), SIGHT).verdict for name in ("ruin", "wood")] == [ruin, wood]


def test_a_board_s_zones_are_markings():
    assert set(ZONE_KINDS) <= set(MARKINGS)


def test_a_scan_s_field_can_be_confirmed():
    position = across(scanned(hut("field")), game="t9a")
    assert ask(tapped(position, "field"), SIGHT).verdict == "yes"


@pytest.mark.parametrize("game", TRUE_SIGHT)
@pytest.mark.parametrize("height_in", [1.0, 1.3, 1.8])
def test_a_piece_about_as_tall_as_the_models_is_settled_by_saying_which_is_taller(game, height_in):
    position = across(scanned(hut(), height_in, ("outline", "height")), game=game)
    answer = ask(position, SIGHT)
    assert (answer.verdict, asked(answer)[0]) == ("too_close", ("height", "t1"))
    assert [ask(tapped(position, name), SIGHT).verdict for name in ("taller", "lower")] == ["no", "yes"]


@pytest.mark.parametrize("height_in", [None, 1.8])
@pytest.mark.parametrize(("said", "other_in", "next_said"), [("taller", 3.0, "lower"), ("lower", 0.3, "taller")])
def test_taller_or_lower_says_nothing_of_much_bigger_or_smaller_models(height_in, said, other_in, next_said):
    piece = hut() | {"height_in": height_in, "height_error_in": 1.5 if height_in else 0, "guessed": ["height"]}
    first = tapped(across(piece), said)
    others = tuple(each.but(height_in=other_in, height_error_in=0) for each in first.models)
    later = first.but(models=others)
    assert (ask(later, SIGHT).verdict, asked(ask(later, SIGHT))) == ("too_close", [("height", "t1")])
    second, verdicts = tapped(later, next_said), {"taller": "no", "lower": "yes"}
    assert ask(second, SIGHT).verdict == verdicts[next_said]
    assert ask(second.but(models=first.models), SIGHT).verdict == verdicts[said]


def test_no_tape_is_advised_while_a_kind_is_unchecked():
    answer = ask(across(scanned(box("t1", 16, 19.48, 17, 28, "building"), 4, ("kind",))), SIGHT)
    assert (answer.margin_in is not None, asked(answer), "tape" in answer.why) == (True, [("kind", "t1")], False)


@pytest.mark.parametrize("game", TRUE_SIGHT)
@pytest.mark.parametrize("guessed", [(), ("outline", "height")])
def test_a_hut_twice_the_models_height_hides_them(game, guessed):
    answer = ask(across(scanned(hut(), 2.6, guessed), game=game), SIGHT)
    assert (answer.verdict, answer.guesses) == ("no", ())


def test_a_piece_too_low_to_hide_anything_leaves_sight_firm():
    assert ask(across(scanned(hut(), 0.4)), SIGHT).verdict == "yes"


@pytest.mark.parametrize("game", GAME_IDS)
def test_of_two_in_the_way_one_that_is_solid_is_enough(game):
    pieces = scanned(box("t1", 12, 17, 14, 23), 2.8), scanned(box("t2", 18, 17, 20, 23, "building"), 4)
    position = across(*pieces, scanned(box("t3", 14, 23, 18, 28, "building"), 6), game=game)
    assert "t3" not in ask(position, SIGHT).check
    assert ask(tapped(position, "solid"), SIGHT).verdict == "no"


@pytest.mark.parametrize("thickness_in", [0.2, 4])
@pytest.mark.parametrize(("end_in", "verdict"), [(18.7, "no"), (19.3, "too_close"), (19.7, "too_close"), (20.3, "yes")])
def test_a_line_that_clips_a_guessed_outline_blames_the_outline(thickness_in, end_in, verdict):
    wall = scanned(box("t1", 16, end_in, 16 + thickness_in, 28, "building"), 4, ("outline",))
    answer = ask(across(wall), SIGHT)
    assert answer.verdict == verdict
    if verdict == "too_close":
        assert (asked(answer), "redraw" in answer.why, "tape" in answer.why) == ([("outline", "t1")], True, False)


@pytest.mark.parametrize(("neck_y_in", "neck_in", "verdict"), [(20, 2.4, "too_close"), (20, 4, "no"), (23, 2.4, "no")])
def test_a_guessed_outline_may_be_two_pieces_where_it_has_a_neck(neck_y_in, neck_in, verdict):
    side = [(2, -6), (2, -1.2), (neck_in / 2, 0), (2, 1.2), (2, 6)]
    outline_in = [(17 + way * x, neck_y_in + way * y) for way in (1, -1) for x, y in side]
    answer = ask(across(scanned(hut() | {"outline_in": outline_in}, 4, ("outline",), 1)), SIGHT)
    assert (answer.verdict, asked(answer)) == (verdict, [("outline", "t1")] * (verdict == "too_close"))


@pytest.mark.parametrize(("side_in", "guessed", "is_offered"), [(5, True, True), (8, True, False), (5, False, False)])
def test_an_unchecked_piece_of_a_model_s_size_may_be_one(side_in, guessed, is_offered):
    piece = box("t1", 13, 16, 13 + side_in, 16 + side_in, "ruin" if guessed else "gazebo")
    [guess, *_] = ask(across(scanned(piece, 4, ("kind",) * guessed), game="antares2"), SIGHT).guesses
    assert (guess.about, "model" in [choice.name for choice in guess.choices]) == ("kind", is_offered)


@pytest.mark.parametrize(("from_in", "verdict"), [(10.6, "no"), (9.9, "too_close"), (7, "too_close")])
def test_a_model_on_the_mat_is_not_taken_to_be_inside_a_wall(from_in, verdict):
    answer = ask(across(scanned(box("t1", from_in, 15, 15, 25, "building"), 4, ("outline",), 0.9)), SIGHT)
    assert (answer.verdict, asked(answer)) == (verdict, [("outline", "t1")] * (verdict == "too_close"))


@pytest.mark.parametrize("game", GAME_IDS)
def test_guessed_terrain_blurs_nothing_that_it_has_no_part_in(game):
    position = across(scanned(hut()), game=game)
    for question in [SIGHT | {"ask": "distance"}] + [{"ask": "cohesion", "unit": "A"}] * (game != "killteam"):
        assert ask(position, question) == ask(across(game=game), question)
    in_range = ask(position, SIGHT | {"ask": "range", "range_in": 18})
    assert (in_range.verdict, list(in_range.unsure)) == ("yes", ["sighted"] * (game == "antares2"))
    aside = ask(across(scanned(box("t1", 14, 22, 19, 28, "building")), game=game), SIGHT)
    assert (aside.verdict, aside.guesses, aside.unsure) == ("yes", (), {})


@pytest.mark.parametrize("game", GAME_IDS)
def test_shooting_rests_on_the_same_guess(game):
    answer = ask(across(scanned(hut()), game=game), SIGHT | {"ask": "fire", "range_in": 24})
    assert (answer.verdict, asked(answer)[0]) == ("too_close", ("kind", "t1"))


@pytest.mark.parametrize("game", GAME_IDS)
def test_sight_says_when_nobody_has_looked_for_terrain(game):
    answer = ask(across(hut("objective"), game=game, scan=UNSEARCHED), SIGHT)
    assert (answer.verdict != "too_close", UNSOUGHT in answer.warnings) == (True, True)
    others = across(game=game), across(game=game, scan=None), across(hut(), game=game, scan=UNSEARCHED)
    assert [ask(position, SIGHT).warnings for position in others] == [()] * 3
    assert ask(across(game=game, scan=UNSEARCHED), SIGHT | {"ask": "distance"}).warnings == ()


def test_a_figure_s_height_is_asked_for_its_whole_unit_and_only_when_it_decides():
    position = across(box("t1", 16, 15, 17, 25, height_in=1.5), target={"height_error_in": 0})
    answer = ask(position, SIGHT)
    assert (answer.verdict, asked(answer), answer.guesses[0].height_in) == ("too_close", [("figure_height", "A")], 1.3)
    assert ("tape" in answer.why, answer.margin_in) == (False, None)
    assert ask(across(), SIGHT).guesses == ()


def test_the_height_of_a_model_in_the_way_is_asked_for():
    exact = {"height_error_in": 0}
    position = across(model("c1", 17, 20, 60, height_in=1.5, height_error_in=0.5), viewer=exact, target=exact)
    assert asked(ask(position, SIGHT)) == [("figure_height", "C")]


def test_a_model_s_level_is_asked_about_where_it_would_change_the_answer():
    either = {"doubts": ["raised"], "other_place_in": [16, 20, 3]}
    position = across(hut() | {"height_in": 3}, target=either)
    [guess] = ask(position, SIGHT | {"ask": "range", "range_in": 12}).guesses
    assert (guess.about, guess.subject) == ("level", "b1")
    assert [choice.correction for choice in guess.choices] == [
        {"do": "edit_models", "models": ["b1"], "z_in": z_in} for z_in in (0, 3)
    ]
    assert asked(ask(position, SIGHT)) == [("level", "b1")]
    assert ask(position, SIGHT | {"ask": "range", "range_in": 18}).guesses == ()
    assert ask(across(target=either | {"doubts": []}), SIGHT | {"ask": "range", "range_in": 12}).verdict == "no"


def _piece(dice, name, x_in, y_in, kinds):
    """A block, or two walls in an L, at any angle."""
    wide, deep, turn = dice.uniform(2, 6), dice.uniform(2, 6), complex(math.cos(a := dice.uniform(0, 7)), math.sin(a))
    corners = [0, wide, wide + deep * 1j, deep * 1j]
    if dice.random() < 0.4:
        corners = [0, wide, wide + 0.4j, 0.4 + 0.4j, 0.4 + deep * 1j, deep * 1j]
    points = [complex(x_in, y_in) + turn * (corner - complex(wide, deep) / 2) for corner in corners]
    outline_in = tuple((point.real, point.imag) for point in points)
    return {"id": name, "kind": dice.choice(kinds), "outline_in": outline_in, "height_in": dice.uniform(0.5, 5)}


def _as_scanned(dice, piece):
    error_in = dice.uniform(0.3, 1)
    dx, dy = (dice.gauss(0, error_in / RADIUS_95) for _ in range(2))
    outline_in = [(x + dx, y + dy) for x, y in piece["outline_in"]]
    height_in = piece["height_in"] / max(1 + dice.gauss(0, 0.4 / HALF_WIDTH_95), 0.3)
    return scanned(piece | {"outline_in": outline_in, "kind": dice.choice(TERRAIN_KINDS)}, height_in, error_in=error_in)


def disputes(game, count):
    """Each as its verdict at first, the questions asked, the verdict then, and the truth."""
    dice, kinds = random.Random(game), list(find_game(game).usual_kinds.values())
    cells = [(x_in, y_in) for x_in in (6, 18, 30) for y_in in (6, 18, 30)]
    lanes = [(x_in, y_in) for x_in in range(0, 37, 3) for y_in in range(0, 37, 3) if 0 in (x_in % 12, y_in % 12)]
    for _ in range(count):
        pieces = {f"t{n}": _piece(dice, f"t{n}", *cell, [*kinds, kinds[0]]) for n, cell in enumerate(cells)}
        ends = dice.sample(lanes, 2)
        facing_deg = math.degrees(math.atan2(ends[1][1] - ends[0][1], ends[1][0] - ends[0][0]))
        seen = [
            model(name, *end, facing_deg=facing_deg, **FIGURE) for name, end in zip(("a1", "b1"), ends, strict=True)
        ]
        heights_in = {each["unit"]: 1.3 + dice.gauss(0, 0.45 / HALF_WIDTH_95) for each in seen}
        true = [each | {"height_in": heights_in[each["unit"]], "height_error_in": 0, "error_in": 0} for each in seen]
        position = table(*seen, *(_as_scanned(dice, piece) for piece in pieces.values()), game=game, scan=SCAN)
        answer, questions = ask(position, SIGHT), []
        first = answer.verdict
        while answer.verdict == "too_close" and answer.guesses:
            guess = answer.guesses[0]
            if guess.about == "figure_height":
                measured = {"height_in": heights_in[guess.subject], "height_error_in": 0}
                models = (each.but(**measured) if each.unit == guess.subject else each for each in position.models)
                position = position.but(models=tuple(models))
            else:
                [field] = [field for field, fact in FACTS.items() if fact == guess.about]
                position = told(position, guess.subject, **{field: pieces[guess.subject][field]})
            answer, questions = ask(position, SIGHT), [*questions, guess.about]
        yield first, questions, answer.verdict, ask(table(*true, *pieces.values(), game=game), SIGHT).verdict


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[pytest.mark.slow] * (game != "generic")) for game in GAME_IDS]
)
@pytest.mark.slow
def test_firm_verdicts_are_right_and_few_questions_make_most_of_them_firm(game):
    tally = Counter()
    for first, questions, last, truth in disputes(game, 100):
        is_long = len(questions) - questions.count("outline") > 2
        tally.update(wrong=not {first, last} <= {truth, "too_close"}, firm=last != "too_close", long=is_long)
    assert tally["wrong"] <= 1, tally
    assert tally["firm"] >= 85, tally
    assert tally["long"] <= 10, tally


@pytest.mark.parametrize(("kind", "first"), [("ruin", "kind"), ("building", "height")])
def test_an_unchecked_ruin_is_asked_for_windows_before_its_height(kind, first):
    exact = {"height_error_in": 0}
    position = across(scanned(hut(kind), 1.1, ("kind", "height")), viewer=exact, target=exact)
    assert asked(ask(position, SIGHT))[0] == (first, "t1")
    assert ask(tapped(position, "ruin" if first == "kind" else "lower"), SIGHT).verdict == "yes"
