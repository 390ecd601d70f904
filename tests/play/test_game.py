"""A game with no camera: corrections, undo, turns, rulings and two players at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.tables import base, box, looks, model, table
from tapeless.core.refusal import Refusal
from tapeless.play.corrections import CORRECTIONS
from tapeless.play.game import GameInProgress
from tapeless.play.setup import Setup

TERRAIN = box("wood", 20, 20, 26, 26), box("hut", 28, 20, 31, 23), box("wall", 50, 40, 58, 41)
LAYOUT = {"name": "Farm", "game": "generic", "terrain": [piece | {"traits": {"cover": True}} for piece in TERRAIN]}
OPENING = table(
    model("a1", 10, 10, looks=looks("a", 1)),
    model("a2", 11.5, 10, looks=looks("a", 2)),
    model("b1", 30, 30, (25, 50), facing_deg=93, facing_guessed=True),
    *TERRAIN,
    doubtful=[model("d1", 13, 10, unit=None)],
    unseen_in=[[(40, 5), (44, 5), (44, 9)]],
)
SQUARE = [[1, 1], [5, 1], [5, 5], [1, 5]]
ARMY = table(model("a1", 1, 1, 40), units={"A": {"name": "Ogres"}}).model_dump(include={"units", "models"})


@pytest.fixture
def game(tmp_path):
    with GameInProgress.create(tmp_path / "game.db", Setup().given(mat="72x48")) as game:
        game.add_scan(OPENING)
        yield game


def at(game, name):
    return next((each for each in game.table.models if each.id == name), None)


def contents(board):
    data = board.model_dump(exclude={"last_numbers"})
    return data | {"table": {k: sorted(v, key=str) if isinstance(v, tuple) else v for k, v in data["table"].items()}}


CASES = [
    ({"do": "add_found", "model": model("a9", 13.2, 10)}, lambda g: at(g, "m1").unit == "A" and not g.table.doubtful),
    ({"do": "teach", "model": "a1", "about": "not_a_model"}, lambda g: [m.id for m in g.table.models] == ["b1"]),
    ({"do": "tell_armies", "models": ["b1", "a1"]}, lambda g: [u.side for u in g.table.units] == ["blue", "red"]),
    ({"do": "add_model", "x_in": 5, "y_in": 6, "base": base(32), "unit": "A"}, lambda g: at(g, "m1").unit == "A"),
    ({"do": "accept", "models": ["d1"], "unit": "A"}, lambda g: at(g, "d1").unit == "A" and not g.table.doubtful),
    ({"do": "remove", "models": ["B"]}, lambda g: [unit.id for unit in g.table.units] == ["A"]),
    ({"do": "remove", "models": ["B"], "fate": "reserve"}, lambda g: len(g.table.units) == 2 and not at(g, "b1")),
    ({"do": "restore", "models": ["d1"]}, lambda g: at(g, "d1")),
    ({"do": "move", "models": ["A"], "by_in": [1, 2], "turn_deg": 180}, lambda g: at(g, "a1").x_in == 12.5),
    ({"do": "place", "model": "a1", "x_in": 3, "y_in": 4}, lambda g: at(g, "a1").y_in == 4),
    (
        {"do": "trace", "model": "b1", "corners_in": SQUARE},
        lambda g: at(g, "b1").base.width_mm == at(g, "b1").base.depth_mm,
    ),
    ({"do": "face", "models": ["B"], "towards_deg": 260}, lambda g: at(g, "b1").facing_deg == 273),
    ({"do": "face", "models": ["B"], "towards_deg": 10}, lambda g: at(g, "b1").base.width_mm == 50),
    ({"do": "swap", "models": ["a1", "a2"]}, lambda g: (at(g, "a1").x_in, at(g, "a2").x_in) == (11.5, 10)),
    ({"do": "edit_models", "models": ["A"], "base": base((20, 20))}, lambda g: at(g, "a2").base.shape == "rect"),
    ({"do": "edit_models", "models": ["a1"], "unit": None}, lambda g: at(g, "a1").unit is None),
    ({"do": "contact", "models": ["a2", "a1"]}, lambda g: g.table.contacts == (("a1", "a2"),)),
    ({"do": "make_unit", "models": ["A"], "name": "Guard"}, lambda g: g.table.units[-1].side == "red"),
    ({"do": "edit_unit", "unit": "A", "name": "Guard"}, lambda g: g.board.unit_name("A") == "Guard"),
    (
        {"do": "regiment", "files": 5, "ranks": 3, "count": 13, "base": base((20, 20)), "x_in": 10.7, "y_in": 10},
        lambda g: len(g.table.models) == 14 and at(g, "a1").block == at(g, "m1").block and at(g, "m1").unit == "A",
    ),
    ({"do": "bring_army", **ARMY}, lambda g: g.board.unit_name(g.board.absent[0].model.unit) == "Ogres"),
    ({"do": "claim", "unit": "A", "models": ["b1"]}, lambda g: at(g, "b1").unit == "A"),
    ({"do": "put_terrain", "id": "wood", "height_in": 3}, lambda g: g.table.terrain[0].height_in == 3),
    ({"do": "put_terrain", "kind": "objective", "outline_in": SQUARE}, lambda g: len(g.table.terrain) == 4),
    ({"do": "put_terrain", "kind": "deployment_zone", "outline_in": SQUARE}, lambda g: len(g.board.zones) == 1),
    ({"do": "remove_terrain", "id": "wood"}, lambda g: [p.id for p in g.table.terrain] == ["hut", "wall"]),
    ({"do": "split_terrain", "id": "wood", "at_in": [23, 23]}, lambda g: [p.id for p in g.table.terrain][3:] == ["t1"]),
    ({"do": "join_terrain", "ids": ["hut", "wood"]}, lambda g: [p.id for p in g.table.terrain] == ["wood", "wall"]),
    ({"do": "make_model", "id": "wood"}, lambda g: [p.id for p in g.table.terrain] == ["hut", "wall"]),
    ({"do": "fit_layout", "layout": LAYOUT}, lambda g: [p.traits for p in g.table.terrain] == [{"cover": True}] * 3),
    ({"do": "clear_unseen"}, lambda g: g.table.unseen_in == ()),
    ({"do": "same_as", "models": ["b1"], "unit": "A"}, lambda g: at(g, "b1").unit == "A"),
    ({"do": "describe_game", "name": "Final"}, lambda g: g.board.sheet.name == "Final"),
    ({"do": "set_player", "side": "red", "name": "Ann"}, lambda g: g.board.sheet.players[0].name == "Ann"),
    ({"do": "score", "side": "red", "points": 5}, lambda g: [each.points for each in g.board.sheet.scores] == [5]),
    ({"do": "set_result", "winner": "red"}, lambda g: g.board.sheet.result.winner == "red"),
    ({"do": "set_game", "game": "opr"}, lambda g: g.rules.id == "opr"),
]


def test_every_correction_has_a_case():
    assert {correction["do"] for correction, _ in CASES} == set(CORRECTIONS)


@pytest.mark.parametrize(("correction", "holds"), CASES, ids=[case[0]["do"] for case in CASES])
def test_a_correction_holds_is_stored_and_can_be_undone_and_redone(game, correction, holds):
    before = game.board
    game.correct(correction)
    after = game.board
    assert holds(game)
    assert game.log.board() == after
    game.undo()
    assert contents(game.board) == contents(before)
    game.redo()
    assert contents(game.board) == contents(after)


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ({"do": "swop"}, "Did you mean 'swap'"),
        ({"do": "move", "models": ["zz"]}, "no model 'zz'"),
        ({"do": "move", "models": ["d1"]}, "not in play"),
        ({"do": "move", "models": ["a1"], "by_in": [10_000, 0]}, "x_in should be less"),
        ({"do": "place", "model": "a1", "x_in": float("nan"), "y_in": 0}, "finite"),
        ({"do": "edit_unit", "unit": "A", "traits": {"move_inn": 5}}, "Did you mean 'move_in'"),
        ({"do": "contact", "models": ["a1", "a1"]}, "two models"),
        ({"do": "put_terrain", "kind": "hill"}, "needs its outline"),
        ({"do": "split_terrain", "id": "wood", "at_in": [1, 1]}, "not on wood"),
        ({"do": "split_terrain", "id": "woods", "at_in": [23, 23]}, "Did you mean 'wood'"),
        ({"do": "join_terrain", "ids": ["wood", "wood"]}, "two pieces"),
        ({"do": "join_terrain", "ids": ["wood", "wall"]}, "too far apart"),
        ({"do": "fit_layout", "layout": LAYOUT | {"terrain": TERRAIN[:2]}}, "does not fit"),
        ({"do": "regiment", "files": 5, "ranks": 5, "count": 9, "base": base(25), "x_in": 1, "y_in": 1}, "21 to 25"),
    ],
)
def test_a_bad_correction_changes_nothing_even_beside_a_good_one(game, correction, message):
    head = game.head
    with pytest.raises(Refusal, match=message):
        game.correct({"do": "edit_unit", "unit": "B", "name": "Lancers"}, correction)
    assert game.head == head
    assert game.log.last_number() == head[0]


def test_undoing_an_old_entry_keeps_what_came_after(game):
    first = game.correct({"do": "edit_unit", "unit": "A", "name": "Guard", "traits": {"move_in": 6}}, by="Ann")
    game.correct({"do": "edit_unit", "unit": "A", "side": "green", "traits": {"control": 2}}, by="Bo")
    assert game.undo(by="Ann").of == first.number
    unit = game.table.units[0]
    assert (unit.name, unit.side, unit.traits) == (None, "green", {"control": 2})
    assert game.log.entry(first.number).undone
    with pytest.raises(Refusal, match="already undone"):
        game.undo(first.number)
    with pytest.raises(Refusal, match="nothing to undo"):
        game.undo(by="Ann")


@pytest.mark.parametrize(
    ("move", "is_kept"),
    [
        ({"do": "move", "models": ["a1"], "by_in": [0, 20]}, False),
        ({"do": "place", "model": "a2", "x_in": 30, "y_in": 5}, False),
        ({"do": "regiment", "models": ["a1"], "files": 1, "ranks": 1, "base": base(25), "x_in": 40, "y_in": 9}, False),
        ({"do": "move", "models": ["A"], "by_in": [0, 20]}, True),
        ({"do": "move", "models": ["B"], "by_in": [0, 5]}, True),
    ],
)
def test_a_contact_lasts_until_one_is_moved_without_the_other(game, move, is_kept):
    game.correct({"do": "contact", "models": ["a1", "a2"]}, move)
    assert game.table.contacts == (("a1", "a2"),) * is_kept


ROOF, RUIN = box("roof", 40, 10, 46, 16, "building", height_in=3), box("ruin", 50, 10, 56, 16, "ruin", height_in=6)


@pytest.mark.parametrize(
    ("start", "error_in", "to_in", "z_in"),
    [
        pytest.param((41, 11, 3), 0.1, (30, 11), 0, id="off a roof"),
        pytest.param((41, 11, 3), 0, (39.5, 11), 0, id="typed, off a roof"),
        pytest.param((41, 11, 3), 0.1, (45, 15), 3, id="along a roof"),
        pytest.param((30, 11, 0), 0.1, (41, 11), 3, id="onto a roof"),
        pytest.param((30, 11, 0), 0.1, (51, 11), 0, id="into a ruin"),
        pytest.param((51, 11, 3), 0.1, (55, 11), 3, id="along an upper floor"),
        pytest.param((51, 11, 3), 0.1, (58, 11), 0, id="out of an upper floor"),
        pytest.param((20, 11, 2), 0.1, (20.1, 11), 2, id="nudged on a roof that is not drawn"),
        pytest.param((20, 11, 2), 0.1, (28, 11), 0, id="off a roof that is not drawn"),
        pytest.param((20, 11, 5), 0, (28, 11), 5, id="a typed flyer"),
    ],
)
def test_a_model_moved_by_hand_stands_on_what_is_there(tmp_path, start, error_in, to_in, z_in):
    x_in, y_in = to_in
    moves = (
        {"do": "place", "model": "a1", "x_in": x_in, "y_in": y_in},
        {"do": "move", "models": ["a1"], "by_in": [x_in - start[0], y_in - start[1]]},
    )
    with GameInProgress.create(tmp_path / "game.db", Setup().given(mat="72x48")) as game:
        game.add_scan(table(ROOF, RUIN))
        game.add_scan(table(model("a1", *start[:2], z_in=start[2], error_in=error_in), ROOF, RUIN))
        for move in moves:
            game.correct(move)
            assert at(game, "a1").z_in == z_in
            game.undo()


def test_a_regiment_of_named_models_has_just_those_unless_a_count_is_given(game):
    block = {"do": "regiment", "models": ["A"], "base": base((20, 20)), "x_in": 13, "y_in": 10}
    assert game.correct(block | {"files": 3, "ranks": 1}).text == "Laid out A, 3 by 1."
    assert (len(game.table.models), len(game.table.doubtful)) == (3, 1)
    with pytest.raises(Refusal, match="not 2"):
        game.correct(block | {"files": 1, "ranks": 1})
    assert game.correct(block | {"files": 3, "ranks": 1, "count": 3}).text == "Laid out A, 3 by 1, adding 1."


def test_an_id_is_never_given_twice(game):
    add = {"do": "add_model", "x_in": 5, "y_in": 6, "base": base(32)}
    first = game.correct(add).created
    game.undo()
    assert game.correct(add).created != first


def test_players_and_programs_that_edit_at_once_lose_nothing(game):
    heard = []
    game.subscribe(lambda entry: heard.append(entry.number))
    with GameInProgress.open(game.log.path) as other, ThreadPoolExecutor(4) as pool:
        nudge = {"do": "move", "models": ["a1"], "by_in": [0.5, 0]}
        list(pool.map(lambda each: each.correct(nudge), [game, game, other] * 8))
    game.note("Done.")
    assert at(game, "a1").x_in == 22
    assert heard == sorted(heard)
    assert len(heard) == 17


def test_a_new_turn_clears_only_the_traits_that_last_a_turn(game):
    game.correct({"do": "set_game", "game": "t9a"})
    assert game.next_turn().clock.phase == "charge"
    game.correct({"do": "edit_unit", "unit": "B", "traits": {"marched": True, "fleeing": True}})
    assert game.next_phase().text == "Turn 1, movement."
    assert game.table.units[1].traits == {"marched": True, "fleeing": True}
    game.next_turn()
    assert game.table.units[1].traits == {"fleeing": True}
    game.undo()
    assert (game.board.clock.turn, game.table.units[1].traits["marched"]) == (1, True)
    with pytest.raises(Refusal, match="Did you mean 'magic'"):
        game.mark(2, "magik")


def test_a_past_state_can_be_asked_and_a_take_back_is_no_state(game):
    question = {"ask": "distance", "from": "a1", "to": "a2"}
    moved = game.correct({"do": "move", "models": ["a2"], "by_in": [6, 0]}, as_move=True)
    assert [event.kind for event in moved.events] == ["moved", "out_of_cohesion"]
    assert moved.events[0].text == "1 of A moved at least 6 in."
    assert [game.ask(question, state.until).distance_in for state in game.log.states()] == [0.5, 6.5]
    game.undo()
    assert len(game.log.states()) == 1
    assert game.ask(question).distance_in == 0.5


def test_a_ruling_is_logged_with_its_evidence(game):
    entry = game.rule({"ask": "range", "from": "a1", "to": "a2", "range_in": 1}, outcome="Agreed.")
    stored = game.log.entry(entry.number).ruling
    assert (stored.answer["verdict"], stored.asked_at, stored.outcome) == ("yes", 2, "Agreed.")
    assert game.log.attachment("evidence", entry.number).startswith(b"\xff\xd8")


def test_a_log_resumes_only_as_the_same_game(game):
    with GameInProgress.resume(game.log.path, Setup()) as again:
        assert again.table == game.table
    with pytest.raises(Refusal, match="72 x 48"):
        GameInProgress.resume(game.log.path, Setup().given(mat="44x30"))
