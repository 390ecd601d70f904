"""The 9th Age: discipline, terrain, deployment and objectives."""

import pytest

from support.regiments import asked, battle, changed, ranked
from support.tables import box, table
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import ask

UNIT = ranked("A", 30, 10, 2)
SCORING = {"scoring": True}


def facing_it(apart_in, name="B", files=2):
    return ranked(name, 30, 10 + apart_in, files, facing_deg=270)


@pytest.mark.parametrize(
    ("apart_in", "ours", "theirs", "verdict", "modifier"),
    [
        (8, {}, {}, "yes", 0),
        (8.002, {}, {"musician": True}, "no", 0),
        (8, {"musician": True}, {"musician": True}, "yes", 0),
        (8, {"deafening_clamour": True}, {"musician": True}, "yes", 0),
        (8, {}, {"musician": True, "fleeing": True}, "no", -1),
        (18, {}, {"deafening_clamour": True}, "yes", -1),
        (18.002, {}, {"deafening_clamour": True}, "no", 0),
    ],
)
def test_march_tests(apart_in, ours, theirs, verdict, modifier):
    answer = asked(battle(UNIT, facing_it(apart_in), A=ours, B=theirs), "march_test", "A")
    assert (answer.verdict, answer.modifier) == (verdict, modifier)


@pytest.mark.parametrize(
    ("apart_in", "traits", "red", "verdict", "range_in"),
    [
        (12, {"rally_around_the_flag": True}, "AB", "yes", 12),
        (12.002, {"rally_around_the_flag": True}, "AB", "no", 12),
        (14, {"rally_around_the_flag": 8, "towering_presence": True}, "AB", "yes", 14),
        (2, {"rally_around_the_flag": 1}, "AB", "no", 1),
        (2, {"rally_around_the_flag": True}, "A", "no", 12),
        (2, {"rally_around_the_flag": True, "fleeing": True}, "AB", "no", 12),
        (2, {"commanding_presence": True}, "AB", "no", None),
    ],
)
def test_auras(apart_in, traits, red, verdict, range_in):
    field = battle(changed(UNIT, a01={"traits": traits}), facing_it(apart_in, files=2), red=red)
    answer = asked(field, "aura", "a01", "b01", rule="rally_around_the_flag")
    assert (answer.verdict, answer.range_in, answer.distance_in) == (verdict, range_in, apart_in)


@pytest.mark.parametrize(
    ("apart_in", "ours", "one_of_two", "verdict"),
    [
        (6, {}, {}, "yes"),
        (6.002, {}, {}, "no"),
        (6, {}, {"fearless": True}, "yes"),
        (6, {}, {"fleeing": True}, "no"),
        (6, {"insignificant": True}, {}, "no"),
        (6, {"insignificant": True}, {"insignificant": True}, "yes"),
    ],
)
def test_panic(apart_in, ours, one_of_two, verdict):
    field = battle(UNIT, changed(facing_it(apart_in), b01={"traits": one_of_two}), red="AB", A=ours)
    assert asked(field, "panic", "A").verdict == verdict


@pytest.mark.parametrize(("side", "are_enemies"), [(None, False), ("blue", True)])
def test_units_are_enemies_only_if_their_sides_differ(side, are_enemies):
    general = {"side": None, "traits": {"commanding_presence": True, "advance_in": 4}}
    field = table(*UNIT, *facing_it(5), game="t9a", units={"A": general, "B": {"side": side}})
    assert (asked(field, "march_test", "A").units == ["B"]) == are_enemies
    assert (asked(field, "panic", "A").units == []) == are_enemies
    assert (asked(field, "aura", "a01", "B", rule="commanding_presence").verdict == "no") == are_enemies
    assert asked(field, "charge", "A", "B").verdict == asked(field, "shoot", "A", "B", range_in=12).verdict == "yes"


