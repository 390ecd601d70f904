"""Epic Armageddon, position by position. Lengths here are centimetres, and a base is 2 cm across unless stated."""

import pytest

from support import tables
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import ask, find_game

CM = 1 / 2.54
HAIR = 0.01
AT_THE_LIMIT = pytest.mark.parametrize(("over", "inside"), [(-HAIR, True), (0, True), (HAIR, False)])
TANK, TITAN = {"type": "armoured_vehicle"}, {"type": "war_engine", "dc": 3}


def stand(name, x, y, size=20, facing_deg=90, **traits):
    return tables.model(name, x * CM, y * CM, size, facing_deg=facing_deg, traits=traits)


def piece(kind, left, near, right, far, name=None, **traits):
    return tables.box(name or kind, left * CM, near * CM, right * CM, far * CM, kind, traits=traits)


def marker(name, x, y, **traits):
    return piece("objective", x - 1, y - 1, x + 1, y + 1, name, **traits)


def battle(*pieces, **unit_traits):
    """Units A to D are red, and the rest blue."""
    units = {name: {"side": "red" if name in "ABCD" else "blue"} for name in "ABCDXYZ"}
    for name, traits in unit_traits.items():
        units[name]["traits"] = traits
    return tables.table(*pieces, game="epic", units=units, mat=(180 * CM, 120 * CM))


def rule(table, name, first=None, second=None, **arguments):
    parties = {key: party for key, party in (("from", first), ("to", second)) if party}
    answer = ask(table, {"ask": name, **parties, **arguments})
    assert answer.why.endswith("].")
    assert answer.overlay
    return answer


def is_yes(answer):
    return {"yes": True, "no": False}[answer.verdict]


def move(*pieces, to=(50, 60), via=(), mover=(), **arguments):
    table = battle(stand("a1", 50, 50, **dict(mover)), *pieces)
    return rule(table, "move", "a1", path_in=[[x * CM, y * CM] for x, y in (*via, to)], **arguments)


@AT_THE_LIMIT
def test_each_limit_is_inclusive(over, inside):
    def apart(gap, other="x1", own=(), **traits):
        return battle(stand("a1", 50, 50, **dict(own)), stand(other, 52 + gap + over, 50, **traits))

    assert is_yes(rule(apart(30), "range", "A", "X", range_cm=30)) == inside
    assert is_yes(rule(apart(90), "range", "A", "X", range_cm=45, indirect=True)) == inside
    assert is_yes(rule(apart(30 - 2 * over), "range", "A", "X", range_cm=45, indirect=True)) == inside
    assert is_yes(rule(apart(30), "shoot", "A", "X", range_cm=30)) == inside
    assert is_yes(rule(apart(5, "a2"), "cohesion", unit="A")) == inside
    assert is_yes(rule(apart(20, "a2", {"scout": True}, scout=True), "cohesion", unit="A")) == inside
    assert is_yes(rule(apart(15, "a2", TITAN, **TITAN), "cohesion", unit="A")) == inside
    assert is_yes(rule(apart(5), "zone_of_control", "a1")) == inside
    assert is_yes(rule(apart(10, scout=True), "zone_of_control", "A")) == inside
    assert is_yes(rule(apart(0.2), "zone_of_control", "a1")) != inside
    assert is_yes(rule(apart(15), "assault", "A", "X")) == inside
    assert bool(rule(apart(0.2), "assault", "A", "X").close_combat) == inside
    assert rule(apart(0.2, "b1", **TANK), "sight", "b1", "a1").cover == inside
    assert is_yes(rule(apart(5, "b1", scout=True), "intermingled", unit="A")) == inside
    assert rule(apart(30), "rally", unit="A").modifier == -inside
    assert is_yes(rule(apart(15), "withdrawal", unit="A")) != inside
    assert is_yes(rule(apart(5, own={"fearless": True}), "withdrawal", unit="A")) != inside
    assert is_yes(move(to=(50, 65 + over))) == inside
    assert is_yes(move(stand("x1", 57 + over, 55))) != inside
    held = rule(battle(stand("a1", 66 + over, 50), marker("o", 50, 50)), "objective", objective="o")
    assert (held.controller == "red") == inside
    assert is_yes(rule(battle(stand("a1", 50, 14 + over)), "deployment", unit="A", edge="near")) == inside
    wood = battle(stand("a1", 50, 20), stand("x1", 50, 51 + over), piece("forest", 30, 40, 70, 70))
    assert is_yes(rule(wood, "sight", "a1", "x1")) == is_yes(rule(wood, "sight", "x1", "a1")) == inside
    crossed = battle(stand("a1", 50, 20), stand("x1", 50, 40), stand("b1", 50, 67 + over))
    assert is_yes(rule(crossed, "crossfire", "A", "X")) == inside
    assert bool(rule(battle(stand("x1", 4.75 + over, 0)), "barrage", at_in=[0, 0]).under) == inside
    assert bool(rule(battle(stand("x1", 7 + over, 0)), "barrage", at_in=[0, 0], orbital=True).under) == inside
    assert rule(apart(7.5, "a2"), "barrage", to="A").most == 1 + inside
    assert is_yes(rule(battle(), "barrage", points=4, at_in=[0, 0], extra_at_in=[[(7.7 + over) * CM, 0]])) == inside


