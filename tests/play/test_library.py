import contextlib
import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tapeless
from support.demo_photo import CORNERS_PX, MAT, MODEL_COUNT, PHOTO, PLACES_IN, model_at
from tapeless.capture import photos
from tapeless.core.bases import base_name, standard_bases
from tapeless.play.setup import parse_corners, parse_known_length, parse_named_base


@pytest.fixture(scope="module")
def scan():
    return tapeless.scan(PHOTO, MAT)


@pytest.mark.slow
def test_from_a_photo_to_a_drawn_answer(scan):
    assert len(scan.table.models) == pytest.approx(MODEL_COUNT, abs=2)
    one, other = (model_at(scan.table, place) for place in PLACES_IN[:2])
    answer = tapeless.ask(scan.table, {"ask": "distance", "from": one.id, "to": other.id})
    assert answer.distance_in == pytest.approx(math.dist(*PLACES_IN[:2]) - (28.5 + 40) / 2 / 25.4, abs=0.15)
    assert len(tapeless.draw(scan, answer).marks) > len(tapeless.draw(scan).marks)
    assert tapeless.draw(scan).size_px == (1920, 1080) != tapeless.draw(scan.table).size_px


@pytest.mark.slow
def test_a_calibration_is_only_for_its_own_mat(scan):
    with pytest.raises(tapeless.Refusal, match="44 x 30 inches, not 72 x 48"):
        tapeless.scan(PHOTO, "72x48", calibration=scan.calibration)
    with pytest.raises(tapeless.Refusal, match="already fixes the corners"):
        tapeless.scan(PHOTO, corners=CORNERS_PX, calibration=scan.calibration)


@pytest.mark.slow
def test_a_reduced_photo_speaks_in_the_files_pixels(scan, monkeypatch):
    monkeypatch.setattr(photos, "WORKING_PIXELS", 1_000_000)
    reduced = tapeless.scan(PHOTO.read_bytes(), MAT, corners=CORNERS_PX)
    assert reduced.photo.size_px == (960, 540)
    assert np.allclose(reduced.corners_px, scan.corners_px, atol=2)
    true_px = scan.calibration.camera.to_photo(PLACES_IN[1])
    assert min(math.dist((base.x_px, base.y_px), true_px) for base in tapeless.detect(PHOTO)) < 8


@given(st.lists(st.tuples(st.floats(-9999, 9999), st.floats(-9999, 9999)), min_size=4, max_size=4), st.data())
def test_corners_read_back(corners, data):
    form = data.draw(st.sampled_from(["{},{} ", "{}, {};", "({}, {}) "]))
    assert np.array_equal(parse_corners("".join(form.format(*corner) for corner in corners)), corners)


@pytest.mark.parametrize("corners", ["", "1,2 3,4 5,6", "1,2 3,4 5,6 7", "1,2 3,4 5,6 nan,8", "1,2 3,4 5,6 x,y", [1]])
def test_what_is_not_four_corners(corners):
    with pytest.raises(tapeless.Refusal, match="Give four X,Y points"):
        parse_corners(corners)


def test_every_public_name_is_there():
    assert all(getattr(tapeless, name).__name__ == name for name in tapeless.__all__)
    assert not hasattr(tapeless, "measure")


def test_a_question_does_not_load_the_scanner():
    program = "import sys, tapeless.cli.rules; tapeless.ask; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-Pc", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cv2", "PIL", "onnxruntime", "fastapi"} & set(loaded)


def test_the_scanner_does_not_load_the_rules():
    program = "import sys, tapeless.cli.scanning, tapeless.play.scanning; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-Pc", program], capture_output=True, text=True, check=True).stdout.split()
    assert "tapeless.rules_adapter" not in loaded


@pytest.mark.slow
def test_each_model_is_seen_at_its_pixel_of_the_named_photo(scan, monkeypatch):
    monkeypatch.setattr(photos, "WORKING_PIXELS", 1_000_000)
    for table in (scan.table, tapeless.scan(PHOTO, MAT).table):
        assert table.scan.photo == PHOTO.name
        assert math.dist(model_at(table, PLACES_IN[1]).seen_px, scan.calibration.camera.to_photo(PLACES_IN[1])) < 3


PIXEL = st.tuples(st.integers(0, 9999), st.integers(0, 9999))


@given(PIXEL, st.sampled_from(standard_bases()), st.sampled_from(["{},{}={}", " {}, {} = {} ", "({},{})={}"]))
def test_a_named_base_reads_back(pixel, base, form):
    assert parse_named_base(form.format(*pixel, base_name(base))) == (pixel, base)


@given(PIXEL, st.floats(0.5, 100), st.sampled_from([("in", 1), ("mm", 25.4), ("cm", 2.54), ("", 1)]))
def test_a_known_length_reads_back(pixel, length_in, unit):
    (x, y), (name, per_in) = pixel, unit
    ends, read_in = parse_known_length(f"{x},{y} {x + 30},{y}={length_in * per_in + 1e-3:.3f}{name}")
    assert (ends, read_in) == ((pixel, (x + 30, y)), pytest.approx(length_in, abs=0.01))


@given(st.text("0123456789,.= xinmoval-", max_size=24), st.sampled_from([parse_named_base, parse_known_length]))
def test_any_other_tap_is_read_or_refused(text, parse):
    with contextlib.suppress(tapeless.Refusal):
        assert np.isfinite(parse(text)[0]).all()