@pytest.mark.parametrize(
    ("traits", "fly", "dangerous", "dice"),
    [
        ({}, False, {"ruins": 1, "water": 1}, 1),
        ({"mounted": True}, True, {"forest": 1, "ruins": 1}, 1),
        ({"type": "cavalry", "height": "large"}, False, {"forest": 1, "ruins": 2}, 2),
        ({"type": "construct", "height": "gigantic"}, False, {"forest": 1, "ruins": 2, "wall": 2}, 4),
        ({"skirmisher": True, "fleeing": True, "chariot": True}, False, {"water": 1, "impassable": 3}, 2),
        ({"strider": True}, True, {}, 1),
        ({"ghost_step": True}, False, {}, 1),
    ],
)
def test_dangerous_terrain(traits, fly, dangerous, dice):
    kinds = ("open", "field", "hill", "forest", "ruins", "wall", "water", "impassable", "lava")
    field = battle(UNIT, *(box(kind, 20, 10, 40, 12, kind) for kind in kinds), A=traits)
    answer = asked(field, "terrain", "A", fly=fly)
    assert (answer.dangerous, answer.dice) == (dangerous, dice)
    assert (answer.touching, answer.mostly_in, answer.defends, answer.elevated) == (sorted(kinds), [], ["wall"], [])


def test_half_the_centres_are_not_most():
    answer = asked(
        battle(UNIT, box("hill", 30, 5, 40, 15, "hill"), box("wood", 29.5, 5, 40, 15, "forest")), "terrain", "A"
    )
    assert (answer.elevated, answer.mostly_in) == (["a02"], ["wood"])


@pytest.mark.parametrize(
    ("front", "kind", "seat", "in_zone"),
    [
        ((30, 12), "frontline_clash", {}, False),
        ((30, 11.998), "frontline_clash", {}, True),
        ((1, 1), "frontline_clash", {}, True),
        ((0.99, 1), "frontline_clash", {}, False),
        ((30, 37.002), "marching_columns", {"edge": "far"}, True),
        ((30, 37), "marching_columns", {"edge": "far"}, False),
        ((52.99, 5), "dawn_assault", {"short_edge": "left"}, True),
        ((53, 5), "dawn_assault", {"short_edge": "left"}, False),
        ((19.01, 45), "dawn_assault", {"short_edge": "right", "edge": "far"}, True),
        ((10, 45), "dawn_assault", {"short_edge": "right", "edge": "far"}, False),
        ((30, 15.99), "counterthrust", {}, True),
        ((16.99, 14.99), "encircle", {"role": "attacker"}, True),
        ((30, 9), "encircle", {"role": "attacker"}, False),
        ((30, 14.99), "encircle", {"role": "defender"}, True),
        ((60, 9), "encircle", {"role": "defender"}, False),
        ((61, 29.17), "refused_flank", {"diagonal": "rising"}, True),
        ((61, 29.19), "refused_flank", {"diagonal": "rising"}, False),
        ((11, 29.17), "refused_flank", {"diagonal": "falling"}, True),
        ((11, 19.83), "refused_flank", {"diagonal": "rising", "edge": "far"}, True),
        ((11, 19.83), "refused_flank", {"diagonal": "falling", "edge": "far"}, False),
    ],
)
def test_zones(front, kind, seat, in_zone):
    answer = asked(battle(ranked("A", *front, 2)), "deployment", "A", type=kind, **{"edge": "near"} | seat)
    assert (answer.in_zone, answer.verdict) == (in_zone, "yes" if in_zone else "no")


def test_a_zone_asks_for_what_it_needs():
    with pytest.raises(Refusal, match="encircle needs `role`"):
        asked(battle(UNIT), "deployment", "A", type="encircle", edge="near")


@pytest.mark.parametrize(
    ("apart_in", "scout", "verdict"), [(20, False, "no"), (20.002, False, "yes"), (5, True, "yes")]
)
def test_counterthrust_keeps_twenty_inches(apart_in, scout, verdict):
    field = battle(UNIT, facing_it(apart_in))
    assert asked(field, "deployment", "A", type="counterthrust", edge="near", scout=scout).verdict == verdict