def test_indirect_fire_may_use_a_pair_that_is_not_the_nearest():
    table = battle(stand("a1", 50, 50), stand("x1", 50, 72), stand("x2", 50, 85))
    answer = rule(table, "range", "A", "X", range_cm=30, indirect=True)
    assert (answer.verdict, answer.distance_cm) == ("yes", 20)


@pytest.mark.parametrize(
    ("models", "out"),
    [
        ([stand("a1", 10, 10)], []),
        ([stand("a1", 10, 10), stand("a2", 30, 10)], ["a2"]),
        ([stand("a1", 10, 10), stand("a2", 30, 10), stand("a3", 34, 10)], ["a1"]),
        ([stand("a1", 10, 10), stand("a2", 30, 10, scout=True)], ["a1"]),
        ([stand("a1", 10, 10, dc=4), stand("a2", 20, 10, dc=4)], ["a2"]),
        ([stand("a1", 10, 10), stand("a2", 90, 10, airborne=True)], []),
        ([stand("a1", 6, 10), stand("a2", 10, 10), stand("a3", 30, 10, scout=True)], []),
    ],
)
def test_cohesion(models, out):
    assert rule(battle(*models), "cohesion", unit="A").out == out


@pytest.mark.parametrize(
    ("x", "y", "arc", "arcs"),
    [
        (50, 60, "fixed_forward", ["fixed_forward", "forward", "left", "right"]),
        (40, 49, "forward", ["forward", "left", "rear"]),
        (60, 49 - HAIR, "rear", ["rear", "right"]),
        (50, 40, "rear", ["left", "rear", "right"]),
    ],
)
def test_arcs(x, y, arc, arcs):
    answer = rule(battle(stand("a1", x, y), stand("x1", 50, 50)), "arc", "a1", "x1")
    assert (answer.arc, answer.arcs) == (arc, arcs)


def test_with_no_facing_the_arc_is_unknown_and_a_shot_in_arc_asks_for_it():
    table = battle(stand("a1", 50, 50, facing_deg=None), stand("x1", 50, 60))
    answer = rule(table, "arc", "x1", "a1")
    assert (answer.arc, answer.arcs) == ("unknown", [])
    with pytest.raises(Refusal, match="facing_deg"):
        rule(table, "shoot", "A", "X", range_cm=30, arc="forward")


