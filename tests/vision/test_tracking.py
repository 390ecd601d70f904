"""Who is who, from one table to the next, with no pixels."""

import math
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.tables import looks, model, table
from tapeless.core.board import Board
from tapeless.core.draft import Draft
from tapeless.play.corrections import corrected, read_correction
from tapeless.play.events import events_between
from tapeless.rules_adapter import find_game
from tapeless.vision.appearance import unlike
from tapeless.vision.tracking.evidence import Evidence
from tapeless.vision.tracking.formations import Motion
from tapeless.vision.tracking.hypotheses import Hypothesis, best_together
from tapeless.vision.tracking.update import update

RED, BLUE = "#a03020", "#3050b0"


def block(letter, x_in, y_in, files=5, ranks=4, turn_deg=0.0, paint=RED, count=None):
    """On inch squares, facing 90 before the turn. The front rank comes first."""
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    cells = [(file - (files - 1) / 2, (ranks - 1) / 2 - rank) for rank in range(ranks) for file in range(files)]
    looks = {"size": (25.4, 25.4), "facing_deg": 90 + turn_deg, "paint": paint, "error_in": 0.08}
    return [
        model(f"{letter}{number}", x_in + x * cos - y * sin, y_in + x * sin + y * cos, **looks)
        for number, (x, y) in enumerate(cells[:count])
    ]


def squad(letter, x_in, y_in, count=6, seed=0, size=32, paint=RED):
    chance = random.Random(seed)
    cells = chance.sample([(x, y) for x in range(-2, 2) for y in range(-1, 2)], count)
    return [
        model(
            f"{letter}{n}", x_in + 1.7 * x + chance.uniform(-0.2, 0.2), y_in + 1.7 * y, size, paint=paint, error_in=0.08
        )
        for n, (x, y) in enumerate(cells)
    ]


def scanned(models, seed=0):
    """As a scan gives them: shuffled, a little out of place, under other ids, and with no front known."""
    chance = random.Random(seed)
    found = [
        each
        | {"id": f"s{number}", "unit": f"S{each['unit']}", "facing_guessed": "facing_deg" in each}
        | {axis: each[axis] + chance.gauss(0, 0.025) for axis in ("x_in", "y_in")}
        | ({"facing_deg": each["facing_deg"] % 90} if "facing_deg" in each else {})
        for number, each in enumerate(chance.sample(models, len(models)))
    ]
    return table(*found)


def follow(board, *later, seed=0):
    board = board if isinstance(board, Board) else Board(table=table(*board))
    for models in later:
        before, carried = board, update(board, scanned(models, seed), Evidence())
        board = carried.board
    return board, events_between(before, board, carried.moved, find_game(board.table.game))


def who_is_where(board, models):
    """For each true model, the id that the board has at its place."""
    return [
        next((m.id for m in board.table.models if math.dist((m.x_in, m.y_in), (t["x_in"], t["y_in"])) < 0.2), None)
        for t in models
    ]


def ids(models):
    return [each["id"] for each in models]


@pytest.mark.slow
@given(st.floats(-6, 6), st.floats(-6, 6), st.floats(-40, 40), st.integers(0, 99))
def test_a_block_keeps_every_id_and_its_front(dx_in, dy_in, turn_deg, seed):
    after = block("a", 20 + dx_in, 20 + dy_in, turn_deg=turn_deg)
    board, _ = follow(block("a", 20, 20), after, seed=seed)
    assert who_is_where(board, after) == ids(after)
    assert all(abs(each.facing_deg - 90 - turn_deg) < 9 for each in board.table.models)
    ahead_in = dy_in * math.cos(math.radians(turn_deg / 2)) - dx_in * math.sin(math.radians(turn_deg / 2))
    if abs(ahead_in + 1) > 0.1:
        assert {each.facing_guessed for each in board.table.models} == {ahead_in < -1}


