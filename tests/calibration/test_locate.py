"""`locate` on flat tables, with outlines of known faults in place of the networks'."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from support.flat import MAT, advice_of, ground, located, photo_of
from support.outlines import outlines_of
from tapeless.calibration.frame import SPAN_IN
from tapeless.calibration.reference import KnownLength, NamedBase
from tapeless.calibration.scale.question import OpenScale
from tapeless.capture.photos import Photo
from tapeless.core.bases import parse_bases
from tapeless.core.refusal import Refusal
from tapeless.core.table import SIDES, Mat
from tapeless.datasets.rigs import close_up

pytestmark = pytest.mark.slow

SPREAD_IN = np.array([(x, y) for x in (9, 13, 17, 21) for y in (7, 11, 15)], float)
HUDDLE_IN = SPREAD_IN[0] + (SPREAD_IN - SPREAD_IN[0]) * 0.5
SIZE_PX = (1000, 750)
CLOSE, WHOLE = close_up((15, 11), 24, 40, size_px=SIZE_PX), close_up((15, 11), 38, 20, size_px=SIZE_PX)
NO_EDGES = photo_of(ground(contrast=0), CLOSE)
ON_A_TABLE = ground(around=210)


def tap(camera, size, place_in=SPREAD_IN[0]):
    return (NamedBase(tuple(camera.to_photo((*place_in, 0.3))), parse_bases(size)[0]),)


def scanned(camera, sizes, pixels=NO_EDGES, places_in=SPREAD_IN, knows_focal=True, seed=0, **said):
    photo = Photo(pixels, camera.focal_px if knows_focal else None)
    return located(photo, outlines_of(camera, sizes, places_in, seed), **said)


def shares_off(calibration, camera, places_in=SPREAD_IN):
    """Of every distance, and the most that is stated."""
    measured = calibration.camera.to_table(camera.to_photo(places_in))
    return abs(pdist(measured) / pdist(places_in) - 1), calibration.error_in(measured).max() / SPAN_IN


@settings(max_examples=6)
@given(st.floats(0, 55), st.floats(-15, 15), st.sampled_from(["25", "25,40", "32,25x50,35x60oval"]), st.integers(0, 99))
def test_one_tap_gives_distances_within_the_error_stated(lean_deg, roll_deg, sizes, seed):
    camera = close_up((15, 11), 24, lean_deg, size_px=SIZE_PX, roll_deg=roll_deg)
    calibration = scanned(camera, sizes, seed=seed, named_bases=tap(camera, sizes))
    off, stated = shares_off(calibration, camera)
    assert np.median(off) < 0.02
    assert off.max() < stated
    assert (calibration.method, calibration.edges) == ("bases", ())


def test_two_models_and_a_tap_give_their_distance():
    places = SPREAD_IN[[0, 8]]
    calibration = scanned(CLOSE, "32", places_in=places, named_bases=tap(CLOSE, "32"))
    (off,), stated = shares_off(calibration, CLOSE, places)
    assert off < stated < 0.12
    assert stated > shares_off(scanned(CLOSE, "32", named_bases=tap(CLOSE, "32")), CLOSE, places)[1]


def test_a_tap_says_nothing_of_the_other_bases():
    calibration = scanned(CLOSE, "40,25,25,25", named_bases=tap(CLOSE, "40"))
    assert np.median(shares_off(calibration, CLOSE)[0]) < 0.02


@pytest.mark.parametrize(("part", "whole"), [("25", "32"), ("32x16", "40x20")])
def test_a_tap_on_a_faint_part_of_a_base_is_asked_again(part, whole):
    with pytest.raises(OpenScale) as asked:
        scanned(CLOSE, part + f",{whole}" * 11, first_score=0.7, named_bases=tap(CLOSE, whole))
    assert asked.value.code == "tap_fits_twice"


def test_a_tap_on_a_faint_leader_still_gives_the_scale():
    calibration = scanned(CLOSE, "40" + ",32" * 11, first_score=0.7, named_bases=tap(CLOSE, "40"))
    assert np.median(shares_off(calibration, CLOSE)[0]) < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_a_tap_on_a_rim_that_is_read_a_little_large_does_not_shrink_its_unit(seed):
    places = SPREAD_IN[:6]
    calibration = scanned(CLOSE, "33.3" + ",32" * 5, places_in=places, seed=seed, named_bases=tap(CLOSE, "32"))
    off, stated = shares_off(calibration, CLOSE, places)
    assert np.median(off) < min(0.02, stated)


def test_two_units_on_30_and_32_mm_keep_their_own_sizes():
    calibration = scanned(CLOSE, "32,30", named_bases=tap(CLOSE, "32"))
    assert np.median(shares_off(calibration, CLOSE)[0]) < 0.015


def test_a_tap_on_a_faint_monster_is_not_taken_for_its_small_neighbours():
    calibration = scanned(CLOSE, "50" + ",25" * 11, places_in=HUDDLE_IN, first_score=0.7, named_bases=tap(CLOSE, "50"))
    assert np.median(shares_off(calibration, CLOSE, HUDDLE_IN)[0]) < 0.02


def test_the_error_grows_away_from_the_bases_and_without_a_focal_length():
    known, unknown = (scanned(CLOSE, "25", knows_focal=each, named_bases=tap(CLOSE, "25")) for each in (True, False))
    middle, far = known.error_in(known.camera.to_table(CLOSE.to_photo([(15, 11), (30, 29)])))
    assert far > 1.5 * middle
    assert unknown.error_in(unknown.camera.to_table(CLOSE.to_photo((30, 29)))) > far


@pytest.mark.parametrize("count", [12, 0])
def test_a_length_does_as_well_as_a_base(count):
    ends_in = np.array([(9.0, 11), (21, 11)])
    length = KnownLength(tuple(map(tuple, CLOSE.to_photo(ends_in))), 12)
    calibration = scanned(CLOSE, "25x50", places_in=SPREAD_IN[:count], lengths=(length,))
    assert shares_off(calibration, CLOSE, ends_in)[0] < 0.005
    off, stated = shares_off(calibration, CLOSE)
    assert off.max() < stated


@pytest.mark.parametrize(("shown", "listed"), [("25", ()), ("25,32", ()), ("25", parse_bases("25,32"))])
def test_sizes_that_fit_two_scales_are_asked_about(shown, listed):
    with pytest.raises(OpenScale, match="`base`") as asked:
        scanned(CLOSE, shown, bases=listed)
    assert asked.value.code == "scale_open"
    assert len(asked.value.facts["bases"]) == 12
    assert "25" in asked.value.facts["bases"][0].sizes


def test_a_list_that_fits_one_way_gives_the_scale():
    assert np.median(shares_off(scanned(CLOSE, "25", bases=parse_bases("25")), CLOSE)[0]) < 0.02


def test_a_tap_on_bare_ground_is_asked_again():
    with pytest.raises(OpenScale) as asked:
        scanned(CLOSE, "25", places_in=SPREAD_IN[:3], named_bases=tap(CLOSE, "25", (21, 11)))
    assert asked.value.code == "tap_missed"


def test_a_tap_outside_the_photo_is_refused():
    with pytest.raises(Refusal, match="outside the photo, which is 1000 x 750"):
        scanned(CLOSE, "25", named_bases=(NamedBase((1200, 10), parse_bases("25")[0]),))


def test_the_mat_given_is_taken_when_the_bases_agree():
    calibration = scanned(WHOLE, "25,32", photo_of(ON_A_TABLE, WHOLE), mat=MAT)
    assert (calibration.method, calibration.edges) == ("edges", SIDES)
    assert shares_off(calibration, WHOLE)[0].max() < 0.003


@pytest.mark.parametrize("size", ["44x30", "60x44"])
def test_a_mat_of_the_same_shape_and_another_size_is_never_firm(size):
    with pytest.raises(OpenScale, match=r"fits a mat of 30 x 22(.4)? in") as asked:
        scanned(WHOLE, "25,32", photo_of(ON_A_TABLE, WHOLE), mat=Mat.parse(size))
    assert asked.value.code == "other_mat_fits"


def test_a_tap_settles_a_wrong_mat():
    pixels = photo_of(ON_A_TABLE, WHOLE)
    calibration = scanned(WHOLE, "25,32", pixels, mat=Mat.parse("44x30"), named_bases=tap(WHOLE, "25"))
    assert np.median(shares_off(calibration, WHOLE)[0]) < 0.02
    assert "about 30 x 22 in, not the 44 x 30 in given" in advice_of(calibration)[0]


def test_two_opposite_edges_give_the_scale_and_the_others_are_not_invented():
    camera = close_up((15, 11), 30, 25, 90, (1100, 450))
    places = np.array([(x, y) for x in (12, 15, 18) for y in (4, 9, 13, 18)], float)
    calibration = scanned(camera, "25,32", photo_of(ON_A_TABLE, camera), places, mat=MAT)
    assert calibration.edges == ("right", "left")
    assert calibration.mat == Mat(width_in=22, depth_in=30)
    off, stated = shares_off(calibration, camera, places)
    assert np.median(off) < 0.005
    assert off.max() < stated
    across = calibration.camera.to_table(camera.to_photo(places))[:, 0]
    assert sorted(across) == pytest.approx(sorted(places[:, 1]), abs=0.15)
