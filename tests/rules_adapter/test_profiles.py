"""The games given by a profile, position by position. Bases are one inch across unless a size is given."""

import pytest

from support.tables import agrees, box, model, table
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import MissingFact, ask, find_game, load_profile


def answer(position, name, first=None, second=None, **arguments):
    parties = {"from": first, "to": second} if second else {"unit": first} if first else {}
    return ask(position, {"ask": name, **parties, **arguments}).model_dump(mode="json")


def row(unit, gaps_in, y_in=10):
    """Models in a line, with these gaps between their bases."""
    xs = [10 + number + sum(gaps_in[:number]) for number in range(len(gaps_in) + 1)]
    return [model(f"{unit}{number}", x_in, y_in) for number, x_in in enumerate(xs, 1)]


@pytest.mark.parametrize(
    ("other", "distance_in"),
    [
        (model("b1", 20, 10), 9),
        (model("b1", 10.5, 10), 0),
        (model("b1", 14, 10, z_in=4), 5),
        (model("b1", 20, 10, (25.4, 101.6), facing_deg=0), 7.5),
        (model("b1", 20, 10, (25.4, 101.6)), 9),
        (model("b1", 20, 10, (25.4, 101.6, "oval"), facing_deg=180), 7.5),
        (model("b1", 20, 10, (50.8, 50.8), facing_deg=45), 9.5 - 2**0.5),
    ],
)
def test_distance_runs_between_the_nearest_base_edges(other, distance_in):
    found = answer(table(model("a1", 10, 10), other), "distance", "a1", "b1")
    assert found["distance_in"] == pytest.approx(distance_in, abs=0.001)


def test_declared_contact_outranks_the_positions():
    position = table(model("a1", 10, 10), model("b1", 19, 10), contacts=[["b1", "a1"]], game="opr")
    assert answer(position, "distance", "A", "B")["distance_in"] == 0
    assert answer(position, "engaged", "A")["verdict"] == "yes"


@pytest.mark.parametrize(("x_in", "verdict"), [(22.99, "yes"), (23, "yes"), (23.01, "no")])
def test_a_range_is_inclusive_in_either_unit(x_in, verdict):
    position = table(model("a1", 10, 10), model("b1", x_in, 10), model("b2", 40, 10))
    assert answer(position, "range", "a1", "B", range_in=12)["verdict"] == verdict
    assert answer(position, "range", "a1", "B", range_cm=30.48)["verdict"] == verdict


@pytest.mark.parametrize(
    ("game", "gaps_in", "out"),
    [
        ("generic", [2, 2, 2, 2, 2], []),
        ("generic", [2, 2.01], ["a3"]),
        ("generic", [2.01, 1], ["a1"]),
        ("generic", [1, 3, 1], ["a3", "a4"]),
        ("generic", [], []),
        ("wh40k", [1, 3, 1], []),
        ("wh40k", [1, 2.01], ["a3"]),
        ("wh40k", [1.5, 1.5, 1.5, 1.5], []),
        ("wh40k", [1.5, 1.5, 1.5, 1.51], ["a1", "a5"]),
        ("wh40k", [1, 20], ["a1", "a2", "a3"]),
        ("wh40k", [1, 8], ["a1", "a3"]),
        ("aos4", [0.5] * 5, []),
        ("aos4", [0.5] * 6, ["a1", "a7"]),
        ("aos4", [0.5, 0.51], ["a3"]),
        ("aos4", [0.5, 1, 0.5], ["a3", "a4"]),
        ("killteam", [20], []),
        ("opr", [1] * 5, []),
        ("opr", [1] * 6, ["a1", "a7"]),
        ("opr", [1, 1.01], ["a3"]),
    ],
)
def test_cohesion(game, gaps_in, out):
    found = answer(table(*row("a", gaps_in), game=game), "cohesion", "A")
    assert (found["verdict"], found["out"]) == ("no" if out else "yes", out)


@pytest.mark.parametrize(
    ("game", "z_in", "verdict"), [("wh40k", 5, "yes"), ("wh40k", 5.01, "no"), ("aos4", 9, "yes"), ("generic", 2, "no")]
)
def test_cohesion_between_floors(game, z_in, verdict):
    position = table(model("a1", 10, 10), model("a2", 11.5, 10, z_in=z_in), game=game)
    assert answer(position, "cohesion", "A")["verdict"] == verdict


