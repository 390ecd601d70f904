"""`too_close`, `unsure` and the margin."""

import math
import random

import pytest

from support.tables import blurred, box, confidently_wrong, model, table
from tapeless.core.table import Table
from tapeless.rules_adapter import ask
from tapeless.rules_adapter.answers import decided_fields

RANGE = {"ask": "range", "from": "a1", "to": "b1", "range_in": 12}
ARC = {"ask": "arc", "from": "a1", "to": "b1"}
SIGHT = {"ask": "sight", "from": "a1", "to": "b1"}
COHESION = {"ask": "cohesion", "unit": "A"}


def apart(name, gap_in, way_deg=0, **errors):
    """`a1` and another model, with this gap between their bases."""
    way = math.radians(way_deg)
    other = model(name, 30 + (gap_in + 1) * math.cos(way), 24 + (gap_in + 1) * math.sin(way), **errors)
    return [model("a1", 30, 24, **errors), other]


def test_a_near_miss_is_too_close_and_says_by_how_much_and_what_to_do():
    answer = ask(table(*apart("b1", 12.05, error_in=0.1)), RANGE)
    assert (answer.verdict, answer.likeliest, answer.margin_in, answer.unsure) == ("too_close", "no", 0.05, {})
    assert all(words in answer.why for words in ("12.05 in", "margin of 0.05 in", "tape", "closer photo"))
    assert {shape.tone for shape in answer.overlay} == {"from", "to", "doubt"}


@pytest.mark.parametrize("way_deg", range(0, 360, 25))
@pytest.mark.parametrize(("off_in", "verdict"), [(-0.3, "yes"), (-0.14, "too_close"), (0.14, "too_close"), (0.3, "no")])
def test_doubt_ends_before_three_times_the_error_whichever_way_the_gap_runs(way_deg, off_in, verdict):
    assert ask(table(*apart("b1", 12 + off_in, way_deg, error_in=0.1)), RANGE).verdict == verdict
    assert ask(table(*apart("a2", 2 + off_in, way_deg, error_in=0.1)), COHESION).verdict == verdict


def test_neighbours_share_their_calibration_error_but_distant_models_do_not():
    errors = {"error_in": 0.2, "shared_error_in": 0.199}
    assert ask(table(*apart("a2", 1.9, **errors)), COHESION).verdict == "yes"
    assert ask(table(*apart("b1", 1.9, **errors)), RANGE | {"range_in": 2}).verdict == "yes"
    assert ask(table(*apart("b1", 29.9, **errors)), RANGE | {"range_in": 30}).verdict == "too_close"


@pytest.mark.parametrize(("facing_deg", "unsure"), [(136, {"arc": ["front", "left"]}), (141, {}), (129, {})])
def test_a_facing_s_error_leaves_front_or_flank_open(facing_deg, unsure):
    position = table(model("a1", 10, 10), model("b1", 20, 10, facing_deg=facing_deg, facing_error_deg=2))
    assert ask(position, ARC).unsure == unsure


@pytest.mark.parametrize(("wall_in", "verdict"), [(1.3, "yes"), (1.9, "too_close"), (2.1, "too_close"), (2.7, "no")])
def test_a_height_s_error(wall_in, verdict):
    position = table(*apart("b1", 10, height_in=2, height_error_in=0.2), box("w", 35, 0, 36, 48, height_in=wall_in))
    assert ask(position, SIGHT).verdict == verdict


@pytest.mark.parametrize(("slit_in", "verdict"), [(-0.7, "no"), (-0.1, "too_close"), (0.1, "too_close"), (0.7, "yes")])
def test_an_outline_s_error(slit_in, verdict):
    walls = box("w", 35, 0, 36, 24, error_in=0.1), box("v", 35, 24 + slit_in, 36, 48, error_in=0.1)
    answer = ask(table(*apart("b1", 10), *walls), SIGHT)
    assert answer.verdict == verdict
    assert verdict != "too_close" or 0.03 < answer.margin_in < 0.2


@pytest.mark.parametrize("bystander_error_in", [0.1, 1.5])
def test_a_vague_bystander_does_not_set_the_margin(bystander_error_in):
    walls = box("w", 35, 0, 36, 24, error_in=0.1), box("v", 35, 24.1, 36, 48, error_in=0.1)
    bystander = model("c1", 33, 27, error_in=bystander_error_in)
    answer = ask(table(*apart("b1", 10), bystander, *walls), SIGHT)
    assert answer.verdict == "too_close"
    assert 0.05 < answer.margin_in < 0.2


def test_a_hair_s_margin_is_not_told_as_none():
    walls = box("w", 35, 0, 36, 24, error_in=0.02), box("v", 35, 24.002, 36, 48, error_in=0.02)
    assert "a margin of about 0.01 in" in ask(table(*apart("b1", 10), *walls), SIGHT).why


