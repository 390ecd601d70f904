"""A fix reaches what looks like the model fixed, and nothing else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.demo_photo import MAT, PHOTO, PLACES_IN, model_at
from support.tables import base, looks, model, table
from tapeless.core.board import Board
from tapeless.core.draft import Draft
from tapeless.core.looks import apart, packed, unpacked
from tapeless.core.refusal import Refusal
from tapeless.play.corrections.teaching import Teach
from tapeless.play.game import GameInProgress
from tapeless.play.proposals import proposed_model
from tapeless.play.scanning import scan
from tapeless.play.setup import Setup
from tapeless.vision.sides import propose_sides


def row(letter, y_in, kind, count=3, size=32, x_in=10):
    return [model(f"{letter}{n}", x_in + 1.5 * n, y_in, size, looks=looks(kind, (letter, n))) for n in range(count)]


ORKS, ELVES, MORE_ORKS, DICE = (
    row("a", 5, "ork"),
    row("b", 40, "elf"),
    row("c", 25, "ork"),
    row("d", 15, "die", size=20),
)


@pytest.fixture
def game(tmp_path):
    with GameInProgress.create(tmp_path / "game.db", Setup().given(mat="72x48")) as game:
        game.add_scan(table(*ORKS, *ELVES, *MORE_ORKS, *DICE))
        yield game


def letters(game):
    return "".join(model.id[0] for model in game.table.models)


def sides(game):
    return {unit.id: unit.side for unit in game.table.units}


def test_one_deleted_die_deletes_the_rest_and_those_thrown_later(game):
    game.correct({"do": "remove", "models": ["d0"]}, {"do": "teach", "model": "d0", "about": "not_a_model"})
    assert letters(game) == "aaabbbccc"
    later = table(*ORKS, *ELVES, *MORE_ORKS, *row("e", 30, "die", 5, 20, x_in=50), *row("f", 10, "ogre", 2, 20, 50))
    game.add_scan(later)
    assert [model.y_in for model in game.table.models if model.x_in >= 50] == [10, 10]


def test_an_undone_lesson_is_forgotten(game):
    game.correct({"do": "teach", "model": "d0", "about": "not_a_model"})
    game.undo()
    assert (letters(game), game.board.lessons) == ("aaabbbcccddd", ())


def test_a_named_unit_is_not_deleted_by_a_lesson_now_or_later(game):
    game.correct({"do": "edit_unit", "unit": "C", "name": "Boyz"})
    game.correct({"do": "teach", "model": "a0", "about": "not_a_model"})
    assert letters(game) == "bbbcccddd"
    game.add_scan(table(*ELVES, *row("c", 28, "ork"), *DICE))
    assert [model.y_in for model in game.table.models if model.unit == "C"] == [28] * 3


def test_a_size_reaches_like_figures_and_their_reinforcements(game):
    game.correct({"do": "edit_models", "models": ["a0"], "base": base(28.5)})
    game.correct({"do": "teach", "model": "a0", "about": "base"})
    game.add_scan(table(*ORKS, *ELVES, *MORE_ORKS, *DICE, *row("e", 30, "ork", x_in=50)))
    assert [model.base.width_mm for model in game.table.models] == [28.5] * 3 + [32] * 3 + [28.5] * 3 + [20] * 3 + [
        28.5
    ] * 3


def test_a_side_reaches_like_units(game):
    game.correct({"do": "edit_unit", "unit": "A", "side": "Orks"}, {"do": "teach", "model": "a0", "about": "side"})
    assert sides(game) == {"A": "Orks", "B": "blue", "C": "Orks", "D": "blue"}


def test_one_tap_on_each_army_sorts_every_unit(game):
    game.correct({"do": "remove", "models": ["D"]})
    game.correct({"do": "tell_armies", "models": ["a0", "b0"], "sides": ["Orks", "Elves"]})
    assert sides(game) == {"A": "Orks", "B": "Elves", "C": "Orks"}
    with pytest.raises(Refusal, match="two different units"):
        game.correct({"do": "tell_armies", "models": ["a0", "a1"]})


def test_a_model_that_no_photo_has_shown_teaches_nothing(game):
    game.correct({"do": "add_model", "x_in": 60, "y_in": 40, "base": base(32)})
    with pytest.raises(Refusal, match="No photo has shown"):
        game.correct({"do": "teach", "model": "m1", "about": "base"})


def proposed(*units):
    return propose_sides([table(*unit).models for unit in units])


@given(st.lists(st.tuples(st.integers(2, 46), st.integers(1, 8)), min_size=6, max_size=6))
def test_armies_are_told_apart_by_their_looks_wherever_they_stand(places):
    units = [row(chr(97 + n), y_in, n % 2, count, x_in=5 + 10 * n) for n, (y_in, count) in enumerate(places)]
    first, second, *_ = found = proposed(*units)
    assert {first, second} == {"red", "blue"}
    assert found == [first, second] * 3


@given(st.integers(0, 200))
def test_armies_of_many_paints_are_told_apart_as_deployed(first):
    units = [row(chr(97 + n), 18 + 12 * (n // 4) + n % 2, first + n, x_in=4 + 17 * (n % 4)) for n in range(8)]
    assert proposed(*units) == ["red"] * 4 + ["blue"] * 4


def test_the_nearer_army_is_red_and_one_army_alone_has_no_side():
    assert proposed(ELVES, ORKS) == ["blue", "red"]
    assert proposed(ORKS, MORE_ORKS) == [None, None]
    assert proposed(ORKS) == [None]


@given(st.integers(0, 1000))
def test_looks_survive_being_stored(kind):
    first = unpacked([looks(kind)])
    assert apart(first, unpacked([packed(first[0])]))[0, 0] < 0.001
    assert apart(first, unpacked([None]))[0, 0] > 1


@pytest.mark.slow
def test_a_tap_on_a_missed_model_fits_its_base_and_one_on_bare_mat_finds_nothing(tmp_path):
    setup, scanned = Setup().given(mat=MAT), scan(PHOTO, MAT)
    missed = [model_at(scanned.table, place_in) for place_in in PLACES_IN]
    rest = scanned.table.but(models=tuple(each for each in scanned.table.models if each not in missed))
    with GameInProgress.create(tmp_path / "game.db", setup) as game:
        game.add_scan(scanned.corrected(rest))
        for true, (x_in, y_in) in zip(missed, PLACES_IN, strict=True):
            found = proposed_model(game, (x_in + 0.2, y_in + 0.3))
            assert (found.x_in, found.y_in) == pytest.approx((x_in, y_in), abs=0.08)
            assert found.base == true.base
            game.correct({"do": "add_found", "model": found.model_dump()})
            assert proposed_model(game, (x_in, y_in)) is None
        assert proposed_model(game, (1.5, 28)) is None


def test_a_leaders_size_is_not_offered_to_the_squad_that_measures_smaller():
    def orc(name, size, measured_mm):
        return model(name, 2 * int(name[1]), 5, size, looks=looks("orc", name), footing={"size_mm": measured_mm})

    squad = table(orc("a1", 40, 36.5), orc("a2", 32, 32.1), orc("a3", 32, 35.8), orc("a4", 32, 31.5))
    assert [each.id for each in Teach(model="a1", about="base").reached(Draft(Board(table=squad)))] == ["a3"]