def test_a_unit_trait_widens_cohesion():
    position = table(*row("a", [2, 2]), game="aos4", units={"A": {"traits": {"cohesion_in": 2}}})
    assert answer(position, "cohesion", "A")["verdict"] == "yes"


@pytest.mark.parametrize(
    ("x_in", "y_in", "arc"),
    [(20, 30, "front"), (10, 20, "left"), (30, 20, "right"), (20, 10, "rear"), (25, 25, "front"), (25.01, 25, "right")],
)
def test_arcs_are_quarters_about_the_centre(x_in, y_in, arc):
    position = table(model("a1", x_in, y_in), model("b1", 20, 20, (25, 100), facing_deg=90))
    assert answer(position, "arc", "a1", "b1")["arc"] == arc


@pytest.mark.parametrize("facing", [{}, {"facing_deg": 90, "facing_guessed": True}])
def test_an_unknown_front_is_asked_for_by_name(facing):
    with pytest.raises(MissingFact, match="`facing_deg` of 'b1'") as refusal:
        answer(table(model("a1", 10, 10), model("b1", 20, 20, **facing)), "arc", "a1", "b1")
    assert (refusal.value.subject, refusal.value.fact) == ("b1", "facing_deg")


@pytest.mark.parametrize(
    ("arguments", "out"),
    [
        ({"to": "b1", "range_in": 6}, []),
        ({"to": "b1", "range_in": 5.99}, ["a2"]),
        ({"to": "b1", "range_in": 7, "wholly": True}, []),
        ({"to": "b1", "range_in": 6.99, "wholly": True}, ["a2"]),
        ({"to_in": [10, 10], "range_in": 4.5}, ["a2"]),
        ({"to": "wood", "range_in": 0, "wholly": True}, ["a2"]),
        ({"to": "wood", "range_in": 0}, []),
    ],
)
def test_within(arguments, out):
    position = table(model("b1", 10, 10), model("a1", 15, 10), model("a2", 17, 10), box("wood", 14, 5, 17, 15))
    assert answer(position, "within", **{"from": "A"}, **arguments)["out"] == out


@pytest.mark.parametrize(
    ("arguments", "models"),
    [
        ({"to": "b1", "range_in": 6}, ["a1", "a2", "b2"]),
        ({"to": "b1", "range_in": 6, "wholly": True}, ["a1", "b2"]),
        ({"to": "B", "range_in": 4}, ["a1"]),
        ({"to_in": [10, 10], "range_in": 2}, ["b1", "b2"]),
        ({"to_in": [40, 40], "range_in": 2}, []),
    ],
)
def test_within_lists_every_model_when_given_only_a_place(arguments, models):
    position = table(model("b1", 10, 10), model("b2", 8, 10), model("a1", 15, 10), model("a2", 17, 10))
    found = answer(position, "within", **arguments)
    assert (found["verdict"], found["models"], found["out"]) == ("yes" if models else "no", models, [])


def test_wholly_within_a_unit_may_take_two_of_its_models():
    position = table(model("a1", 10, 10, 76.2), model("b1", 8, 10), model("b2", 12, 10))
    assert answer(position, "within", "a1", "B", range_in=2.1, wholly=True)["verdict"] == "yes"
    assert answer(position, "within", "a1", "b1", range_in=2.1, wholly=True)["verdict"] == "no"


WALL = box("wall", 10.6, 0, 10.7, 20, height_in=4)


