"""The geometry after the network, fed with outlines whose faults are known."""

import math
from functools import partial

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.fitting import BLANK, CAMERA, PARAMETERS, R25, SQUARE, agreeing, seen
from support.tables import looks
from tapeless.calibration.orthophoto import Pyramid
from tapeless.calibration.reference import NamedBase
from tapeless.core.bases import Oval, Rect, Round, outline_in
from tapeless.core.looks import unpacked
from tapeless.models.detections import Detections
from tapeless.models.inspector import inspect
from tapeless.vision.detection.crops import group_boxes
from tapeless.vision.fitting.checks import flag_odd_sizes
from tapeless.vision.fitting.fit import Fitter
from tapeless.vision.fitting.footprints import centres_in, groups, near_pairs
from tapeless.vision.fitting.inspection import inspected, refine
from tapeless.vision.fitting.scoring import SURE
from tapeless.vision.fitting.units import propose_units


def fitted(detections, bases=(), pixels=BLANK):
    return Fitter(pixels, CAMERA, agreeing, PARAMETERS).models(sum(detections, Detections()), bases)


def models(detections, bases=()):
    return [found for found in fitted(detections, bases) if found.belief >= SURE]


def ranks(files, rows, facing_deg):
    turn = math.radians(facing_deg)
    axes = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    return [(10, 10) + np.array([row, file]) * 0.81 @ axes for row in range(rows) for file in range(files)]


@given(
    st.sampled_from(
        [R25, Round(diameter_mm=60), SQUARE, Rect(width_mm=25, depth_mm=50), Oval(width_mm=42, depth_mm=75)]
    ),
    st.floats(0, 360),
)
def test_an_outline_gives_its_base_and_angle(base, facing_deg):
    (model,) = models([seen(base, 10, 10, facing_deg)])
    assert model.base == base
    assert model.centre_in == pytest.approx((10, 10), abs=0.002)
    period = 90 if base == SQUARE else 180
    assert base.shape == "round" or abs((model.angle_deg - facing_deg + period / 2) % period - period / 2) < 1.5


def test_a_unit_outvotes_one_loose_outline_but_not_its_leader():
    unit = [seen(R25, 6 + 1.4 * place, 10) for place in range(4)]
    assert models([seen(R25, 11.6, 10, size=1.08)])[0].base == Round(diameter_mm=28.5)
    found = models([*unit, seen(R25, 11.6, 10, size=1.08), seen(Round(diameter_mm=40), 8, 12)])
    assert sorted(model.base.diameter_mm for model in found) == [25, 25, 25, 25, 25, 40]


def test_touching_bases_cannot_be_larger_than_their_spacing():
    found = models([seen(R25, 6 + place * 25.2 / 25.4, 10, size=1.075) for place in range(5)])
    assert [model.base for model in found] == [R25] * 5


def test_the_sizes_in_play_outrank_the_usual_ones():
    assert models([seen(R25, 10, 10)], [Round(diameter_mm=26), Round(diameter_mm=40)])[0].base.diameter_mm == 26


def test_a_hull_keeps_its_measured_size():
    (tank,) = models([seen(Rect(width_mm=68, depth_mm=113), 10, 10, 30, kind=2)])
    assert (tank.base.shape, tank.angle_deg) == ("rect", pytest.approx(30, abs=1.5))
    assert (tank.base.width_mm, tank.base.depth_mm) == pytest.approx((68, 113), rel=0.04)


def test_of_two_in_one_place_the_clearer_stays():
    (model,) = models([seen(R25, 10, 10), seen(R25, 10.4, 10, score=0.85)])
    assert model.centre_in == pytest.approx((10, 10), abs=0.01)


def test_a_faint_loner_is_doubtful_and_a_faint_comrade_is_a_model():
    (loner,) = fitted([seen(R25, 10, 10, score=0.6)])
    assert loner.belief < SURE
    assert len(models([seen(R25, 10, 10, score=0.6), seen(R25, 11.3, 10), seen(R25, 8.7, 10)])) == 3


@pytest.mark.parametrize("facing_deg", [3, 37, 81])
def test_a_block_gives_its_angle_and_its_hidden_middle(facing_deg):
    chance, places = np.random.default_rng(facing_deg), ranks(5, 3, facing_deg)
    shown = [place for number, place in enumerate(places) if number != 7]
    found = models([seen(SQUARE, *chance.normal(at, 0.04), chance.normal(facing_deg, 4), 0.8) for at in shown])
    assert len(found) == 15
    assert np.linalg.norm(centres_in(found)[:, None] - places, axis=2).min(axis=1).max() < 0.05
    assert all(abs((model.angle_deg - facing_deg + 45) % 90 - 45) < 1.2 for model in found)
    (hidden,) = (model for model in found if "hidden" in model.doubts)
    assert hidden.sigma_in == max(model.sigma_in for model in found)


@pytest.mark.parametrize(("best_score", "count"), [(0.55, 0), (0.9, 12)])
def test_a_block_needs_one_base_that_is_likely(best_score, count):
    first, *rest = ranks(4, 3, 0)
    found = fitted([seen(SQUARE, *first, score=best_score), *(seen(SQUARE, *place, score=0.55) for place in rest)])
    assert (len(found), sum(each.belief >= SURE for each in found)) == (12, count)


def test_a_short_rear_rank_is_not_filled():
    assert len(models([seen(SQUARE, *at) for at in ranks(5, 3, 0)[:13]])) == 13


