"""The 9th Age: units from loose bases, measuring, arcs and contact."""

import math
import random

import pytest

from support.regiments import asked, battle, changed, ranked
from support.tables import box, model
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import ask
from tapeless.rules_adapter.answers import MissingFact

CHARACTER = {"character": True}
SKIRMISH_GAP_IN = 12.5 / 25.4
BLOCK = ranked("A", 30, 20, 5, 15)


def hero(name, x_in, y_in, size):
    return model(name, x_in, y_in, size, facing_deg=90, traits=CHARACTER)


@pytest.mark.parametrize(
    ("models", "out"),
    [
        (changed(BLOCK, a15={"y_in": 17.3}), []),
        (changed(BLOCK, a15={"y_in": 17.295}), ["a15"]),
        (changed(BLOCK, a15={"facing_deg": 90 + 10}), []),
        (changed(BLOCK, a15={"facing_deg": 90 + 10.1}), ["a15"]),
        (changed(BLOCK, a15={"facing_deg": None}), []),
        (changed(BLOCK, a12=None, a14=None), []),
        (changed(BLOCK, a15={"x_in": 31}), ["a15"]),
        (changed(BLOCK, a08=None), ["a11", "a12", "a13", "a14", "a15"]),
        (changed(BLOCK[:10], a03=None), ["a08"]),
        (changed(BLOCK[:5], a03=None), ["a04", "a05"]),
        (changed(BLOCK, a06={"traits": {"champion": True}}), ["a06"]),
        (changed(BLOCK, a06={"traits": CHARACTER | {"stand_behind": True}}), []),
        (changed(ranked("A", 30, 20, 1, 3), a01={"traits": CHARACTER}, a02={"traits": CHARACTER}), []),
        ([*changed(BLOCK[:5], a03=None), hero("a99", 30, 18.5, (25.4, 76.2))], []),
        ([*BLOCK, hero("a98", 33.25, 19.25, (38.1, 38.1)), hero("a99", 26.75, 19.25, (38.1, 38.1))], []),
        ([*BLOCK, hero("a98", 33.25, 19.25, (38.1, 38.1)), hero("a99", 34.75, 19.25, (38.1, 38.1))], ["a99"]),
        ([*BLOCK, hero("a99", 33.25, 19.05, (38.1, 38.1))], []),
        ([*BLOCK, hero("a99", 33.25, 19.04, (38.1, 38.1))], ["a99"]),
        ([*BLOCK, model("a99", 33.25, 19.25, (38.1, 38.1), facing_deg=90)], ["a99"]),
        ([hero("a1", 30, 19, (50.8, 50.8)), hero("a2", 31.5, 19.5, (25.4, 25.4))], []),
        ([model("a1", 30, 20, facing_deg=90), model("a2", 31, 20)], []),
    ],
)
def test_who_is_out_of_formation(models, out):
    answer = asked(battle(models), "cohesion", "A")
    assert (answer.verdict, answer.out) == ("no" if out else "yes", out)


def test_among_skirmishers_only_an_identical_base_matches():
    troops = ranked("A", 30, 20, 3, 6, gap_in=SKIRMISH_GAP_IN)
    field = battle(troops, hero("a99", 33 + SKIRMISH_GAP_IN - 0.5, 19, (50.8, 50.8)), A={"skirmisher": True})
    assert asked(field, "cohesion", "A").out == []
    assert asked(field, "formation", "A").files == 4
    assert asked(battle(troops), "cohesion", "A").verdict == "no"


@pytest.mark.parametrize(
    ("files", "count", "traits", "full_ranks", "line", "bonus"),
    [
        (5, 14, {}, 2, False, 1),
        (4, 12, {}, 0, False, 0),
        (5, 30, {}, 6, False, 3),
        (7, 14, {}, 2, False, 1),
        (8, 21, {}, 3, True, 0),
        (3, 8, {"height": "large"}, 2, False, 1),
        (1, 1, {"height": "gigantic"}, 1, False, 0),
        (5, 15, {"light_troops": True}, 0, False, 0),
    ],
)
def test_full_ranks(files, count, traits, full_ranks, line, bonus):
    answer = asked(battle(ranked("A", 30, 20, files, count, facing_deg=-30), A=traits), "formation", "A")
    assert (answer.full_ranks, answer.line_formation, answer.rank_bonus) == (full_ranks, line, bonus)
    assert answer.facing_deg == 330


def test_a_mismatched_character_is_a_file_that_fills_no_rank():
    answer = asked(battle(ranked("A", 30, 20, 7), hero("a99", 34.25, 19.25, (38.1, 38.1))), "formation", "A")
    assert (answer.files, answer.line_formation, answer.width_in, answer.depth_in) == (8, False, 8.5, 1.5)


def test_a_tie_for_height_goes_to_the_lowest_id_and_says_so():
    large = {"traits": {"height": "large"}}
    answer = asked(battle(changed(ranked("A", 30, 20, 4), a01=large, a04=large)), "formation", "A")
    assert answer.full_ranks == 1
    assert "tie" in answer.why


