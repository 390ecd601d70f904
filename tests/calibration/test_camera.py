import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapeless.calibration.camera import Camera

cameras = st.builds(
    Camera.looking_at,
    target_in=st.just((36, 24, 0)),
    eye_in=st.tuples(st.floats(20, 50), st.floats(-10, 24), st.floats(45, 80)),
    size_px=st.just((1920, 1080)),
    focal_px=st.floats(1000, 2500),
    roll_deg=st.floats(-180, 180),
    bend=st.tuples(st.floats(-0.03, 0.35), st.floats(0, 0.05)),
)
pixels = st.tuples(st.floats(420, 1500), st.floats(0, 1079))
OVERHEAD = Camera.looking_at((10, 10, 0), (10, 10, 50), (201, 101), 500)


@given(cameras, pixels, st.floats(0, 6))
def test_a_pixel_comes_back_from_any_level(camera, pixel, z_in):
    place = camera.to_table(pixel, z_in)
    assert camera.to_photo([*place, z_in]) == pytest.approx(pixel, abs=1e-3)


@given(cameras, pixels)
def test_resizing_and_cropping_keep_what_each_pixel_shows(camera, pixel):
    place = camera.to_table(pixel)
    assert camera.resized((960, 540)).to_table((np.array(pixel) + 0.5) / 2 - 0.5) == pytest.approx(place)
    assert camera.cropped(100, 40, (500, 500)).to_table(np.subtract(pixel, (100, 40))) == pytest.approx(place)


def test_from_overhead_x_runs_right_and_y_runs_up_the_photo():
    assert OVERHEAD.to_photo([(10, 10), (11, 10), (10, 11)]) == pytest.approx(
        np.array([(100, 50), (110, 50), (100, 40)])
    )
    assert OVERHEAD.px_per_in((10, 10)) == pytest.approx([10, 10])
    assert OVERHEAD.sees([(10, 14.9), (10, 15.2)]).tolist() == [True, False]


def test_a_slanted_view_foreshortens_by_the_cosine_of_its_lean():
    camera = Camera.looking_at((0, 0, 0), (0, -40, 30), (1000, 1000), 1000)
    assert camera.lean_deg == pytest.approx(53.13, abs=0.01)
    assert camera.px_per_in((0, 0)) == pytest.approx([20, 12], abs=0.01)


def test_what_cannot_be_seen_is_nan():
    camera = Camera.looking_at((0, 100, 0), (0, 0, 10), (1000, 1000), 1000)
    assert np.isnan(camera.to_table((500, 0))).all()
    assert np.isnan(camera.to_photo((0, -50))).all()