@pytest.mark.parametrize(
    ("files", "ranks", "to_in", "turn_deg", "is_guess"),
    [
        pytest.param(5, 4, (20, 14), 180, True, id="turns about and marches"),
        pytest.param(5, 4, (20, 19.5), 0, False, id="steps back"),
        pytest.param(5, 2, (17, 24), 80, True, id="wheels as near to one flank as the other"),
        pytest.param(4, 4, (14, 20), 90, True, id="a square turns to its flank and marches"),
        pytest.param(4, 4, (19, 26), 20, False, id="a square wheels a little"),
        pytest.param(5, 2, (23, 20), 0, False, id="a line steps sideways"),
        pytest.param(1, 1, (20, 15), 180, True, id="a lone model turns about"),
    ],
)
def test_a_front_that_a_move_leaves_open_is_a_guess_again(files, ranks, to_in, turn_deg, is_guess):
    board, _ = follow(block("a", 20, 20, files, ranks), block("a", *to_in, files, ranks, turn_deg))
    assert [each.facing_guessed for each in board.table.models] == [is_guess] * files * ranks


def test_a_round_base_shows_nothing_of_the_turn_that_it_made():
    board, _ = follow([model("a1", 20, 20, facing_deg=90)], [model("a1", 20, 26)])
    assert board.table.models[0].facing_guessed


def test_a_block_that_steps_one_rank_forward_has_all_moved():
    after = block("a", 20, 21)
    board, [event] = follow(block("a", 20, 20), after)
    assert (who_is_where(board, after), len(event.models)) == (ids(after), 20)


def test_a_block_that_moves_and_loses_a_rank_loses_its_rear():
    after = block("a", 20, 26, count=15)
    board, events = follow(block("a", 20, 20), after)
    assert who_is_where(board, after) == ids(after)
    assert [event.text for event in events if event.kind == "lost"] == ["A lost 5."]


def test_look_alike_blocks_in_file_are_not_swapped():
    after = block("a", 20, 17) + block("b", 20, 25)
    board, _ = follow(block("a", 20, 10) + block("b", 20, 18), after)
    assert who_is_where(board, after) == ids(after)


@pytest.mark.slow
@given(st.integers(0, 999))
def test_squads_that_change_shape_keep_their_units(seed):
    def army(y_in, seed):
        return (
            squad("a", 10, y_in, 8, seed)
            + squad("b", 20, y_in, 5, seed + 1)
            + squad("c", 30, y_in, 5, seed + 2, size=25)
            + squad("d", 20, 34 - y_in, 5, seed + 3, paint=BLUE)
        )

    after = army(21, seed + 10)
    board, _ = follow(army(13, seed), after)
    assert [name[0] for name in who_is_where(board, after)] == [name[0] for name in ids(after)]


def test_a_loss_is_not_mistaken_for_another_units_overlooked_model():
    a, b = squad("a", 10, 10), squad("b", 40, 10, seed=1)
    board, _ = follow(a + b[1:], a[1:] + b)
    assert [each.model.id for each in board.absent] == ["a0"]
    assert sum(each.unit == "B" for each in board.table.models) == 6


def test_a_saved_army_is_known_when_it_arrives():
    saved = table(*squad("a", 5, 5, 8), *squad("b", 15, 5, 4), *block("c", 30, 5), units={"B": {"name": "Scouts"}})
    draft = Draft(Board(table=table()))
    read_correction({"do": "bring_army", **saved.model_dump(include={"units", "models"})}).apply(draft)
    deployed = squad("a", 50, 40, 8, seed=5) + squad("b", 10, 30, 4, seed=6) + block("c", 30, 38)
    board, events = follow(draft.finished(), deployed)
    assert [name[0] for name in who_is_where(board, deployed)] == [name[0] for name in ids(deployed)]
    assert "Scouts arrived, 4 strong." in [event.text for event in events]


