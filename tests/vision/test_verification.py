"""The verifier: its pictures, its say in a belief, and what it makes of renders that it has not learnt from."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tapeless.calibration.orthophoto import Pyramid
from tapeless.core.bases import Rect, Round, outline_in
from tapeless.core.lengths import MM_PER_IN
from tapeless.core.table import Mat
from tapeless.datasets import architecture
from tapeless.datasets.lookalikes import stand_hero
from tapeless.datasets.photography import photograph
from tapeless.datasets.rigs import close_up
from tapeless.datasets.scene import from_inches
from tapeless.datasets.tables import add_models, empty_table
from tapeless.datasets.terrain import place_sculpted, stonework
from tapeless.models.detector import open_detector
from tapeless.models.scene import open_scene_network
from tapeless.models.verifier import BASE_PX, MIDDLE_UP, SIDE_PX, close_picture, verify
from tapeless.vision.fitting.scoring import SURE
from tapeless.vision.fitting.verification import MOST_VERIFIED, VAGUE, reconsider

ROUND = Round(diameter_mm=32)


@given(st.floats(0, 55), st.floats(0, 360), st.floats(25, 120))
@example(53, 1, 96)
@example(0, 2, 116)
@example(55, 316, 120)
def test_any_base_is_shown_at_one_size_below_the_middle(lean_deg, turn_deg, size_mm):
    camera, pixels = close_up((15, 11), 20, lean_deg, turn_deg, (1200, 900)), np.zeros((900, 1200, 3), np.uint8)
    rim_px = camera.to_photo(outline_in(Round(diameter_mm=size_mm), 16, 12, 0))
    cv2.fillConvexPoly(pixels, np.rint(rim_px).astype(np.int32), (255, 255, 255))
    picture = close_picture(Pyramid(pixels), camera, np.array([16.0, 12]), size_mm / MM_PER_IN)
    rows, columns = np.nonzero(picture[..., 0] > 160)
    drop_px = MIDDLE_UP * BASE_PX * np.sin(np.radians(camera.leans_deg(np.array([[16.0, 12]]))[0]))
    assert np.ptp(columns) + 1 == pytest.approx(BASE_PX, abs=3)
    assert (columns.mean(), rows.mean() - drop_px) == pytest.approx([(SIDE_PX - 1) / 2] * 2, abs=2.5)


@pytest.mark.parametrize(("odds", "is_model"), [(5, True), (-5, False)])
def test_it_settles_only_round_bases_that_are_in_doubt(odds, is_model):
    cases = [(ROUND, 0.4), (ROUND, 0.7), (ROUND, 0.99), (ROUND, 0.02), (Rect(width_mm=40, depth_mm=20), 0.6)]
    footprints = [SimpleNamespace(base=base, belief=belief) for base, belief in cases]
    reconsider(footprints, lambda asked: np.full(len(asked), odds))
    assert [each.belief >= SURE for each in footprints[:2]] == [is_model] * 2
    assert [each.belief for each in footprints[2:]] == [0.99, 0.02, 0.6]


def test_a_vague_opinion_costs_no_model():
    footprint = SimpleNamespace(base=ROUND, belief=0.55)
    reconsider([footprint], lambda _: np.array([-1.0]))
    assert footprint.belief == pytest.approx(0.55)


def test_in_a_crowd_the_closest_calls_are_verified():
    footprints = [SimpleNamespace(base=ROUND, belief=belief) for belief in [0.9] * MOST_VERIFIED + [0.5]]
    reconsider(footprints, lambda asked: np.full(len(asked), -5))
    assert footprints[-1].belief < 0.2 and [each.belief for each in footprints].count(0.9) == 1


@pytest.mark.slow
def test_a_model_is_told_from_an_idol():
    detector, camera, odds = open_detector("cpu"), close_up((15, 11), 16, 40, 0, (640, 480)), []
    for seed in range(8):
        scene = empty_table(f"idols {seed}", Mat(width_in=30, depth_in=22))
        add_models(scene, ROUND, [(12, 11)])
        place_sculpted(scene, from_inches((18, 11)), architecture.idol, "obstacle", stonework(scene.chance))
        photo = Pyramid(photograph(scene, camera, samples=2).pixels)
        pictures = [close_picture(photo, camera, np.array([x, 11.0]), size) for x, size in ((12, 1.26), (18, 2.5))]
        odds.append(verify(open_scene_network(detector.scene_head), detector.verifier, pictures))
    models, idols = np.transpose(odds)
    assert models.min() > 0 and np.median(idols) < 0 and (models > idols).all()


@pytest.mark.slow
def test_a_small_figure_on_a_wide_base_is_seldom_taken_for_a_marker():
    detector, pictures = open_detector("cpu"), []
    for seed in range(20):
        scene = empty_table(f"heroes {seed}", Mat(width_in=30, depth_in=22))
        stand_hero(scene, from_inches((15, 11)))
        camera = close_up((15, 11), 16, 2 * seed, 0, (480, 360))
        photo, (hero,) = Pyramid(photograph(scene, camera, samples=2).pixels), scene.models
        pictures.append(close_picture(photo, camera, hero.at[:2] / MM_PER_IN, hero.base.width_mm / MM_PER_IN))
    assert (verify(open_scene_network(detector.scene_head), detector.verifier, pictures) < -VAGUE).mean() < 0.2
