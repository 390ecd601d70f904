"""Epic Armageddon, position by position: limits, formations, sight and shooting. Lengths are centimetres."""

import pytest

from support.epic import CM, HAIR, TANK, TITAN, battle, is_yes, marker, move, piece, rule, stand
from tapeless.core.refusal import Refusal

AT_THE_LIMIT = pytest.mark.parametrize(("over", "inside"), [(-HAIR, True), (0, True), (HAIR, False)])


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
