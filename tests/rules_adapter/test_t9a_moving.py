"""The 9th Age: charges, the room for them, and moves."""

import random

import pytest
import shapely

from support.regiments import asked, battle, changed, ranked
from support.tables import box, model
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import find_game
from tapeless.rules_adapter.answers import MissingFact
from tapeless.rules_adapter.games.t9a.room import find_room
from tapeless.rules_adapter.games.t9a.units import regiment
from tapeless.rules_adapter.layout import layout_of
from tapeless.rules_adapter.scene import Scene

FOOT = {"advance_in": 4, "march_in": 8}
CHARGER, MOVER = ranked("A", 30, 10, 4, 8), ranked("A", 30, 20, 4, 8)
TARGET = ranked("B", 30, 20, 4, 8, 270)


def charge(*pieces, A=(), B=(), C=(), red="A", **arguments):
    return asked(battle(*pieces, red=red, A=FOOT | dict(A), B=dict(B), C=dict(C)), "charge", "A", "B", **arguments)


def rock(left, near, right, far, name="rock"):
    return box(name, left, near, right, far, "impassable")


@pytest.mark.parametrize(
    ("needed", "in_36", "in_216"),
    list(
        zip(
            range(2, 13),
            (36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1),
            (216, 215, 212, 205, 193, 174, 147, 113, 77, 43, 16),
            strict=True,
        )
    ),
)
def test_the_books_odds(needed, in_36, in_216):
    target = ranked("B", 30, 14 + needed, facing_deg=270)
    assert charge(CHARGER, target).roll_needed == needed
    assert charge(CHARGER, target).probability == pytest.approx(in_36 / 36, abs=1e-4)
    assert charge(CHARGER, target, A={"type": "beast"}).probability == pytest.approx(in_216 / 216, abs=1e-4)


def test_more_dice_and_rerolls():
    target, hill = ranked("B", 30, 26, 2, facing_deg=270), box("hill", 20, 5, 40, 12, "hill")
    assert charge(CHARGER, target, minimised=1).probability == pytest.approx(1 / 216, abs=1e-4)
    assert charge(CHARGER, target, maximised=1, minimised=1).probability == pytest.approx(21 / 1296, abs=1e-4)
    assert charge(CHARGER, target, hill).probability == pytest.approx(71 / 1296, abs=1e-4)
    assert charge(CHARGER, target, hill, box("knoll", 30, 25, 35, 30, "hill")).probability == 0.0278
    assert charge(changed(CHARGER, a01={"traits": {"swiftstride": True}}), target).probability == 0.0278


@pytest.mark.parametrize(
    ("pieces", "traits", "reason"),
    [
        ([ranked("B", 30, 26.002, facing_deg=270)], {}, "range"),
        ([ranked("B", 30, 26.002, facing_deg=270)], {"shaken": True}, "state"),
        ([TARGET], {"war_machine": True}, "state"),
        ([ranked("B", 30, 5)], {}, "sight"),
        ([TARGET, ranked("C", 30, 15, 8)], {}, "sight"),
    ],
)
def test_why_a_charge_cannot_be_declared(pieces, traits, reason):
    answer = charge(CHARGER, *pieces, A=traits)
    assert (answer.verdict, answer.reason, answer.probability, answer.room) == ("no", reason, 0, None)


def test_only_the_first_rank_looks_for_a_charge():
    assert charge(changed(CHARGER, a05={"traits": {"tall": True}}), TARGET, ranked("C", 30, 15, 8)).reason == "sight"


@pytest.mark.parametrize(("y_in", "allowed"), [(14, True), (13.99, False)])
def test_stand_and_shoot_needs_the_chargers_advance(y_in, allowed):
    answer = charge(CHARGER, ranked("B", 30, y_in, facing_deg=270))
    assert (answer.stand_and_shoot, answer.roll_needed) == (allowed, 2)


def test_a_character_charges_out_with_its_own_advance():
    models = changed(CHARGER, a01={"traits": {"character": True, "advance_in": 8}})
    field = battle(models, TARGET, A=FOOT)
    assert [asked(field, "charge", name, "B").roll_needed for name in ("a01", "A")] == [2, 6]
    with pytest.raises(Refusal, match="Only a character"):
        asked(field, "charge", "a02", "B")


def test_a_missing_rate_is_asked_for():
    with pytest.raises(MissingFact, match=r"`advance_in` of .a01"):
        asked(battle(CHARGER, TARGET), "charge", "A", "B")
    with pytest.raises(MissingFact, match="`fly`"):
        charge(CHARGER, TARGET, fly=True)
    answer = asked(battle(model("a1", 30, 10, 60), TARGET, A={"war_machine": True}), "charge", "A", "B")
    assert (answer.reason, answer.roll_needed) == ("state", None)


def test_the_roll_is_unsure_near_a_whole_inch():
    answer = charge(ranked("A", 30, 10, 4, 8, error_in=0.05), ranked("B", 30, 20.97, 4, 8, 270, error_in=0.05))
    assert (answer.verdict, answer.unsure["roll_needed"], answer.room) == ("yes", [7, 8], "clear")
    assert "room" not in answer.unsure


