"""Epic Armageddon, position by position: moves, assaults, objectives and deployment. Lengths are centimetres."""

import pytest

from support.epic import CM, HAIR, TANK, TITAN, battle, is_yes, marker, move, piece, rule, stand
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import ask, find_game


@pytest.mark.parametrize(("touching", "enemies"), [(2, ["x1"]), (3, [])])
def test_a_war_engine_loses_its_zone_to_as_many_enemies_as_its_capacity(touching, enemies):
    attackers = [stand("b1", 48, 50), stand("b2", 52, 50), stand("b3", 50, 52)][:touching]
    table = battle(stand("a1", 50, 45), stand("x1", 50, 50, **TITAN), *attackers, X={"broken": True})
    assert rule(table, "zone_of_control", "a1").enemies == enemies


@pytest.mark.parametrize(
    ("mover", "arguments", "off_road", "on_road"),
    [
        ({}, {"action": "hold"}, 15, 20),
        ({}, {"action": "withdraw"}, 30, 40),
        ({"infiltrator": True}, {"action": "engage"}, 30, 35),
        ({"infiltrator": True}, {"action": "marshal"}, 15, 20),
        ({}, {"action": "double", "cautious": True}, 10, 20),
        ({"speed_cm": 0}, {"cautious": True}, 0, 5),
        ({"speed_cm": 30}, {"action": "counter_charge"}, 10, 10),
        ({"speed_cm": 35}, {"action": "consolidate"}, 5, 5),
    ],
)
def test_allowance(mover, arguments, off_road, on_road):
    first, second = piece("road", 49.5, 40, 50.5, 55), piece("road", 49.5, 55, 50.5, 70, "lane")
    assert move(first, mover=mover, **arguments).allowance_cm == off_road
    assert move(first, second, mover=mover, **arguments).allowance_cm == on_road


@pytest.mark.parametrize(
    ("mover", "others", "problems", "dangerous"),
    [
        ({}, [piece("river", 0, 54, 90, 56)], [], True),
        ({"mounted": True}, [piece("river", 0, 54, 90, 56)], ["impassable"], False),
        (TITAN, [piece("river", 0, 54, 90, 56)], [], False),
        (TANK, [piece("river", 0, 54, 90, 56), piece("road", 48, 40, 52, 70)], [], False),
        (TANK, [piece("building", 51, 54, 90, 56)], [], False),
        (TANK, [piece("fortification", 0, 54, 90, 56, for_vehicles=True)], [], False),
        (TITAN, [piece("fortification", 0, 54, 90, 56, for_vehicles=True)], ["impassable"], False),
        ({"jump_packs": True}, [piece("cliff", 0, 54, 90, 56), piece("marsh", 0, 60.5, 90, 66)], [], True),
        (TANK, [stand("b1", 50, 55, mounted=True)], [], False),
        (TANK, [stand("b1", 50, 55, **TANK)], ["blocked"], False),
        (TANK | {"skimmer": True}, [stand("b1", 50, 55, **TANK)], [], False),
        ({"skimmer": True}, [stand("x1", 50, 55)], ["blocked", "zone_of_control"], False),
        ({}, [stand("b1", 50, 61.9)], ["blocked"], False),
        ({}, [stand("b1", 50, 62), stand("x1", 50, 55, airborne=True)], [], False),
        ({}, [stand("x1", 50, 45)], [], False),
        ({}, [stand("x1", 56, 55, scout=True)], ["zone_of_control"], False),
        ({}, [stand("x1", 56, 55), stand("b1", 58, 55)], [], False),
    ],
)
def test_what_a_move_meets(mover, others, problems, dangerous):
    answer = move(*others, mover=mover)
    assert (answer.problems, answer.dangerous) == (problems, dangerous)


@pytest.mark.parametrize(
    ("mover", "end", "arguments", "allowed"),
    [
        ({}, 57.8, {"action": "engage", "target": "X"}, True),
        ({}, 57.8 - HAIR, {"action": "engage", "target": "X"}, False),
        ({"infiltrator": True}, 55, {"action": "engage", "target": "X"}, True),
        ({}, 58, {"action": "engage", "target": "Y"}, False),
        ({}, 58, {"target": "X"}, False),
        ({}, 55, {"action": "withdraw"}, True),
        ({}, 55, {"action": "counter_charge"}, True),
        ({}, 55, {"action": "consolidate"}, False),
    ],
)
def test_who_may_enter_a_zone(mover, end, arguments, allowed):
    assert is_yes(move(stand("x1", 50, 60), stand("y1", 90, 90), to=(50, end), mover=mover, **arguments)) == allowed


def test_a_model_that_has_left_a_zone_may_not_cut_back_through_it():
    answer = move(stand("x1", 50, 45), via=[(50, 54), (52, 50)], to=(56, 54))
    assert answer.problems == ["zone_of_control"]


def test_an_assault_with_more_formations():
    crowd = stand("a1", 48, 50), stand("a2", 52, 50), stand("b1", 50, 48), stand("x1", 50, 50)
    others = stand("y1", 50, 62), stand("z1", 40, 50), stand("c1", 60, 50), piece("hill", 30, 55, 70, 57)
    answer = rule(battle(*crowd, *others, C={"broken": True}), "assault", "A", "X", **{"with": ["B", "Y"]})
    assert answer.engaged == ["a1", "a2", "b1", "x1", "y1"]
    assert (answer.overcrowded, answer.firefight, answer.supporters) == (["x1"], [], ["z1"])
    titan = battle(*crowd, X=TITAN)
    assert rule(titan, "assault", "A", "X", **{"with": ["B"]}).overcrowded == []


