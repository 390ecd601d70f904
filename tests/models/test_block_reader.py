"""A window's geometry, and the shipped block reader on renders that it has not seen."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapeless.calibration.camera import Camera
from tapeless.calibration.orthophoto import Pyramid
from tapeless.datasets.regiments import regiment_shot
from tapeless.models.block_reader import CELL_PX, Window, read_blocks
from tapeless.models.detector import open_detector
from tapeless.models.training.inspector_lessons import true_bases

CAMERA = Camera.looking_at((9, 9, 0), (10, -10, 25), (1000, 800), 1400, bend=(0.05, 0))
points = st.lists(st.tuples(st.floats(6, 12), st.floats(6, 12)), min_size=1, max_size=4).map(np.array)


@given(points, st.floats(-7, 7))
def test_a_window_holds_its_points_and_is_square_to_the_block_with_figures_leaning_up(points_in, angle):
    window = Window.around(points_in, angle, 0.5, CAMERA)
    assert (abs((points_in - window.centre_in) @ window.axes.T) <= window.halves_in - 0.499).all()
    assert math.remainder(window.heading - angle, math.pi / 2) == pytest.approx(0, abs=1e-9)
    across, up = window.axes @ (points_in.mean(axis=0) - CAMERA.eye_in[:2])
    assert up >= abs(across) - 1e-9


@given(points, st.floats(-7, 7))
def test_a_spot_in_the_picture_is_placed_where_it_lies_on_the_table(points_in, angle):
    pixels, window = np.zeros((800, 1000, 3), np.uint8), Window.around(points_in, angle, 0.5, CAMERA)
    cv2.circle(pixels, np.rint(CAMERA.to_photo(points_in[0]) * 16).astype(int).tolist(), 64, (255,) * 3, -1, shift=4)
    picture, _ = window.inputs(Pyramid(pixels), CAMERA)
    spot_px = np.argwhere(picture[..., 0] > 127).mean(axis=0)[::-1]
    assert window.places_in((spot_px + 0.5) / CELL_PX - 0.5) == pytest.approx(points_in[0], abs=0.04)


@pytest.mark.slow
def test_the_shipped_reader_finds_a_blocks_bases_and_their_sizes():
    found, sizes_off = [], []
    for shot in (regiment_shot(f"unseen {number}") for number in range(24)):
        units, bases = [model.unit for model in shot.table.models], true_bases(shot)
        block = bases[bases.is_rect & np.array([unit == units[0] for unit in units], bool)]
        if len(block) < 3 or np.ptp(block.angles) > 0.2 or not shot.camera.sees(block.centres_in).all():
            continue
        window = Window.around(block.centres_in, block.angles[0], 1.6, shot.camera)
        [reading] = read_blocks(Pyramid(shot.pixels), shot.camera, open_detector("cpu").block_reader, [window])
        read = reading.bases[reading.chances > 0.4]
        is_near = np.linalg.norm(block.centres_in[:, None] - read.centres_in, axis=2) < 0.15
        found += [*is_near.any(axis=1)]
        sizes_off += [*np.log(read.halves_in[is_near.any(axis=0)].prod(axis=1) / block.halves_in[0].prod()) / 2]
    assert len(found) > 50
    assert np.mean(found) > 0.8
    assert np.median(np.abs(sizes_off)) < 0.06