def gate(width_in, x_in=30):
    return [rock(0, 14, x_in - width_in / 2, 15, "west"), rock(x_in + width_in / 2, 14, 72, 15, "east")]


SLANTED = ranked("B", 30, 20, 6, 6, 300)
BEHIND_SLANTED = 30 - 1.01 * 0.5, 20 + 1.01 * 0.75**0.5
HEDGED = [ranked("C", 27.4, 18, 1, 12), ranked("D", 32.6, 19, 1, 12)]


@pytest.mark.parametrize(
    ("pieces", "options", "room"),
    [
        ([TARGET], {}, "clear"),
        ([ranked("B", 37, 20, 4, 8, 270)], {}, "clear"),
        ([TARGET, *gate(4)], {}, "clear"),
        ([TARGET, *gate(3.99)], {}, "none"),
        ([TARGET, *gate(3.99)], {"A": {"ghost_step": True}}, "clear"),
        ([TARGET, *gate(3.99)], {"A": {"fly": [4, 8]}, "fly": True}, "clear"),
        ([ranked("B", 35, 20, 4, 8, 270), *gate(5.5, 32.5)], {}, "clear"),
        ([ranked("B", 35, 20, 4, 8, 270), *gate(4.05, 32.5)], {}, "none"),
        ([SLANTED, *HEDGED], {"red": "ACD"}, "target_turns"),
        ([SLANTED, *HEDGED], {"red": "ACD", "B": {"engaged": True}}, "none"),
        ([SLANTED, *HEDGED], {"red": "ACD", "B": {"fleeing": True}}, "clear"),
        ([SLANTED, *HEDGED, ranked("E", *BEHIND_SLANTED, 8, 8, 300)], {}, "target_reforms"),
        ([model("b1", 30, 20, 60), *HEDGED], {"red": "ACD"}, "clear"),
    ],
)
def test_room_to_wheel_and_close_leaves_the_verdict_alone(pieces, options, room):
    answer = charge(CHARGER, *pieces, **options)
    assert (answer.verdict, answer.room) == ("yes", room)


def crowded_charge(seed):
    """A slanted target among a few small rocks, and the rocks as one Shapely shape."""
    dice = random.Random(seed)
    target = ranked("B", dice.uniform(25, 35), dice.uniform(17, 21), 4, 8, dice.uniform(240, 300))
    ground = shapely.box(28, 8, 32, 10) | shapely.MultiPoint([(b["x_in"], b["y_in"]) for b in target]).buffer(1)
    spots = [(dice.uniform(23, 36), dice.uniform(8, 22)) for _ in range(5)]
    boxes = [(x, y, x + 1, y + 1) for x, y in spots if not shapely.box(x, y, x + 1, y + 1).intersects(ground)]
    field = battle(CHARGER, target, *(rock(*each, name=f"t{n}") for n, each in enumerate(boxes)), A=FOOT)
    return field, shapely.union_all([shapely.box(*each) for each in boxes])


@pytest.mark.parametrize("seed", range(30))
def test_a_path_that_is_found_is_legal(seed):
    field, rocks = crowded_charge(seed)
    scene = Scene(layout_of(field, find_game("t9a")))
    unit, target = regiment(scene, "A"), regiment(scene, "B")
    path = find_room(scene, unit, unit.boundary, unit.troops, target, fly=False, lean=0)
    if path.room == "none":
        assert path.blockers
        return
    poses = [leg.start.placed(leg.frame_at(step / 20)).inset(0.003) for leg in path.legs for step in range(21)]
    solid = rocks | shapely.Polygon(target.boundary.points)
    assert not shapely.intersects(solid, shapely.polygons([pose.points for pose in poses])).any()
    end, charged = path.legs[-1].end, path.turned_target or target.boundary
    side = charged.side(target.boundary.arc_of(unit.boundary.location))
    assert shapely.LineString(end.side("front")).distance(shapely.LineString(side)) < 0.003
    assert abs(end.frame.local(side[0])[0] - end.frame.local(side[1])[0]) < 0.003


def test_room_is_unsure_when_the_gap_is_within_the_errors():
    answer = charge(ranked("A", 30, 10, 4, 8, error_in=0.1), TARGET, *gate(4.05))
    assert answer.unsure["room"] == ["clear", "none"]


@pytest.mark.parametrize(("angle_deg", "traits", "verdict"), [(-60, {}, "yes"), (60, {"light_troops": True}, "no")])
def test_a_wheel_of_sixty_degrees_costs_the_frontage(angle_deg, traits, verdict):
    answer = asked(battle(MOVER, A=traits), "wheel", "A", angle_deg=angle_deg)
    assert (answer.verdict, answer.distance_in) == (verdict, 4)
    assert asked(battle(MOVER), "wheel", "A", angle_deg=90.1).verdict == "no"


def steps(text):
    """`forward 3, wheel -20`"""
    pairs = (step.split() for step in text.split(","))
    return [{f"{name}_{'deg' if name in ('wheel', 'pivot') else 'in'}": float(amount)} for name, amount in pairs]


LIGHT = {"light_troops": True}