@pytest.mark.parametrize(
    ("viewer", "others", "seen", "cover"),
    [
        ({}, [piece("hill", 30, 30, 70, 35)], False, False),
        ({}, [piece("hill", 30, 10, 70, 50)], True, False),
        ({}, [piece("forest", 30, 10, 70, 50)], False, False),
        ({}, [piece("forest", 30, 10, 70, 30)], True, False),
        ({}, [piece("forest", 30, 10, 70, 30), piece("ruins", 30, 51, 70, 70)], True, True),
        ({}, [piece("forest", 30, 30, 70, 35, blocks=False)], True, False),
        ({}, [piece("scrub", 30, 30, 70, 35)], True, False),
        ({}, [piece("scrub", 30, 30, 70, 35, blocks=True)], False, False),
        ({}, [piece("cliff", 30, 30, 50.3, 35), piece("ruins", 50.301, 30, 70, 35)], True, True),
        ({}, [piece("cliff", 30, 30, 50, 35), piece("ruins", 50, 30, 70, 35)], False, False),
        ({}, [piece("building", 49.8, 57, 50.2, 58)], True, True),
        ({}, [piece("building", 30, 61, 70, 65)], True, False),
        ({}, [stand("y1", 50, 40, 60, **TITAN)], False, False),
        ({}, [stand("y1", 50, 40, 60, airborne=True, **TITAN)], True, False),
        ({}, [stand("y1", 52, 60, type="light_vehicle")], True, False),
        ({"airborne": True}, [piece("hill", 30, 50, 70, 55), stand("y1", 50, 40, 60, **TITAN)], True, False),
        ({"airborne": True}, [piece("forest", 30, 30, 70, 90)], True, True),
        ({"popped_up": True}, [piece("hill", 30, 37.8, 70, 41.99)], True, False),
        ({"popped_up": True}, [piece("hill", 30, 38.2, 70, 42)], True, True),
        ({"popped_up": True}, [piece("hill", 30, 38.21, 70, 42)], False, False),
        ({"popped_up": True}, [stand("y1", 50, 30, 60, **TITAN)], False, False),
    ],
)
def test_sight(viewer, others, seen, cover):
    answer = rule(battle(stand("a1", 50, 20, **viewer), stand("x1", 50, 60), *others), "sight", "a1", "x1")
    assert (is_yes(answer), answer.cover) == (seen, cover)


def test_the_shallowest_line_into_a_wood_need_not_join_the_centres():
    table = battle(stand("a1", 80, 20, 100), stand("x1", 50, 48.5), piece("forest", 10, 40, 120, 70))
    assert is_yes(rule(table, "sight", "a1", "x1"))


def test_what_the_players_ignore_does_not_block():
    table = battle(
        stand("a1", 50, 20), stand("x1", 50, 60), stand("y1", 50, 40, 60, **TITAN), piece("hill", 0, 30, 90, 35)
    )
    assert not is_yes(rule(table, "sight", "a1", "x1", ignore=["hill"]))
    assert not rule(table, "sight", "a1", "x1", ignore=["hill", "y1"]).cover
    assert is_yes(rule(table, "sight", "a1", "x1", ignore=["hill", "Y"]))
    with pytest.raises(Refusal, match="hil"):
        rule(table, "sight", "a1", "x1", ignore=["hil"])


@pytest.mark.parametrize(
    ("kind", "traits", "overwatch", "cover", "save"),
    [
        ("fortification", {}, False, True, 3),
        ("ruins", TANK, False, True, None),
        ("jungle", TITAN, False, True, None),
        ("gun_emplacement", TANK, False, True, 5),
        ("gun_emplacement", TITAN, False, False, None),
        ("trench", {"mounted": True}, True, False, None),
        ("scrub", {}, True, True, 6),
        ("razor_wire", {}, True, True, 5),
        ("hill", {}, False, False, None),
    ],
)
def test_cover(kind, traits, overwatch, cover, save):
    pieces = stand("a1", 50, 20), stand("x1", 50, 60, **traits), piece(kind, 45, 55, 55, 65)
    table = battle(*pieces, X={"overwatch": overwatch})
    answer, for_unit = rule(table, "sight", "a1", "x1"), rule(table, "sight", "A", "X")
    assert (answer.cover, answer.cover_save, for_unit.cover, for_unit.cover_save) == (cover, save, cover, None)


def test_a_formation_has_cover_only_from_every_viewer():
    table = battle(stand("a1", 50, 20), stand("a2", 20, 50), stand("x1", 50, 60), piece("building", 50, 55, 60, 58))
    assert (rule(table, "sight", "a1", "X").cover, rule(table, "sight", "A", "X").cover) == (True, False)