def test_facings_are_averaged_across_north():
    models = changed(ranked("A", 30, 20, 2, facing_deg=0), a01={"facing_deg": 358}, a02={"facing_deg": 4})
    assert asked(battle(models), "formation", "A").facing_deg == 1


def test_on_a_scanned_table_the_rows_fix_the_angle():
    models = [each | {"facing_deg": 36} for each in ranked("A", 30, 20, 8, 24, facing_deg=31, error_in=0.05)]
    assert asked(battle(models), "formation", "A").facing_deg == pytest.approx(31, abs=0.01)
    assert asked(battle(models), "cohesion", "A").verdict == "yes"


@pytest.mark.parametrize("gap_in", [-0.02, 0, 0.045])
def test_a_block_as_scanned_is_legal_before_its_front_is_picked(gap_in):
    dice = random.Random(1)
    scanned = {"error_in": 0.2, "facing_error_deg": 3, "facing_guessed": True, "block": "b1"}
    models = ranked("A", 30, 20, 12, 36, facing_deg=77, size=(20, 20), gap_in=gap_in, **scanned)
    models = [each | {"x_in": each["x_in"] + dice.gauss(0, 0.02)} for each in models]
    assert asked(battle(models), "cohesion", "A").verdict == "yes"
    with pytest.raises(MissingFact, match="facing_deg"):
        asked(battle(models), "formation", "A")
    answer = asked(battle(changed(models, a01={"facing_guessed": False, "facing_deg": 167})), "formation", "A")
    assert (answer.files, answer.ranks, answer.unsure) == (3, 12, {})


def test_bases_that_overlap_a_hair_are_legal_whatever_their_error():
    dice = random.Random(1)
    models = ranked("A", 30, 20, 5, 18, size=(20, 20), gap_in=-0.01, error_in=0.15, facing_error_deg=6)
    models = [each | {"y_in": each["y_in"] + dice.uniform(-0.04, 0.04)} for each in models]
    assert asked(battle(models), "cohesion", "A").verdict == "yes"


def test_a_stray_near_the_slack_is_too_close():
    models = ranked("A", 30, 20, 5, 15, error_in=0.05)
    assert asked(battle(changed(models, a15={"y_in": 17.32})), "cohesion", "A").verdict == "too_close"
    assert asked(battle(changed(models, a15={"y_in": 17.1})), "cohesion", "A").verdict == "no"


def test_without_a_facing_only_what_needs_none_is_answered():
    field = battle(
        [each | {"facing_deg": None} for each in ranked("A", 30, 20, 3, 5, facing_deg=45)], model("b1", 40, 30)
    )
    answer = asked(field, "distance", "A", "B")
    assert answer.distance_in == pytest.approx(200**0.5 - 0.5, abs=0.001)
    assert answer.readings
    for name in ("arc", "sight"):
        with pytest.raises(MissingFact, match=r"`facing_deg` of .a01"):
            asked(field, name, *(("B", "A") if name == "arc" else ("A", "B")))


def test_an_oval_is_the_rectangle_around_it():
    field = battle(model("a1", 10, 10, (50.8, 101.6, "oval"), facing_deg=90), box("wood", 14, 16, 20, 20, "forest"))
    assert ask(field, {"ask": "distance", "from": "a1", "to_terrain": "wood"}).distance_in == 5
    assert ask(field, {"ask": "distance", "from": "A", "to_point_in": [14, 16]}).distance_in == 5
    with pytest.raises(Refusal, match="one of to,"):
        ask(field, {"ask": "distance", "from": "A"})


@pytest.mark.parametrize(
    ("apart_in", "least_in", "band"),
    [
        (12.0009, None, "short"),
        (12.002, None, "long"),
        (24.0009, None, "long"),
        (24.002, None, "out"),
        (5, 6, "out"),
        (5.002, 6, "short"),
    ],
)
def test_range_bands(apart_in, least_in, band):
    field = battle(ranked("A", 30, 10), ranked("B", 30, 10 + apart_in, facing_deg=270))
    answer = asked(field, "range", "A", "B", range_in=24, min_range_in=least_in)
    assert (answer.band, answer.verdict) == (band, "no" if band == "out" else "yes")


@pytest.mark.parametrize(
    ("at", "arc", "touches"),
    [
        ((37.49, 25), "front", ["front", "right"]),
        ((37.5, 25), "right", ["front", "right"]),
        ((22.5, 12), "left", ["left", "rear"]),
        ((22.51, 12), "rear", ["left", "rear"]),
        ((37, 25), "front", ["front", "right"]),
        ((36.99, 25), "front", ["front"]),
    ],
)
def test_arcs_run_from_the_corners(at, arc, touches):
    answer = asked(battle(BLOCK, ranked("B", *at, facing_deg=270)), "arc", "B", "A")
    assert (answer.arc, answer.touches) == (arc, touches)