def test_no_crack_opens_in_a_block():
    rank = [model(f"c{n}", 35, 22 + n, (25.4, 25.4), error_in=0.1, height_in=3) for n in range(5)]
    assert ask(table(*apart("b1", 10, error_in=0.1), *rank), SIGHT).verdict == "no"


@pytest.mark.parametrize(("slit_in", "verdict"), [(-0.03, "too_close"), (0.03, "too_close"), (0.6, "yes")])
def test_a_slit_inside_a_block_is_no_surer_than_its_sides(slit_in, verdict):
    places = {"c1": (30, 24), "c2": (34, 24), "c3": (32, 24.5 + slit_in / 2), "c4": (32, 23.5 - slit_in / 2)}
    block = [model(name, *at, (25.4, 25.4), error_in=0.1, height_in=1.5, block="k") for name, at in places.items()]
    assert ask(table(*block), SIGHT | {"from": "c1", "to": "c2"}).verdict == verdict


@pytest.mark.parametrize(("gap_in", "verdict"), [(-0.05, "yes"), (0.05, "yes"), (0.15, "too_close"), (0.4, "no")])
def test_bases_that_the_camera_cannot_tell_from_touching_are_in_contact(gap_in, verdict):
    position = table(*apart("b1", gap_in, error_in=0.1), game="opr")
    assert ask(position, {"ask": "engaged", "unit": "A"}).verdict == verdict


def test_a_count_may_be_any_between_the_extremes():
    answer = ask(table(*apart("b1", 37.5 / 2.54, error_in=4), game="at43"), {"ask": "range", "from": "a1", "to": "b1"})
    assert (answer.band, answer.unsure) == (3, {"band": [1, 2, 3, 4, 5]})


@pytest.mark.slow
@pytest.mark.parametrize("game", ["generic", "wh40k", "aos4", "killteam", "opr"])
def test_a_blurred_skirmish_is_seldom_confidently_wrong(game):
    dice, asked, wrong, doubted = random.Random(game), 0, [], 0
    questions = [RANGE | {"range_in": 4}, ARC, SIGHT, COHESION, {"ask": "engaged", "unit": "A"}]
    questions += [{"ask": "objective", "at_in": [14, 14]}, {"ask": "within", "from": "A", "to": "b1", "range_in": 6}]
    for _ in range(30):
        places = dice.sample([(x, y) for x in range(4) for y in range(4)], 9)
        models = [
            model(f"{'abc'[n % 3]}{n // 3 + 1}", 10 + 2.2 * x + dice.random(), 10 + 2.2 * y + dice.random())
            | {"facing_deg": dice.uniform(0, 360)}
            for n, (x, y) in enumerate(places)
        ]
        truth = table(*models, box("w", 13.5, 12, 13.7, 16, height_in=dice.choice((0.5, 3))), game=game)
        scan = Table.model_validate(blurred(truth.model_dump(), dice, 0.1, 3))
        for question in questions:
            answer, expected = ask(scan, question), ask(truth, question).model_dump(mode="json")
            wrong += confidently_wrong(expected, answer.model_dump(mode="json"), decided_fields(type(answer)))[:1]
            doubted += getattr(answer, "verdict", None) == "too_close"
            asked += 1
    assert len(wrong) <= asked / 100, wrong
    assert doubted <= asked / 10


@pytest.mark.slow
def test_a_slit_that_is_just_shut_or_just_open_is_seldom_confidently_wrong():
    """The worst case for sight: two bases alone decide, and the truth is at the limit."""
    dice, wrong = random.Random(1), 0
    for slit_in, verdict in [(-0.002, "no"), (0.002, "yes")] * 1500:
        posts = (model(f"c{n}", 20, 10 + way * (1 + slit_in / 2), 50.8, height_in=5) for n, way in enumerate((1, -1)))
        scan = blurred(table(model("a1", 10, 10), model("b1", 30, 10), *posts).model_dump(), dice, 0.1)
        wrong += ask(Table.model_validate(scan), SIGHT).verdict not in (verdict, "too_close")
    assert wrong <= 3000 / 100


@pytest.mark.parametrize(
    ("gap_in", "doubts", "verdict"), [(12.14, ["size"], "too_close"), (12.14, [], "no"), (12.5, ["size"], "no")]
)
def test_a_likely_other_size_that_would_change_the_answer_is_named(gap_in, doubts, verdict):
    first, second = apart("b1", gap_in, error_in=0.02)
    unsure = second | {"other_base": {"shape": "round", "diameter_mm": 40}, "doubts": doubts}
    answer = ask(table(first, unsure), RANGE)
    assert (answer.verdict, answer.check) == (verdict, ("b1",) * (verdict == "too_close"))
    assert ("b1 may stand on a 40 mm base" in answer.why) == (verdict == "too_close")