@pytest.mark.parametrize(
    ("apart_in", "piece", "verdict"),
    [
        (18, box("t", 0, 0, 1, 1), "yes"),
        (17.99, box("t", 20, 5, 40, 15, "hill"), "no"),
        (12, box("t", 29, 9, 31, 10, "water"), "yes"),
        (11.99, box("t", 20, 5, 40, 15, "forest"), "no"),
        (12, box("t", 29.01, 5, 40, 15, "forest"), "no"),
    ],
)
def test_scouts_outside_their_zone(apart_in, piece, verdict):
    answer = asked(
        battle(UNIT, facing_it(apart_in), piece), "deployment", "A", type="counterthrust", edge="far", scout=True
    )
    assert (answer.verdict, answer.in_zone) == (verdict, False)


@pytest.mark.parametrize(
    ("before_x", "short_edge", "traits", "verdict"),
    [
        (20, "left", {}, "yes"),
        (30, "left", {}, "no"),
        (20, "right", {}, "no"),
        (40, "left", {"war_machine": True}, "yes"),
    ],
)
def test_marching_columns_go_in_order(before_x, short_edge, traits, verdict):
    field = battle(UNIT, ranked("B", before_x, 5), red="AB", A=traits)
    answer = asked(field, "deployment", "A", type="marching_columns", edge="near", short_edge=short_edge, after="B")
    assert (answer.verdict, answer.in_zone) == (verdict, True)


def objective(name, *pieces, red="A", traits=(), **arguments):
    field = battle(*pieces, red=red, **dict.fromkeys("ABCDE", SCORING) | dict(traits))
    answer = ask(field, {"ask": "objective", "name": name, **arguments})
    assert answer.overlay
    return answer.units, answer.counts, answer.winner


def test_hold_the_ground():
    both = ranked("A", 36, 18), ranked("B", 36, 30, facing_deg=270), ranked("C", 42.51, 24.5)
    assert objective("hold_the_ground", *both) == (["A", "B"], {"blue": 1, "red": 1}, None)


def test_breakthrough_counts_three_at_most_and_touching_is_not_inside():
    reds = [ranked(name, 10 + 5 * number, 36.01) for number, name in enumerate("ABCD")]
    zones = {"red": {"edge": "near"}, "blue": {"edge": "far"}}
    found = objective("breakthrough", *reds, ranked("E", 50, 13), red="ABCD", type="frontline_clash", zones=zones)
    assert found == (["A", "B", "C", "D"], {"blue": 0, "red": 3}, "red")
    with pytest.raises(Refusal, match=r"`zones` for the side .blue"):
        objective("breakthrough", UNIT, facing_it(5), type="frontline_clash", zones={"red": {"edge": "near"}})


def test_spoils_start_clear_of_impassable_terrain_and_a_carrier_takes_no_second():
    units = ranked("A", 38, 23.9), ranked("B", 12, 24), box("rock", 30, 20, 37, 28, "impassable")
    found = objective("spoils_of_war", *units, traits={"B": SCORING | {"carrying_marker": True}})
    assert found == (["A"], {"blue": 1, "red": 0}, "blue")


def test_king_of_the_hill_is_won_in_the_opponents_pick():
    pieces = UNIT, ranked("B", 33, 10), box("wood", 20, 5, 40, 9.01, "forest"), box("hill", 50, 30, 60, 40, "hill")
    found = objective("king_of_the_hill", *pieces, chosen={"red": "hill", "blue": "wood"})
    assert found == (["A"], {"blue": 0, "red": 1}, "red")


@pytest.mark.parametrize(("x_in", "counts"), [(29, (1, 1)), (31, (0, 0)), (30, (1, 0))])
def test_a_unit_in_reach_of_both_targets_counts_for_the_nearer(x_in, counts):
    found = objective("secure_target", ranked("A", x_in, 24, 4), ranked("B", 42, 24), markers_in=[[24, 24], [36, 24]])
    assert found[:2] == (["A", "B"], {"blue": counts[0], "red": counts[1]})


def test_capture_the_flags_has_no_geometry():
    with pytest.raises(Refusal, match="no geometry"):
        objective("capture_the_flags", UNIT)