@pytest.mark.parametrize(
    ("markers", "suppressed"), [(1, ["a3"]), (3, ["a3"]), (4, ["a2", "a3"]), (9, ["a1", "a2", "a3"])]
)
def test_suppression_stops_at_a_war_engine_that_cannot_be_paid_for(markers, suppressed):
    models = stand("a1", 50, 40), stand("a2", 55, 38, **TITAN), stand("a3", 45, 36), stand("x1", 50, 60)
    answer = rule(battle(*models, A={"blast_markers": markers}), "shoot", "A", "X", range_cm=45)
    assert (answer.suppressed, is_yes(answer), bool(answer.targets)) == (suppressed, markers < 9, markers < 9)


def test_ties_in_shooting_go_to_the_first_id():
    models = stand("a1", 53, 40), stand("a2", 47, 40), stand("x1", 54, 60), stand("x2", 46, 60)
    answer = rule(battle(*models, A={"blast_markers": 1}), "shoot", "A", "X", range_cm=45)
    assert (answer.suppressed, answer.targets) == (["a1"], ["x1", "x2"])


def test_a_shot_needs_its_arc_and_unless_indirect_sight():
    models = stand("a1", 50, 20), stand("a2", 54, 20, facing_deg=270), stand("x1", 50, 60), piece("hill", 0, 30, 90, 35)
    assert rule(battle(*models), "shoot", "A", "X", range_cm=45).able == []
    assert rule(battle(*models), "shoot", "A", "X", range_cm=20, indirect=True, arc="fixed_forward").able == ["a1"]


@pytest.mark.parametrize(
    ("others", "traits", "gaps", "partners"),
    [
        ([], {}, False, []),
        ([], {}, True, ["B"]),
        ([stand("x3", 52, 45)], {}, False, ["B"]),
        ([stand("x3", 52 + HAIR, 45)], {}, False, []),
        ([], {"broken": True}, True, []),
        ([], {"marched": True}, True, []),
        ([piece("hill", 0, 50, 90, 55)], {}, True, []),
        ([piece("hill", 0, 30, 90, 35)], {}, True, []),
        (
            [piece("hill", 49, 39, 51, 41), stand("c1", 51, 55), stand("d1", 49, 55, airborne=True)],
            {},
            True,
            ["B", "C"],
        ),
    ],
)
def test_crossfire(others, traits, gaps, partners):
    models = stand("a1", 50, 20), stand("x1", 47, 40), stand("x2", 53, 40), stand("b1", 50, 60)
    answer = rule(battle(*models, *others, B=traits), "crossfire", "A", "X", gaps=gaps)
    assert (answer.model_dump()["with"], is_yes(answer)) == (partners, bool(partners))


def test_the_crossfire_line_that_touches_the_target_is_the_one_measured():
    def verdict(target_x):
        return rule(
            battle(stand("a1", 50, 20), stand("x1", target_x, 43), stand("b1", 50, 66.5)), "crossfire", "A", "X"
        )

    assert (is_yes(verdict(51.5)), is_yes(verdict(51.9))) == (True, False)


@pytest.mark.parametrize(
    ("points", "row"),
    [
        (1, "0066"),
        (2, "0056"),
        (3, "0045"),
        (5, "1045"),
        (7, "1145"),
        (9, "2145"),
        (12, "2245"),
        (15, "2345"),
        (30, "2445"),
    ],
)
def test_barrage_points(points, row):
    answer = rule(battle(), "barrage", points=points)
    assert f"{answer.extra_templates}{answer.extra_blast_markers}{answer.ap}{answer.at}" == row
    assert answer.verdict is None


def test_barrage_templates():
    table = battle(stand("x1", 7.5, 0, 40, **TITAN), stand("x2", 0, 4, 40, **TITAN), stand("y1", 0, 0, airborne=True))
    answer = rule(table, "barrage", points=3, at_in=[0, 0], extra_at_in=[[7.5 * CM, 0]])
    assert (answer.verdict, answer.attacks) == ("no", {"x1": 2, "x2": 1})
    assert not is_yes(rule(table, "barrage", points=4, at_in=[0, 0], extra_at_in=[[7.2 * CM, 0]]))
    unanchored = rule(table, "barrage", extra_at_in=[[0, 0]])
    assert (unanchored.verdict, unanchored.under) == (None, ["x2"])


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