@pytest.mark.parametrize(
    ("game", "gap_in", "z_in", "terrain", "verdict"),
    [
        ("generic", 1, 0, [WALL], "yes"),
        ("generic", 1.01, 0, [], "no"),
        ("wh40k", 2, 5, [], "yes"),
        ("wh40k", 2.01, 0, [], "no"),
        ("wh40k", 1, 5.01, [], "no"),
        ("aos4", 3, 8, [], "yes"),
        ("aos4", 3.01, 0, [], "no"),
        ("aos4", 1, 0, [WALL], "no"),
        ("killteam", 1, 0, [], "yes"),
        ("killteam", 1, 0, [WALL], "no"),
        ("opr", 0, 0, [], "yes"),
        ("opr", 0.005, 0, [], "yes"),
        ("opr", 0.02, 0, [], "no"),
    ],
)
def test_engaged(game, gap_in, z_in, terrain, verdict):
    models = model("a1", 10, 10), model("b1", 11 + gap_in, 10, z_in=z_in), model("c1", 9, 10)
    found = answer(table(*models, *terrain, game=game, units={"C": {"side": "red"}}), "engaged", "A")
    assert (found["verdict"], found["enemies"]) == (verdict, ["b1"] if verdict == "yes" else [])


@pytest.mark.parametrize(("gap_in", "too_near"), [(0, []), (0.99, ["B"]), (1, [])])
def test_units_not_in_contact_keep_an_inch_apart(gap_in, too_near):
    position = table(model("a1", 10, 10), model("b1", 11 + gap_in, 10), game="opr")
    assert answer(position, "engaged", "A")["too_near"] == too_near


@pytest.mark.parametrize(
    ("game", "enemy", "controller"),
    [
        ("opr", model("b1", 23.51, 20), "red"),
        ("opr", model("b1", 23.5, 20), None),
        ("wh40k", model("b1", 23.5, 20), "red"),
        ("wh40k", model("b1", 23.5, 20, traits={"control": 2}), None),
        ("wh40k", model("b1", 23.5, 20, traits={"control": 3}), "blue"),
    ],
)
def test_objective(game, enemy, controller):
    position = table(model("a1", 18, 20), model("a2", 20, 18), enemy, game=game)
    assert answer(position, "objective", at_in=[20, 20])["controller"] == controller


VIEWER, TARGET = model("a1", 10, 10, height_in=2), model("b1", 30, 10, height_in=2)


def wall(height_in=5, x_in=20, **traits):
    return box("wall", x_in, 0, x_in + 0.2, 20, height_in=height_in, traits=traits)


def window(y_in, bottom_in, top_in, x_in=20):
    return [{"from_in": [x_in, y_in - 0.1], "to_in": [x_in, y_in + 0.1], "bottom_in": bottom_in, "top_in": top_in}]


def pierced(x_in, bottom_in, top_in):
    return wall(5, x_in, openings=window(10, bottom_in, top_in, x_in)) | {"id": f"wall {x_in}"}


def house(openings):
    return box("house", 5, 5, 15, 15, height_in=5, traits={"openings": openings})


def giant(name):
    return model(name, 20, 10, 60, height_in=5)