def test_bases_declared_to_touch_are_in_close_combat():
    table = battle(stand("a1", 50, 50), stand("x1", 54, 50)).but(contacts=(("a1", "x1"),))
    assert rule(table, "assault", "A", "X").close_combat == ["a1", "x1"]
    assert rule(table, "zone_of_control", "a1").enemies == []


def test_only_a_commander_is_followed():
    models = stand("a1", 50, 50), stand("b1", 54, 50), stand("c1", 46, 50)
    assert rule(battle(*models), "intermingled", unit="A").can_follow == []
    assert rule(battle(*models, A={"commander": True}, C={"broken": True}), "intermingled", unit="A").can_follow == [
        "B"
    ]


def test_aircraft_in_flight_hinder_nobody():
    table = battle(stand("a1", 50, 50), stand("x1", 53, 50, airborne=True), A={"broken": True})
    assert rule(table, "rally", unit="A").modifier == -2
    assert is_yes(rule(table, "withdrawal", unit="A"))
    assert not is_yes(rule(table, "assault", "A", "X"))
    assert not is_yes(rule(table, "crossfire", "A", "X"))
    assert not is_yes(rule(table, "zone_of_control", "x1"))
    with pytest.raises(Refusal, match="airborne"):
        rule(table, "move", "x1", path_in=[[1, 1]])


@pytest.mark.parametrize(
    ("red", "blue", "controller", "contested"),
    [
        ({}, {}, None, True),
        ({}, {"just_landed": True}, None, True),
        ({}, {"rallied": True}, "red", False),
        ({"just_landed": True}, {"airborne": True}, None, False),
    ],
)
def test_objective(red, blue, controller, contested):
    table = battle(stand("a1", 45, 50), stand("x1", 55, 50), marker("o", 50, 50), A=red, X=blue)
    answer = rule(table, "objective", objective="o")
    assert (answer.controller, answer.contested) == (controller, contested)


def test_an_objectives_own_error_puts_control_in_doubt():
    table = battle(stand("a1", 65.5, 50), marker("o", 50, 50) | {"error_in": 0.4})
    assert set(ask(table, {"ask": "objective", "objective": "o"}).unsure["controller"]) == {"red", None}


@pytest.mark.parametrize(
    ("edge", "x", "y", "allowed"),
    [
        ("far", 50, 106, True),
        ("left", 1 - HAIR, 50, False),
        ("right", 166, 50, True),
        ("near_left", 89, 14, True),
        ("near_left", 100, 5, True),
        ("near_left", 105, 5, False),
        ("near_left", 14.2, 14.2, True),
        ("near_left", 14.4, 14.4, False),
        ("near_right", 165.8, 14.2, True),
        ("far_right", 165.8, 105.8, True),
        ("far_left", 14.2, 105.8, True),
        ("far_left", 5, 30, False),
    ],
)
def test_deployment(edge, x, y, allowed):
    assert is_yes(rule(battle(stand("a1", x, y)), "deployment", unit="A", edge=edge)) == allowed


@pytest.mark.parametrize(
    ("first", "second", "eligible"),
    [
        ({"speed_cm": 20}, {"speed_cm": 20}, False),
        ({"speed_cm": 20, "scout": True}, {"speed_cm": 20}, True),
        (TITAN, {}, False),
        (TITAN, {"speed_cm": 0}, True),
    ],
)
def test_who_may_garrison(first, second, eligible):
    table = battle(stand("a1", 50, 50, **first), stand("a2", 54, 50, **second), marker("o", 50, 40))
    answer = rule(table, "deployment", unit="A", edge="near", garrison=True)
    assert (answer.eligible, is_yes(answer)) == (eligible, eligible)


def test_where_a_garrison_may_stand():
    models = (
        stand("a1", 50, 59),
        stand("a2", 54, 59 + HAIR),
        stand("a3", 46, 55, **TANK),
        piece("river", 40, 50, 47, 56),
    )
    assert rule(battle(*models), "deployment", unit="A", edge="near", garrison=True).out == ["a2", "a3"]
    beyond = battle(stand("a1", 50, 59), marker("o", 50, 62))
    assert not is_yes(rule(beyond, "deployment", unit="A", edge="near", garrison=True))
    assert is_yes(rule(beyond, "deployment", unit="A", edge="near_left", garrison=True))


def test_goals():
    flags = [marker("o1", 20, 20, blitz=True, placed_by="red"), marker("o2", 60, 20), marker("o3", 170, 20)]
    guards = [stand(f"a{x}", x, 25) for x in (20, 60, 170)]
    table = battle(*flags, *guards, stand("x1", 150, 60.9))
    assert rule(table, "goals", side="red", edge="near").goals == ["defend_the_flag"]
    assert rule(table, "goals", side="red", edge="near_left").goals == ["they_shall_not_pass"]
    assert rule(table, "goals", side="red", edge="far").goals == ["take_and_hold"]
    with pytest.raises(Refusal, match="Did you mean"):
        rule(table, "goals", side="redd", edge="near")


def test_the_view_reaches_10_cm_into_a_wood_and_over_a_hill_when_popped_up():
    def share(*pieces, **traits):
        return rule(battle(stand("a1", 90, 10, **traits), *pieces), "view", "a1").share

    wall, wood = piece("forest", 0, 60, 180, 61), piece("forest", 0, 60, 180, 120)
    assert share(wall) == pytest.approx(61 / 120, abs=0.003)
    assert share(wood) == pytest.approx((60 + 7.5) / 120, abs=0.01)
    assert share(piece("hill", 0, 20, 180, 30), popped_up=True) == pytest.approx(1 - 9 / 120, abs=0.01)
    assert share(wood, airborne=True) == pytest.approx(1)


def test_the_longest_move_is_a_march_on_a_road():
    assert find_game("epic").longest_move_in(battle(stand("a1", 9, 9, speed_cm=30)), "A") == pytest.approx(105 * CM)