@pytest.mark.parametrize(
    ("kind", "text", "traits", "reason"),
    [
        ("advance", "forward 4", {}, None),
        ("advance", "forward 4.002", {}, "distance"),
        ("advance", "back 1, back 1", {}, None),
        ("advance", "left 2.002", {}, "distance"),
        ("advance", "forward 1, right 1", {}, "manoeuvre"),
        ("advance", "left 1, right 1", {}, "manoeuvre"),
        ("advance", "back 1, wheel 5", {}, "manoeuvre"),
        ("advance", "pivot 5", {}, "manoeuvre"),
        ("advance", "back 2, pivot 30, right 2", LIGHT, None),
        ("advance", "wheel 5", LIGHT, "manoeuvre"),
        ("advance", "forward 1", {"engaged": True}, "state"),
        ("march", "forward 4, wheel 60", {}, None),
        ("march", "wheel 91", {}, "manoeuvre"),
        ("march", "back 1", {}, "manoeuvre"),
        ("march", "back 8", LIGHT, None),
        ("march", "forward 8, pivot 90", LIGHT, "model_distance"),
        ("march", "forward 1", {"war_machine": True}, "state"),
        ("march", "forward 1", {"carrying_marker": True}, "state"),
        ("reform", "pivot 180", {}, None),
        ("reform", "pivot 180", {"march_in": 3}, "model_distance"),
        ("reform", "pivot 10, forward 1", {}, "manoeuvre"),
    ],
)
def test_manoeuvres_and_allowances(kind, text, traits, reason):
    answer = asked(battle(MOVER, A=FOOT | traits), "move", "A", kind=kind, steps=steps(text))
    assert (answer.reason, answer.verdict) == (reason, "no" if reason else "yes")


@pytest.mark.parametrize(
    ("other", "text", "traits", "reason"),
    [
        (rock(32.5, 22, 40, 23), "forward 8", {}, None),
        (rock(32.49, 22, 40, 23), "forward 8", {}, "spacing"),
        (rock(20, 29, 40, 30), "forward 8", {}, None),
        (rock(20, 28.99, 40, 30), "forward 8", {}, "spacing"),
        (rock(32, 10, 40, 30), "forward 8", {}, None),
        (rock(32.3, 10, 40, 30), "wheel 20", {}, "spacing"),
        (rock(20, 21, 40, 30), "forward 0.8", {}, None),
        (rock(20, 21.002, 40, 30), "forward 0.8", {}, "spacing"),
        (rock(33, 10, 40, 30), "wheel 0, forward 1", {}, None),
        (rock(20, 22, 40, 23), "forward 8", {"ghost_step": True}, None),
        (ranked("B", 30, 23), "forward 8", {"ghost_step": True}, "spacing"),
        (ranked("B", 30, 23), "forward 8", {"fly": [4, 8]}, None),
        (ranked("B", 30, 25.5), "forward 8", {"fly": [4, 8]}, "spacing"),
        (ranked("B", 30, 23), "forward 9", {"fly": [4, 8], "march_in": 20}, "distance"),
        (rock(20, 21.1, 40, 23), "pivot 180", LIGHT, None),
        (rock(20, 21.1, 40, 23), "pivot 90, pivot 90", LIGHT, "spacing"),
        (box("wood", 20, 22, 40, 30, "forest"), "forward 8", {}, None),
    ],
)
def test_spacing_on_the_way_and_at_the_end(other, text, traits, reason):
    field = battle(MOVER, other, A=FOOT | traits)
    assert asked(field, "move", "A", kind="march", steps=steps(text), fly="fly" in traits).reason == reason


@pytest.mark.parametrize(
    ("at", "text", "traits", "reason"),
    [
        ((30, 44), "forward 4", {}, None),
        ((30, 44.002), "forward 4", {}, "board_edge"),
        ((2, 20), "wheel -30", {}, "board_edge"),
        ((2, 20), "wheel -30, forward 4", {}, None),
        ((30, 2), "back 1, forward 2", LIGHT, "board_edge"),
        ((30, 47), "forward 2, back 2", LIGHT, "board_edge"),
    ],
)
def test_the_table_edge(at, text, traits, reason):
    field = battle(ranked("A", *at, 4, 8), A=FOOT | traits)
    assert asked(field, "move", "A", kind="march", steps=steps(text)).reason == reason


def test_a_lone_model_pivots_freely():
    answer = asked(battle(ranked("A", 30, 20), A=FOOT), "move", "A", kind="march", steps=steps("pivot 90, forward 8"))
    assert (answer.verdict, answer.distance_in, answer.furthest_in) == ("yes", 8, 8)


def test_a_step_is_one_manoeuvre():
    with pytest.raises(Refusal, match="exactly one of"):
        asked(battle(MOVER, A=FOOT), "move", "A", kind="march", steps=[{"forward_in": 1, "wheel_deg": 5}])


def test_the_longest_move_is_a_charge_or_a_march():
    longest = find_game("t9a").longest_move_in
    rates = {}, FOOT, FOOT | {"fly": [4, 22]}
    assert [longest(battle(MOVER[:4], A=traits), "A") for traits in rates] == [None, pytest.approx(4 + 12 + 3), 22]
