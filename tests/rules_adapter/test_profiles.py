"""The games given by a profile, position by position. Bases are one inch across unless a size is given."""

import pytest

from support.tables import answer, box, model, table
from tapeless.core.refusal import Refusal
from tapeless.rules_adapter import MissingFact, ask, find_game, load_profile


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


def test_the_longest_move_needs_a_move():
    position = table(model("a1", 10, 10), model("b1", 30, 10), units={"A": {"traits": {"move_in": 6}}})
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