@pytest.mark.parametrize(("x_in", "unsure"), [(42.3, ["front", "right"]), (42.7, ["front", "right"]), (38, None)])
def test_front_or_flank_is_unsure_near_the_line(x_in, unsure):
    field = battle(ranked("A", 30, 20, 5, 15, error_in=0.08), ranked("B", x_in, 30, facing_deg=270, error_in=0.08))
    assert asked(field, "arc", "B", "A").unsure.get("arc") == unsure


@pytest.mark.parametrize(("files", "count", "gap_in"), [(1, 1, 0), (5, 25, 0), (3, 6, SKIRMISH_GAP_IN)])
@pytest.mark.parametrize(("share", "is_unsure"), [(-1.6, False), (-0.9, True), (0.9, True), (1.6, False)])
def test_errors_leave_open_an_angle_of_twice_the_error_over_the_width(files, count, gap_in, share, is_unsure):
    width_in = files + (files - 1) * gap_in
    way = math.radians(45) + share * 2 * 0.05 / width_in
    watcher = model("b1", 30 + width_in / 2 + 30 * math.cos(way), 20 + 30 * math.sin(way))
    field = battle(ranked("A", 30, 20, files, count, gap_in=gap_in, error_in=0.05), watcher)
    assert ("arc" in asked(field, "arc", "B", "A").unsure) == is_unsure


def test_the_open_angle_does_not_hide_a_doubt_about_gaps():
    fronts = {"A": (30, 20), "B": (30, 21.95), "C": (34.05, 20)}
    field = battle(*(ranked(name, *front, 3, error_in=0.1) for name, front in fronts.items()))
    assert asked(field, "spacing", "A").verdict == "too_close"


def test_spacing_counts_impassable_terrain_and_finds_the_nearest_however_far():
    assert asked(battle(BLOCK), "spacing", "A").nearest_in is None
    assert asked(battle(BLOCK, ranked("B", 70, 20)), "spacing", "A").nearest_in == 37
    assert asked(battle(BLOCK, box("rock", 20, 20.998, 40, 25, "impassable")), "spacing", "A").too_near == ["rock"]


@pytest.mark.parametrize(
    ("enemy", "side", "theirs", "ours"),
    [
        (ranked("B", 30, 20.1, 1, 2, 270), "front", ["b01"], ["a02", "a03", "a04"]),
        (ranked("B", 30, 20.102, 1, 2, 270), None, [], []),
        (ranked("B", 33, 20, 1, 2, 270), "front", ["b01"], ["a05"]),
        (ranked("B", 32.5, 20.5, 1, 2, 180), "right", ["b01"], ["a05"]),
        (ranked("B", 32.5, 17.5, 1, 2, 180), "right", ["b01"], ["a10", "a12"]),
        (ranked("B", 33, 17, 1, 2, 90), "rear", ["b01"], ["a10"]),
        (ranked("B", 30 + 0.5**1.5, 20 + 0.5**1.5, 1, 2, 315), "front", ["b01"], ["a03"]),
    ],
)
def test_contact(enemy, side, theirs, ours):
    answer = asked(battle(BLOCK[:12], enemy), "contact", "B", "A")
    assert (answer.verdict, answer.side) == ("yes" if side else "no", side)
    assert (answer.from_models, answer.to_models) == (theirs, ours)


def test_a_round_base_reaches_across_the_holes_in_the_last_rank():
    answer = asked(battle(BLOCK[:12], model("b1", 30, 16.1, 45.72)), "contact", "B", "A")
    assert (answer.side, answer.to_models) == ("rear", ["a08", "a09", "a12"])


@pytest.mark.parametrize("gap_in", [-0.05, 0.0, 0.09])
def test_scanned_units_in_combat_read_as_in_contact(gap_in):
    field = battle(ranked("A", 30, 20, 5, 15, error_in=0.1), ranked("B", 30.5, 20 + gap_in, 4, 8, 270, error_in=0.1))
    answer = asked(field, "contact", "A", "B")
    assert (answer.verdict, answer.side, answer.unsure.get("side")) == ("yes", "front", None)


def test_a_gap_past_touching_but_inside_the_errors_is_too_close():
    field = battle(ranked("A", 30, 20, 5, 15, error_in=0.2), ranked("B", 30, 20.15, 4, 8, 270, error_in=0.2))
    answer = asked(field, "contact", "A", "B")
    assert (answer.verdict, answer.likeliest, answer.side) == ("too_close", "no", None)


def test_a_misspelt_trait_is_refused():
    with pytest.raises(Refusal, match="skirmisher"):
        asked(battle(BLOCK, A={"skirmishers": True}), "cohesion", "A")


def test_a_units_error_is_its_largest():
    models = changed(ranked("A", 30, 20, 5, 15, error_in=0.01), a13={"error_in": 0.3})
    field = battle(models, ranked("B", 30, 31.8, facing_deg=270))
    assert asked(field, "range", "A", "B", range_in=12).verdict == "too_close"
