import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.sighted import FAR, MAT_IN, NEAR, by_id, place_of, sighted
from support.tables import box, model, table
from tapeless.core.board import Board
from tapeless.core.table import Footing
from tapeless.play.corrections import corrected, read_correction
from tapeless.rules_adapter import GAME_IDS, find_game
from tapeless.vision.multiview.merging import merge_tables
from tapeless.vision.terrain.standing import can_be_stood_on, with_terrain


def on_a_piece(kind="building", height_in=3.0, x_in=30.0, y_in=20.0):
    piece = box("top", x_in - 2, y_in - 2, x_in + 2, y_in + 2, kind, height_in=height_in)
    return table(model("a1", x_in, y_in, 25, z_in=height_in), model("a2", 1, 1, 25), piece, mat=MAT_IN)


@given(st.floats(0.3, 5), st.floats(10, 36), st.floats(8, 24))
def test_a_model_is_placed_on_the_top_and_returns_when_the_piece_goes(height_in, x_in, y_in):
    truth = on_a_piece("hill", height_in, x_in, y_in)
    scan = sighted(truth, NEAR)
    lifted = with_terrain(scan, truth.terrain)
    assert place_of(lifted.models[0]) == pytest.approx((x_in, y_in, height_in), abs=0.005)
    assert lifted.models[1:] == scan.models[1:]
    assert with_terrain(lifted, truth.terrain) == lifted
    assert place_of(with_terrain(lifted, ()).models[0]) == pytest.approx(place_of(scan.models[0]), abs=0.005)


def test_a_raised_base_gets_its_true_size():
    truth = on_a_piece()
    scan = sighted(truth, NEAR)
    assert scan.models[0].base.diameter_mm == 28.5
    assert with_terrain(scan, truth.terrain).models[0].base.diameter_mm == 25


def test_a_corrected_height_moves_the_model_again():
    truth = on_a_piece()
    wrong = with_terrain(sighted(truth, NEAR), [truth.terrain[0].but(height_in=2.5)])
    assert wrong.models[0].z_in == 2.5
    assert place_of(with_terrain(wrong, truth.terrain).models[0]) == pytest.approx((30, 20, 3), abs=0.005)


def test_of_two_storeys_the_upper_is_what_the_camera_sees():
    truth = on_a_piece()
    hill = table(box("hill", 20, 10, 40, 30, "hill", height_in=1)).terrain
    assert with_terrain(sighted(truth, NEAR), [*hill, *truth.terrain]).models[0].z_in == 3


@pytest.mark.parametrize("change", [{"kind": "forest"}, {"kind": "Walls"}, {"kind": "dense_wood"}, {"height_in": None}])
def test_nothing_stands_on_trees_or_on_a_piece_of_unknown_height(change):
    truth = on_a_piece()
    scan = sighted(truth, NEAR)
    assert with_terrain(scan, [truth.terrain[0].but(**change)]).models == scan.models


@pytest.mark.parametrize("kind", ["sandstone_tower", "street_platform", "wooden_deck", "high_ground", "BUILDING"])
def test_a_kind_is_matched_whole(kind):
    truth = on_a_piece(kind)
    assert with_terrain(sighted(truth, NEAR), truth.terrain).models[0].z_in == 3


def test_of_the_games_kinds_only_those_with_a_top_are_stood_on():
    kinds = {kind for game in GAME_IDS for kind in find_game(game).terrain_kinds}
    tops = {"building", "bunker", "cliff", "container", "fortification", "hill", "impassable", "nanogenerator", "rock"}
    assert {kind for kind in kinds if can_be_stood_on(on_a_piece(kind).terrain[0])} == tops


def test_a_typed_place_is_never_moved():
    truth = on_a_piece()
    typed = truth.but(models=(truth.models[0].but(z_in=0.0),), terrain=())
    assert with_terrain(typed, truth.terrain).models == typed.models


def test_a_model_behind_a_building_stays_down_if_another_photo_placed_it():
    truth = table(model("a1", 30, 23), box("house", 28, 18, 32, 22, "building", height_in=3), mat=MAT_IN)
    merged = merge_tables([sighted(truth, NEAR, missed=["a1"]), sighted(truth, FAR)], [NEAR, FAR])
    assert place_of(with_terrain(merged, truth.terrain).models[0]) == pytest.approx((30, 23, 0), abs=0.005)


def test_a_measured_height_outlasts_its_piece():
    truth = on_a_piece()
    merged = merge_tables([sighted(truth, NEAR), sighted(truth, FAR)], [NEAR, FAR])
    assert by_id(with_terrain(with_terrain(merged, truth.terrain), ()))["a1"].z_in == pytest.approx(3, abs=0.01)


def behind_a_house(**changes):
    """Its line of sight meets the roof, as that is typed: the outline is the whole silhouette."""
    house = box("house", 26, 16, 34, 26, "building", height_in=3)
    scan = sighted(table(model("a1", 30, 24, 32), model("a2", 1, 1, 32), mat=MAT_IN), NEAR)
    return scan.but(models=(scan.models[0].but(**changes), scan.models[1])), table(house).terrain