def test_a_move_beyond_the_rules_is_flagged_and_a_charge_is_not():
    opening = table(*block("a", 20, 5), game="wh40k", units={"A": {"traits": {"move_in": 6}}})
    limit_in = find_game("wh40k").longest_move_in(opening, "A")
    for way_in, kinds in ((limit_in - 0.5, []), (limit_in + 0.5, ["too_far"])):
        _, events = follow(Board(table=opening), block("a", 20, 5 + way_in))
        assert [event.kind for event in events] == ["moved", *kinds]


def test_units_that_a_scan_took_for_one_keep_their_ids_when_they_part():
    def both(first, second):
        return block("a", *first, count=10) + squad("b", *second, count=2, size=25)

    merged = [each | {"unit": "A"} for each in both((20, 20), (25, 20))]
    after = both((14, 24), (31, 23))
    board, events = follow(merged, after)
    assert who_is_where(board, after) == ids(after)
    assert "lost" not in [event.kind for event in events]


@pytest.mark.parametrize(("name", "is_out"), [(None, False), ("Guard", True)])
def test_a_proposed_unit_that_parts_in_two_is_not_logged_as_out_of_cohesion(name, is_out):
    def halves(apart_in):
        return block("a", 20, 20, 3, 2) + block("b", 23 + apart_in, 20, 3, 2)

    report = {"device": "cpu", "backend": "none", "method": "edges", "calibration_error_in": 0}
    opening = table(*(each | {"unit": "A"} for each in halves(0)), units={"A": {"name": name}}, scan=report)
    _, events = follow(Board(table=opening), halves(8))
    assert ("out_of_cohesion" in [event.kind for event in events]) == is_out


def test_a_small_unit_keeps_its_models_from_a_large_one_that_has_lost_some():
    after = block("a", 20, 26, count=17) + block("b", 28, 22, 3, 1, turn_deg=20)
    board, _ = follow(block("a", 20, 20) + block("b", 30, 17, 3, 1), after)
    assert who_is_where(board, after) == ids(after)


def test_a_model_that_goes_far_from_its_unit_has_moved():
    before = squad("a", 10, 10)
    after = [before[0] | {"x_in": 36, "y_in": 24, "unit": "Z"}, *before[1:]]
    board, events = follow(before, after)
    assert (who_is_where(board, after), events[0].kind, events[0].models) == (ids(after), "moved", ("a0",))


@pytest.mark.parametrize(
    ("answer", "playing"), [({"do": "accept"}, 6), ({"do": "remove", "fate": "casualty"}, 5)], ids=["alive", "dead"]
)
def test_a_model_that_goes_far_to_the_edge_is_asked_about(answer, playing):
    before = squad("a", 20, 15)
    after = [before[0] | {"y_in": 2, "unit": "Z"}, *before[1:]]
    board, events = follow(before, after)
    assert (board.maybe_lost, board.absent, [event.kind for event in events]) == (("a0",), (), ["maybe_lost"])
    board = corrected(follow(board, after)[0], [read_correction(answer | {"models": ["a0"]})]).board
    board, events = follow(board, after)
    assert (board.maybe_lost, len(board.table.models), events) == ((), playing, [])


def test_a_hero_who_charges_up_to_the_fallen_is_not_one_of_them():
    hero, fallen = model("a1", 30, 12, 40, paint=RED), model("b1", 30, 24, paint=BLUE)
    removal = read_correction({"do": "remove", "models": ["b1"], "fate": "casualty"})
    board, _ = follow(corrected(Board(table=table(hero, fallen)), [removal]).board, [hero | {"y_in": 22.5}, fallen])
    assert [each.id for each in board.table.models] == ["a1"]


class Photographed(Evidence):
    """Whatever is not found may still be there."""

    has_picture = True

    def is_empty(self, model):
        return False

    def may_hide(self, model):
        return True


def photographed(board, *scans):
    """The board after those scans, and what each brought. A correction may come between two."""
    board, brought = board or Board(table=table()), []
    for scan in scans:
        if isinstance(scan, dict):
            read_correction(scan).apply(draft := Draft(board))
            board = draft.finished()
            continue
        carried = update(board, scanned(scan), Photographed())
        events = events_between(board, carried.board, carried.moved, find_game("generic"), carried.overlooked)
        board = carried.board
        brought.append((carried.differs, [event.kind for event in events]))
    return board, brought


