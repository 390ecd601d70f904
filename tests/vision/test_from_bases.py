import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from tapeless.calibration.lens import Optics
from tapeless.core.bases import outline_in, parse_bases
from tapeless.core.refusal import Refusal
from tapeless.datasets.labels import along_rays
from tapeless.datasets.rigs import close_up
from tapeless.vision.detect import FoundBase
from tapeless.vision.from_bases import SPAN_IN, calibrate_from_bases

SPREAD_IN = np.array([(x, y) for x in (-6, -2, 2, 6) for y in (-4, 0, 4)], float)
CAMERA = close_up((0, 0), 24, 40)


def found(camera, sizes, places_in=SPREAD_IN, seed=0):
    """Outlines as the network gives them, each a little the wrong size and shape."""
    random, bases = np.random.default_rng(seed), parse_bases(sizes)
    for number, place in enumerate(places_in):
        base, centre = bases[number % len(bases)], camera.to_photo(place)
        rim = along_rays(centre, camera.to_photo(outline_in(base, *place, random.uniform(0, 360))))
        rim = centre + (rim - centre) @ (np.eye(2) + random.normal(0, 0.012, (2, 2)))
        shape = "rect" if base.shape == "rect" else "round"
        yield FoundBase(x_px=centre[0], y_px=centre[1], score=0.9, shape=shape, outline_px=rim.tolist())


def calibrated(camera, outlines, sizes, knows_focal=True):
    optics = Optics(camera.size_px, camera.focal_px if knows_focal else None)
    return calibrate_from_bases(optics, list(outlines), parse_bases(sizes) if sizes else ())


def shares_off(calibration, camera):
    measured = calibration.camera.to_table(camera.to_photo(SPREAD_IN))
    return abs(pdist(measured) / pdist(SPREAD_IN) - 1), calibration.error_in(measured) / SPAN_IN


@settings(max_examples=6)
@given(st.floats(0, 55), st.floats(-15, 15), st.sampled_from(["25", "25,40", "32,25x50,35x60oval"]), st.integers(0, 99))
def test_distances_are_right_within_the_error_stated(lean_deg, roll_deg, sizes, seed):
    camera = close_up((0, 0), 24, lean_deg, roll_deg=roll_deg)
    calibration = calibrated(camera, found(camera, sizes, seed=seed), sizes)
    off, stated = shares_off(calibration, camera)
    assert np.median(off) < 0.02
    assert off.max() < stated.max()
    assert (calibration.method, calibration.adrift) == ("bases", True)


def test_the_error_grows_away_from_the_bases_and_without_a_focal_length():
    calibration = calibrated(CAMERA, found(CAMERA, "25"), "25")
    middle, far = calibration.camera.to_table(CAMERA.to_photo([(0, 0), (15, 18)]))
    assert calibration.error_in(far) > 1.5 * calibration.error_in(middle)
    assert calibrated(CAMERA, found(CAMERA, "25"), "25", knows_focal=False).error_in(far) > calibration.error_in(far)


def test_a_few_bases_of_a_size_not_given_are_ignored():
    outlines = [*found(CAMERA, "25"), *found(CAMERA, "60", np.array([(0, 2), (4, -2.0)]))]
    assert np.median(shares_off(calibrated(CAMERA, outlines, "25"), CAMERA)[0]) < 0.02


@pytest.mark.parametrize(
    ("shown", "count", "given_sizes", "message"),
    [
        ("25", 12, "", "Give their size"),
        ("25", 3, "25", "3 clear bases"),
        ("25", 12, "20x20", "0 clear bases of the shapes given"),
        ("25", 12, "25,32", "two ways"),
        ("25,40,60,90", 12, "32", "not of the sizes given"),
    ],
)
def test_bases_that_cannot_give_the_scale_are_refused(shown, count, given_sizes, message):
    with pytest.raises(Refusal, match=message):
        calibrated(CAMERA, found(CAMERA, shown, SPREAD_IN[:count]), given_sizes)


def test_a_single_file_in_a_photo_with_no_focal_length_is_refused():
    camera, file = close_up((0, 0), 30, 45), np.array([(0.0, -5), (0, 0), (0, 6), (0, 12)])
    with pytest.raises(Refusal, match=r"cannot fix the table.*lost its focal length"):
        calibrated(camera, found(camera, "25x50", file), "25x50", knows_focal=False)
