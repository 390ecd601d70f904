"""A model that the photo shows vaguely: when sight asks about it, and what tracing it does."""

import math
import random

import pytest

from support.tables import model, table
from tapeless.core.bases import Rect, outline_in
from tapeless.core.board import Board
from tapeless.core.refusal import Refusal
from tapeless.play.corrections import corrected, read_correction
from tapeless.rules_adapter import ask

SCAN = {"device": "cpu", "backend": "none", "method": "edges", "calibration_error_in": 0.02, "sought_terrain": True}
SIGHT = {"ask": "sight", "from": "a1", "to": "b1"}
HULL = {"shape": "rect", "width_mm": 60, "depth_mm": 100}


def tank(name="c1", x_in=17, y_in=21.3, **fields):
    vague = {"error_in": 1.5, "shared_error_in": 0.02, "facing_error_deg": 12, "seen_px": (100, 100)}
    return model(name, x_in, y_in, facing_deg=0, height_in=3, **vague) | {"base": HULL, **fields}


def board(*models):
    parties = (model(name, x_in, 20, height_in=1.3, error_in=0.05) for name, x_in in (("a1", 10), ("b1", 24)))
    return Board(table=table(*parties, *models, scan=SCAN))


def after(before, correction):
    return corrected(before, [read_correction(correction)]).board


def traced(before, corners_in):
    return after(before, {"do": "trace", "model": "c1", "corners_in": corners_in}).table.models[-1]


@pytest.mark.parametrize(("y_in", "verdict"), [(21.3, "yes"), (20.2, "no")])
def test_sight_names_the_vague_model_that_decides_and_its_choice_settles_it(y_in, verdict):
    before = board(tank("d1", 17, 26), tank(y_in=y_in))
    answer = ask(before.table, SIGHT)
    assert (answer.verdict, answer.likeliest) == ("too_close", verdict)
    assert [(guess.about, guess.subject) for guess in answer.guesses] == [("place", "c1")]
    assert ask(after(before, answer.guesses[0].choices[0].correction).table, SIGHT).verdict == verdict


@pytest.mark.parametrize("fields", [{"y_in": 20.7}, {"seen_px": None}, {"block": "k1"}])
def test_it_is_not_asked_where_a_tap_could_not_settle_it(fields):
    answer = ask(board(tank(**fields)).table, SIGHT)
    assert (answer.verdict, answer.guesses) == ("too_close", ())


def test_a_range_is_left_to_the_tape():
    answer = ask(board(tank()).table, {"ask": "range", "from": "a1", "to": "c1", "range_in": 5})
    assert (answer.verdict, answer.guesses) == ("too_close", ())


def test_an_outline_that_fits_the_photo_says_nothing_of_the_level():
    before = board(tank(doubts=["raised"], other_place_in=(17, 20, 2)))
    checked = after(before, {"do": "trace", "model": "c1"}).table.models[-1]
    assert checked == before.table.models[-1].but(error_in=checked.error_in, facing_error_deg=2.91)
    assert (checked.error_in, checked.shared_error_in) == (0.102, 0.02)


@pytest.mark.parametrize("seed", range(40))
def test_three_or_four_corners_in_any_order_give_the_rectangle_and_keep_its_front(seed):
    rng = random.Random(seed)
    base = Rect(width_mm=rng.randint(20, 50), depth_mm=rng.randint(110, 200))
    place, facing_deg = (rng.uniform(8, 30), rng.uniform(8, 30)), rng.uniform(0, 360)
    corners_in = rng.sample(outline_in(base, *place, facing_deg).tolist(), rng.choice((3, 4)))
    drawn = traced(board(tank(facing_deg=facing_deg + rng.uniform(-40, 40))), corners_in)
    assert drawn.base == base
    assert math.dist((drawn.x_in, drawn.y_in), place) < 0.001
    assert drawn.facing_deg == pytest.approx(facing_deg)


def test_a_finger_s_slip_does_not_resize_a_base():
    assert traced(board(tank()), [(15, 20), (19, 20), (19, 22.3), (15, 22.3)]).base == Rect(**HULL)


@pytest.mark.parametrize(
    ("fields", "corners_in", "words"),
    [
        ({}, [(15, 20), (16, 21), (17, 22)], "in a line"),
        ({}, [(15, 20)] * 3, "in a line"),
        ({}, [(1, 1), (50, 1), (50, 30)], "too far apart"),
        ({"base": {"shape": "round", "diameter_mm": 60}}, [(15, 20), (19, 20), (19, 22)], "has no corners"),
    ],
)
def test_corners_that_can_be_of_no_base_are_refused(fields, corners_in, words):
    with pytest.raises(Refusal, match=words):
        traced(board(tank(**fields)), corners_in)