def test_a_base_seen_once_is_withdrawn_with_no_loss_and_comes_back_with_its_id():
    models = squad("a", 10, 10)
    first, _ = photographed(None, models)
    board, brought = photographed(first, models[1:], models[1:])
    assert [each.id for each in board.table.doubtful] == who_is_where(first, models[:1])
    board, later = photographed(board, models, models)
    assert who_is_where(board, models) == who_is_where(first, models)
    assert brought + later == [(False, [])] * 4


def test_a_model_seen_three_times_is_never_withdrawn():
    models = squad("a", 10, 10)
    board, _ = photographed(None, *[models] * 3, *[models[1:]] * 6)
    assert len(board.table.models) == 6


def test_scenery_that_its_unit_leaves_behind_is_withdrawn():
    rock = [model("a9", 14.5, 10, 32, paint=RED, error_in=0.08)]
    board, brought = photographed(None, squad("a", 10, 10) + rock, squad("a", 10, 18) + rock)
    assert (len(board.table.models), len(board.table.doubtful), brought[-1]) == (6, 1, (True, ["moved"]))


def test_a_size_is_put_right_but_not_against_a_player():
    small, right = squad("a", 10, 10, size=28.5), squad("a", 10, 10)
    first, _ = photographed(None, small)
    confirmed, accepted, missed = who_is_where(first, small[:3])
    corrections = (
        {"do": "edit_models", "models": [confirmed], "base": {"shape": "round", "diameter_mm": 28.5}},
        {"do": "accept", "models": [accepted]},
    )
    board, _ = photographed(first, *corrections, *[right[:1] + right[3:]] * 2)
    sizes = {each.id: each.base.diameter_mm for each in board.table.models}
    assert missed not in sizes
    assert (sizes.pop(confirmed), sizes.pop(accepted), set(sizes.values())) == (28.5, 28.5, {32})


def test_looks_tell_apart_two_armies_in_one_paint():
    kinds = {"a1": looks("orc"), "a2": looks("orc", 1), "b1": looks("elf"), "c1": None}
    known, *found = table(*(model(name, 5, 5, paint="#808080", looks=each) for name, each in kinds.items())).models
    comrade, enemy, undescribed = unlike([known], found)[0]
    assert comrade < 1 and enemy > 6 and undescribed == 0


@pytest.mark.parametrize("seed", range(6))
def test_two_like_blocks_that_have_lost_models_are_not_mixed(seed):
    def blocks(*poses):
        return [[each | {"block": f"block {pose[0]}"} for each in block(*pose)] for pose in poses]

    before = blocks(("a", 38.5, 38, 5, 3, 0, RED, 13), ("b", 26, 32, 5, 2))
    after = blocks(("a", 32.5, 34.5, 5, 3, 8, RED, 10), ("b", 26, 35, 5, 2, 9, RED, 7))
    board, _ = follow([*before[0], *before[1]], [*after[0], *after[1]], seed=seed)
    assert [{name[0] for name in who_is_where(board, each)} for each in after] == [{"a"}, {"b"}]


@pytest.mark.parametrize(("parting_cost", "chosen"), [(0, [0, 1, 2, 3]), (5, [0, 3])])
def test_two_units_do_not_each_take_the_half_of_both_groups_that_fits_a_little_better(parting_cost, chosen):
    halves = np.arange(4).reshape(2, 2)
    worths = [[10, 8], [7, 9.5], [7, 9.5], [10, 8]]
    hypotheses = [
        Hypothesis(known, found, np.diag(each), 0.1, Motion(1, 0), is_exact=True)
        for (known, found), each in zip(product(halves, halves), worths, strict=True)
    ]
    best = best_together(hypotheses, np.array([0, 0, 1, 1]), np.full(2, parting_cost))
    assert [hypotheses.index(each) for each in best] == chosen