def test_a_visible_rim_corrects_the_network():
    rim = np.insert(outline_in(Round(diameter_mm=24), 10, 10, 0), 2, 0.12, axis=1)
    pixels = cv2.fillPoly(
        BLANK.copy(), [np.rint(CAMERA.to_photo(rim) * 16).astype(np.int32)], (20,) * 3, cv2.LINE_AA, 4
    )
    (model,) = inspected(seen(R25, 10.07, 9.95), inspector := partial(inspect, Pyramid(pixels), CAMERA), PARAMETERS)
    model.stand_on(R25)
    refine([model], inspector)
    assert math.dist(model.centre_in, (10, 10)) < 0.02


def test_a_base_too_large_for_its_unit_may_be_on_a_roof():
    unit = models([seen(R25, 14 + 1.3 * place, 14, size=1.12 if place == 4 else 1) for place in range(5)], [R25])
    flag_odd_sizes(unit, CAMERA)
    (raised,) = (model for model in unit if "raised" in model.doubts)
    assert raised.centre_in[0] == pytest.approx(19.2, abs=0.01)
    assert raised.sigma_in > 0.4


def test_a_base_of_no_listed_size_keeps_its_own():
    bases = [R25] * 6 + [Round(diameter_mm=40)] * 2 + [Round(diameter_mm=32)] * 3
    found = models([seen(base, 2 + 3 * place, 10) for place, base in enumerate(bases)], [R25])
    assert [model.base for model in sorted(found, key=lambda model: model.centre_in[0])] == bases


@pytest.mark.parametrize(("misread", "score", "is_a_strip"), [((25, 50), 0.8, True), ((20, 20), 0.99, False)])
def test_a_named_strip_speaks_for_unclear_bases_only(misread, score, is_a_strip):
    strip, other = Rect(width_mm=40, depth_mm=20), Rect(width_mm=misread[0], depth_mm=misread[1])
    fitter, found = Fitter(BLANK, CAMERA, agreeing, PARAMETERS), seen(strip, 10, 10) + seen(other, 4, 4, score=score)
    tap = NamedBase(tuple(CAMERA.to_photo(np.array([10.0, 10.0]))), strip)
    assert [each.base for each in fitter.candidates(found, ())] == [strip, other]
    assert [each.base for each in fitter.candidates(found, (), [tap])] == [strip, strip if is_a_strip else other]


def test_units_are_split_by_distance_size_and_looks():
    rows = [(R25, 2, "a"), (R25, 3.3, "b"), (Round(diameter_mm=40), 5, "b"), (R25, 15, "a")]
    footprints = []
    for base, y, army in rows:
        for place in range(3):
            footprints.append(footprint := inspected(seen(base, 5 + 1.7 * place, y), agreeing, PARAMETERS)[0])
            footprint.stand_on(base)
            footprint.looks = unpacked([looks(army, place)])[0]
    units = propose_units(footprints)
    assert units == [footprints[start : start + 3] for start in range(0, 12, 3)]


def test_several_looks_at_a_base_are_one_sighting():
    merged = (seen(R25, 10, 10) + seen(R25, 10.1, 10) + seen(R25, 11, 10, score=0.5)).merged()
    assert (*merged.centres[:, 0], *merged.weights) == pytest.approx((10.05, 11, 2, 1))


places = st.lists(st.tuples(st.floats(0, 12), st.floats(0, 12)), max_size=25)


@pytest.mark.slow
@given(places)
def test_near_pairs_and_their_groups_agree_with_brute_force(points):
    footprints = [inspected(seen(R25, *point), agreeing, PARAMETERS)[0] for point in points]
    for footprint in footprints:
        footprint.stand_on(R25)
    first, second, _ = near_pairs(footprints, 1.0)
    expected = {
        (a, b) for b in range(len(points)) for a in range(b) if math.dist(points[a], points[b]) <= 1 + 25 / 25.4
    }
    assert sorted(map(tuple, map(sorted, zip(first, second, strict=True)))) == sorted(expected)
    labels = list(range(len(points)))
    for a, b in expected:
        labels = [labels[a] if label == labels[b] else label for label in labels]
    wanted = {tuple(index for index, label in enumerate(labels) if label == one) for one in labels}
    assert set(map(tuple, groups(len(points), first, second))) == wanted


@given(places)
def test_every_box_is_in_one_crop_that_is_not_too_long(points):
    boxes = np.array([(x, y, x + 2, y + 2) for x, y in points]).reshape(-1, 4)
    crops = group_boxes(boxes, 7, np.zeros(len(boxes), int))
    assert sorted(index for crop in crops for index in crop) == list(range(len(boxes)))
    assert all((boxes[crop, 2:].max(axis=0) - boxes[crop, :2].min(axis=0) <= 7).all() for crop in crops)


def test_two_like_units_side_by_side_keep_their_own_sizes():
    larger = [seen(Round(diameter_mm=28.5), 5 + 1.4 * n, y) for n in range(8) for y in (10.6, 12)]
    found = models([*larger, *(seen(R25, 5 + 1.4 * n, 9) for n in range(8))])
    assert sorted(model.base.diameter_mm for model in found) == [25] * 8 + [28.5] * 16


def test_an_unclear_or_ill_fitting_base_states_a_larger_error():
    def clear(guesses):
        return agreeing(guesses)._replace(model_odds=np.full(len(guesses), 7.0))

    def growth(detection):
        plain = PARAMETERS.but(place_growth=PARAMETERS.place_growth.but(intercept=0, weights={}))
        fitters = (Fitter(BLANK, CAMERA, clear, each) for each in (PARAMETERS, plain))
        [grown], [before] = (fitter.finished(fitter.candidates(detection, ())) for fitter in fitters)
        return grown.sigma_in / before.sigma_in

    assert growth(seen(R25, 10, 10)) < 0.7
    assert growth(seen(R25, 10, 10, score=0.6)) > 1.3
    assert growth(seen(R25, 10, 10, size=1.42)) > 1.2 * growth(seen(R25, 10, 10))