YES, NO = {"verdict": "yes"}, {"verdict": "no", "share": 0}
ONLY_COVER, LOW_AND_HEAVY = {"cover": True, "obscured": False}, {"blocks": False, "heavy": True}
SIGHTS = {
    "open ground": ("generic", [], {"verdict": "yes", "share": 1, "cover": None, "seen": ["b1"]}),
    "a tall wall": ("generic", [wall()], NO),
    "a wall with no height": ("generic", [wall(None)], NO),
    "a wall that does not block": ("generic", [wall(blocks=False)], YES),
    "a wall a hair below both heads": ("generic", [wall(1.99)], YES),
    "a wall level with both heads": ("generic", [wall(2)], NO),
    "a wall hiding half": ("generic", [wall(1, 29.2)], {"verdict": "yes", "share": 0.51}),
    "a wall hiding one side": ("generic", [box("w", 29, 0, 29.1, 10, height_in=5)], {"verdict": "yes", "share": 0.5}),
    "a slit": ("generic", [box("w", 20, 0, 21, 10.3), box("v", 20, 10.301, 21, 20)], YES),
    "a window": ("generic", [wall(openings=window(10.4, 1, 1.1))], YES),
    "a window too high": ("generic", [wall(openings=window(10, 2.1, 4))], NO),
    "a window too far aside": ("generic", [wall(openings=window(10.7, 1, 2))], NO),
    "two windows in line": ("generic", [pierced(20, 1, 1.1), pierced(25, 0.6, 0.7)], YES),
    "two windows out of line": ("generic", [pierced(20, 1.5, 1.6), pierced(22, 0, 0.1)], NO),
    "from inside a wood": ("generic", [box("wood", 5, 5, 15, 15, height_in=5)], YES),
    "from a house by its window": ("generic", [house(window(10, 1, 2, 15))], YES),
    "from a house by its wall": ("generic", [house(window(13, 1, 2, 15))], NO),
    "under a flyer": ("generic", [giant("c1") | {"z_in": 1}], YES),
    "past a friend": ("generic", [giant("a2")], NO),
    "40k past a friend": ("wh40k", [giant("a2")], YES),
    "40k past the target's friend": ("wh40k", [giant("b2")], YES),
    "40k past a third unit": ("wh40k", [giant("c1")], NO),
    "40k over a low obscuring area": ("wh40k", [box("r", 15, 0, 25, 20, "obscuring", height_in=0.1)], NO),
    "40k into an obscuring area": ("wh40k", [box("r", 15, 0, 29.6, 20, "obscuring", height_in=3)], YES),
    "Sigmar past a friend": ("aos4", [giant("a2")], YES),
    "Sigmar past the target's friend": ("aos4", [giant("b2")], NO),
    "Kill Team only from the head": ("killteam", [wall(1.99, 11)], NO),
    "Kill Team not round a corner": ("killteam", [box("w", 11, 0, 12, 10.2)], NO),
    "Kill Team bases do not count": ("killteam", [wall(5, 29.2, openings=window(10, 0, 0.1, 29.2))], NO),
    "Kill Team in cover": ("killteam", [wall(1, 28.4)], {"verdict": "yes", "cover": True, "obscured": False}),
    "Kill Team too far behind cover": ("killteam", [wall(1, 28.2)], {"cover": False}),
    "Kill Team cover behind the target": ("killteam", [wall(1, 30.6)], {"cover": False}),
    "Kill Team obscured": ("killteam", [wall(1, 20, heavy=True)], {"cover": False, "obscured": True}),
    "Kill Team heavy cover": ("killteam", [wall(1, 29, heavy=True)], {"cover": True, "obscured": False}),
    "Kill Team deep cover": ("killteam", [box("w", 25, 0, 29, 20, height_in=1, traits={"heavy": True})], ONLY_COVER),
    "Kill Team cover for a flank": ("killteam", [box("w", 28.4, 10.3, 28.6, 20, traits={"heavy": True})], ONLY_COVER),
    "Kill Team cover beside the line": ("killteam", [box("w", 28.4, 10.6, 31, 20)], {"cover": False}),
    "Kill Team by the viewer": ("killteam", [box("w", 11, 0, 15, 20, traits=LOW_AND_HEAVY)], {"obscured": False}),
    "OPR between two of a unit": ("opr", [model("c1", 20, 8.5), model("c2", 20, 11.5)], NO),
    "OPR between two units": ("opr", [model("c1", 20, 8.5), model("d1", 20, 11.5)], {"verdict": "yes", "cover": False}),
    "OPR past a friend": ("opr", [giant("a2")], YES),
    "OPR into a wood": ("opr", [box("wood", 25, 5, 35, 15)], {"verdict": "yes", "cover": True}),
    "OPR out of a wood": ("opr", [box("wood", 5, 5, 15, 15)], {"verdict": "yes", "cover": False}),
}


@pytest.mark.parametrize("name", SIGHTS)
def test_sight(name):
    game, between, expected = SIGHTS[name]
    found = answer(table(VIEWER, TARGET, *between, game=game), "sight", "a1", "b1")
    assert agrees(expected, found), found["why"]


@pytest.mark.parametrize(("z_in", "verdict"), [(1.85, "no"), (2.05, "yes")])
def test_height_lets_a_model_see_over_a_wall_both_ways(z_in, verdict):
    """From the top's near edge to the far edge of the other's, the line clears a 3 in wall once z_in is 1.94."""
    position = table(VIEWER | {"z_in": z_in}, TARGET, wall(3))
    assert answer(position, "sight", "a1", "b1")["verdict"] == verdict
    assert answer(position, "sight", "b1", "a1")["verdict"] == verdict


