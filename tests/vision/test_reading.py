"""What the block reader's say does to a scan, with a reader whose readings are given."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.fitting import BLANK, CAMERA, PARAMETERS, SQUARE, agreeing, seen
from tapeless.calibration.reference import NamedBase
from tapeless.core.bases import Rect, Round
from tapeless.models.block_reader import Reading
from tapeless.models.detections import Detections
from tapeless.models.proposals import Proposals
from tapeless.vision.fitting.fit import Fitter
from tapeless.vision.fitting.footprints import centres_in
from tapeless.vision.fitting.scoring import SURE

STRIP = Rect(width_mm=40, depth_mm=20)


def grid(base, files, ranks, facing_deg=0):
    """Its front left corner is the same whatever the base."""
    turn = math.radians(facing_deg)
    axes = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    cells = np.argwhere(np.ones((ranks, files))) + 0.5
    return (9, 9) + cells * (base.depth_mm, base.width_mm) * 1.02 / 25.4 @ axes


def scanned(detected, read, facing_deg=0, bases=(), named=(), others=(), least=SURE):
    """Each is a base, its places, and their score or chance."""
    base, places, chance = read
    ones = np.ones(len(places))
    halves = np.outer(ones, (base.depth_mm, base.width_mm)) / 50.8
    reading = Reading(Proposals(places, halves, ones * math.radians(facing_deg), ones > 0), ones * chance)
    fitter = Fitter(BLANK, CAMERA, agreeing, PARAMETERS, read=lambda windows: [reading] * len(windows))
    base, places, score = detected
    found = sum((seen(base, *place, facing_deg, score) for place in places), Detections())
    return [model for model in fitter.models(sum(others, found), bases, named) if model.belief >= least]


def assert_block(models, base, places):
    assert [model.base for model in models] == [base] * len(places)
    assert np.linalg.norm(centres_in(models)[:, None] - places, axis=2).min(axis=0).max() < 0.05
    assert len({model.block for model in models} - {None}) == 1
    assert all(model.block for model in models)


@given(st.floats(0, 360))
def test_squares_that_were_seen_in_pairs_are_cut_apart(facing_deg):
    squares, pairs = grid(SQUARE, 4, 2, facing_deg), grid(STRIP, 2, 2, facing_deg)
    assert_block(scanned((STRIP, pairs, 0.7), (SQUARE, squares, 0.9), facing_deg), SQUARE, squares)


def test_strips_that_were_seen_in_halves_are_joined():
    strips = grid(STRIP, 2, 2)
    assert_block(scanned((SQUARE, grid(SQUARE, 4, 2), 0.7), (STRIP, strips, 0.9)), STRIP, strips)


def test_a_rank_that_the_detector_missed_joins_its_block():
    places = grid(SQUARE, 5, 2)
    assert_block(scanned((SQUARE, places[:5], 0.85), (SQUARE, places, 0.9)), SQUARE, places)


def test_an_empty_socket_of_the_tray_is_no_model():
    places = grid(SQUARE, 4, 2)
    assert_block(scanned((SQUARE, places, 0.7), (SQUARE, places[:6], 0.9)), SQUARE, places[:6])


@pytest.mark.parametrize("chance", [0, 0.3])
def test_a_vague_reading_changes_nothing(chance):
    strips = grid(STRIP, 2, 2)
    assert_block(scanned((STRIP, strips, 0.8), (SQUARE, grid(SQUARE, 4, 2), chance)), STRIP, strips)


def test_a_block_of_clear_bases_is_not_read():
    strips = grid(STRIP, 2, 2)
    assert_block(scanned((STRIP, strips, 0.95), (SQUARE, grid(SQUARE, 4, 2), 1)), STRIP, strips)


@pytest.mark.parametrize(("rounds", "count"), [(0, 2), (8, 1)])
def test_a_lone_rectangle_among_round_bases_is_not_read(rounds, count):
    places, others = grid(SQUARE, 2, 1), [seen(Round(diameter_mm=32), 2 + 2 * n, 3, 0, 0.97) for n in range(rounds)]
    models = scanned((SQUARE, places[:1], 0.85), (SQUARE, places, 0.9), others=others)
    assert sum(model.base == SQUARE for model in models) == count


def test_a_hidden_cell_amid_a_block_stays_on_offer_though_it_is_not_read():
    places = grid(SQUARE, 3, 3)
    ring = np.delete(places, 4, axis=0)
    *sure, offered = scanned((SQUARE, ring, 0.85), (SQUARE, ring, 0.99), least=0)
    assert len(sure) == 8 and offered.belief < SURE and math.dist(offered.centre_in, places[4]) < 0.05


def test_what_is_read_apart_from_the_block_is_left_out():
    places = grid(SQUARE, 3, 1)
    read = np.vstack([places, places[-1] + (1.3, 0)])
    assert_block(scanned((SQUARE, places, 0.85), (SQUARE, read, 0.9)), SQUARE, places)


@pytest.mark.parametrize("is_tapped", [False, True])
def test_the_players_word_on_the_bases_outranks_a_reading(is_tapped):
    strips = grid(STRIP, 2, 2)
    word = {"named": [NamedBase(tuple(CAMERA.to_photo(strips[0])), STRIP)]} if is_tapped else {"bases": [STRIP]}
    assert_block(scanned((STRIP, strips, 0.7), (SQUARE, grid(SQUARE, 4, 2), 0.9), **word), STRIP, strips)