def test_a_typed_height_does_not_lift_a_model_that_is_seen_to_be_on_the_mat():
    scan, terrain = behind_a_house()
    assert with_terrain(scan, terrain).models == scan.models


def test_where_the_photo_cannot_tell_a_model_stays_down_and_is_in_doubt():
    scan, terrain = behind_a_house(footing=Footing(size_mm=32.6, on_terrain=0.5))
    doubted = with_terrain(scan, terrain)
    assert (place_of(doubted.models[0]), doubted.models[0].doubts) == (place_of(scan.models[0]), ("raised",))
    assert doubted.models[0].other_place_in == pytest.approx((29.314, 20.914, 3), abs=0.01)
    assert with_terrain(doubted, ()).models == scan.models


def test_a_guessed_height_widens_the_error_until_a_player_sets_it():
    truth = on_a_piece("hill", 2.5)
    guess = truth.terrain[0].but(guessed=("height",), height_error_in=1.0)
    lifted = with_terrain(sighted(truth, NEAR), [guess])
    assert lifted.models[0].z_in == 2.5 and lifted.models[0].error_in > 0.9
    assert with_terrain(lifted, truth.terrain).models[0].error_in < 0.15


def test_a_unit_on_a_ruins_floor_is_measured_there_by_the_size_of_its_bases():
    upstairs = [model(f"a{n}", 27 + 1.3 * n, 20, 32, z_in=3.0) for n in range(4)]
    truth = table(*upstairs, model("b1", 5, 5, 32), box("ruin", 25, 18, 33, 22, "ruin", height_in=5), mat=MAT_IN)
    scan = sighted(truth, NEAR)
    seen = tuple(
        each.but(footing=each.footing.but(on_terrain=0.95)) if "a" in each.id else each for each in scan.models
    )
    lifted = with_terrain(scan.but(models=seen), truth.terrain)
    for found, true in zip(lifted.models, truth.models, strict=True):
        assert place_of(found) == pytest.approx(place_of(true), abs=0.01) and found.base == true.base
    assert not any(each.z_in for each in with_terrain(lifted, ()).models)


def test_a_lone_model_is_asked_about_before_it_is_put_on_a_ruins_floor():
    ruin = box("ruin", 25, 18, 33, 22, "ruin", height_in=5)
    truth = table(model("a1", 27, 20, 32, z_in=3.0), model("b1", 5, 5, 32), ruin, mat=MAT_IN)
    scan = sighted(truth, NEAR)
    seen = scan.models[0].but(footing=scan.models[0].footing.but(on_terrain=0.95))
    (found, _) = with_terrain(scan.but(models=(seen, scan.models[1])), truth.terrain).models
    assert (place_of(found), found.doubts) == (place_of(seen), ("raised",))
    assert found.other_place_in == pytest.approx((27, 20, 3), abs=0.01)


def on_a_misread_hill(**guess):
    truth = on_a_piece("hill", 1.0)
    scan = sighted(truth, NEAR)
    seen = scan.models[0].but(footing=scan.models[0].footing.but(on_terrain=0.8))
    piece = truth.terrain[0].but(error_in=0.5, **guess)
    return truth, with_terrain(scan.but(models=(seen, scan.models[1])), [piece])


@pytest.mark.parametrize(
    "guess",
    [
        {"height_in": 6, "height_error_in": 3.3, "guessed": ("outline", "kind", "height")},
        {"height_in": None, "guessed": ("outline", "kind")},
    ],
)
def test_a_model_on_a_piece_of_misread_height_is_asked_about_and_the_answer_s_error_holds(guess):
    truth, scan = on_a_misread_hill(**guess)
    assert (scan.models[0].z_in, scan.models[0].doubts) == (0, ("raised",))
    top = read_correction({"do": "edit_models", "models": ["a1"], "z_in": scan.models[0].other_place_in[2]})
    told = corrected(Board(table=scan), [top]).board.table.models[0]
    assert told.doubts == () and told.z_in == pytest.approx(1, abs=0.6)
    assert scan.models[0].error_in < math.dist(place_of(told)[:2], place_of(truth.models[0])[:2]) < told.error_in < 2


def test_a_typed_level_adds_no_error():
    truth, scan = on_a_misread_hill(height_in=6, height_error_in=3.3, guessed=("height",))
    typed = read_correction({"do": "edit_models", "models": ["a1"], "z_in": 1.0})
    told = corrected(Board(table=scan), [typed]).board.table.models[0]
    assert place_of(told) == pytest.approx(place_of(truth.models[0]), abs=0.01)
    assert told.error_in == scan.models[0].error_in


def test_a_height_that_a_player_gave_is_not_second_guessed():
    assert on_a_misread_hill(height_in=6)[1].models[0].doubts == ()