def test_a_model_with_no_height_is_a_little_taller_than_its_base_is_wide():
    pair = model("a1", 10, 10), model("b1", 30, 10)
    assert answer(table(*pair, wall(1.29)), "sight", "a1", "b1")["verdict"] == "yes"
    found = answer(table(*pair, wall(1.31)), "sight", "a1", "b1")
    assert found["verdict"] == "no"
    assert any("no height_in" in reading for reading in found["readings"])


@pytest.mark.parametrize(("x_in", "verdict"), [(26, "yes"), (26.01, "no")])
def test_a_hidden_model_is_seen_only_from_near_by(x_in, verdict):
    position = table(VIEWER, model("b1", x_in, 10, traits={"hidden": True}), game="wh40k")
    assert answer(position, "sight", "A", "B")["verdict"] == verdict


def test_kill_team_has_no_cover_at_close_quarters():
    position = table(VIEWER, model("b1", 13, 10), wall(0.5, 12), game="killteam")
    assert answer(position, "sight", "a1", "b1")["cover"] is False


@pytest.mark.parametrize(("far_in", "cover"), [(11, False), (13, False), (15, True)])
def test_a_unit_has_cover_if_most_of_it_does(far_in, cover):
    targets = [model(f"b{number}", 30, 10 + 2 * number) for number in range(4)]
    position = table(VIEWER, *targets, box("wood", 29, 5, 35, far_in), game="opr")
    assert answer(position, "sight", "A", "B")["cover"] is cover


def test_the_side_view_shows_the_line_over_the_wall():
    view = answer(table(VIEWER, TARGET, wall(1)), "sight", "a1", "b1")["side_view"]
    assert view["line_in"] == [[0, 2], [19, 2]]
    assert view["between"] == [{"id": "wall", "from_in": 9.5, "to_in": 9.7, "bottom_in": 0, "top_in": 1}]


def test_the_view_stops_at_a_wall():
    position = table(VIEWER, box("wall", 36, -1, 37, 49, height_in=5), box("kerb", 20, 0, 21, 48, height_in=1))
    assert answer(position, "view", **{"from": "a1"})["share"] == pytest.approx(0.5, abs=0.001)


def test_the_longest_move_needs_a_move():
    position = table(VIEWER, TARGET, units={"A": {"traits": {"move_in": 6}}})
    assert [find_game("wh40k").longest_move_in(position, unit) for unit in "AB"] == [18, None]


def test_a_player_s_own_profile(tmp_path):
    path = tmp_path / "club rules.toml"
    text = (
        'title = "Nôtre jeu"\nlength_unit = "cm"\n[cohesion]\nwithin_in = 4\n[arcs]\nfront_deg = 180\nrear_deg = 180\n'
    )
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    position = table(*row("a", [4]), model("b1", 20, 9, facing_deg=90))
    found = ask(position, {"ask": "cohesion", "unit": "A"}, load_profile(path))
    assert found.verdict == "yes"
    assert "10.16 cm" in found.why
    assert "Nôtre jeu" in found.why
    assert ask(position, {"ask": "arc", "from": "a1", "to": "b1"}, load_profile(path)).arc == "front"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[cohesion]\nwithin_in = -1", "cohesion.within_in should be greater"),
        ("[cohesion]\nwithin_in = nan", "cohesion.within_in should be"),
        ("[cohesion]\nwithin_in = true", "cohesion.within_in should be a number"),
        ("[cohesion]\nchain = true", "cohesion.within_in is missing"),
        ("[cohesion]\nwithn_in = 2", "cohesion: 'withn_in' is not known here. Did you mean 'within_in'"),
        ("[sigth]", "Did you mean 'sight'"),
        ('[sight]\nkind = "round"', "sight.kind should be 'true' or 'flat'"),
        ("[arcs]\nfront_deg = 300", "arcs: front_deg and rear_deg"),
        ("title = ", "not valid TOML.*line 1"),
        ("format = 2", "newer tapeless"),
        ("", "is empty"),
    ],
)
def test_a_mistake_in_a_profile_is_named_by_its_key(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text + "\n")
    with pytest.raises(Refusal, match=message):
        load_profile(path)
