import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from shapely import Point, Polygon

from tapeless.cli import run
from tapeless.core.bases import Oval, Rect, outline_in
from tapeless.core.refusal import Refusal
from tapeless.datasets.label_files import DATA_YAML, label_lines, labelled_photos
from tapeless.datasets.labels import FIRST_RAY, label_from_outline

sides = st.floats(200, 1000)
outlines = st.builds(
    lambda shape, width, depth, turn: outline_in(shape(width_mm=width, depth_mm=depth), 60, 40, turn),
    st.sampled_from([Rect, Oval]),
    sides,
    sides,
    st.floats(0, 360),
)


def read(folder, text, images="images", labels="labels", **saving):
    for name in (images, labels):
        (folder / name).mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (200, 100)).save(folder / images / "a.JPG", **saving)
    (folder / labels / "a.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    [photo] = labelled_photos(folder, "val")
    return photo.read()


@given(outlines)
def test_rays_end_on_the_outline_at_fixed_angles(outline):
    label = label_from_outline(0, outline)
    rays = label.keypoints_px[FIRST_RAY:]
    assert max(Polygon(outline).exterior.distance(Point(end)) for end in rays) < 1e-3
    directions = (rays - (60, 40)) @ (1, 1j)
    assert directions / abs(directions) == pytest.approx(np.exp(2j * np.pi * np.arange(16) / 16), abs=1e-3)


def test_keypoints_are_read_as_written_and_those_off_the_picture_are_unknown(tmp_path):
    label = label_from_outline(1, np.array([[-10.0, 20], [50, 20], [50, 60], [-10, 60]]))
    [again] = read(tmp_path, label_lines([label], (200, 100))).labels
    expected = np.where(label.keypoints_px[:, :1] < -0.5, np.nan, label.keypoints_px)
    assert again.keypoints_px == pytest.approx(expected, abs=1e-3, nan_ok=True)
    assert again.box_px == pytest.approx(np.array([[-0.5, 20], [50, 60]]), abs=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        "0 0.25 0.5 0.2 0.2",
        "1.0\t.25 .5 .2 .2\r\n\r\n".encode("utf-16"),
        "\ufeff1 0.15 0.4 0.35 0.4 0.35 0.6 0.15 0.6",
        "1" + " 0.15 0.4 0.35 0.4 0.35 0.6" + " 0.15 0.6" * 18,  # as many numbers as 19 keypoints have
    ],
)
def test_a_box_or_an_outline_will_do_for_a_label(tmp_path, text):
    [label] = read(tmp_path, text).labels
    assert label.centre_px == pytest.approx((49.5, 49.5), abs=0.01)
    assert label.keypoints_px[[FIRST_RAY, FIRST_RAY + 4]] == pytest.approx(
        np.array([[69.5, 49.5], [49.5, 59.5]]), abs=0.01
    )


def test_keypoints_without_visibility_are_read_where_the_set_declares_them(tmp_path):
    (tmp_path / "data.yaml").write_text(DATA_YAML)
    [label] = read(tmp_path, "0 0.5 0.5 0.2 0.2" + " 0.1 0.3" * 19).labels
    assert label.centre_px == pytest.approx((19.5, 29.5))


@pytest.mark.parametrize("layout", [("images/val", "labels/val"), ("valid/images", "valid/labels"), (".", ".")])
def test_the_layouts_of_labelling_tools_are_read(tmp_path, layout):
    assert len(read(tmp_path, "0 0.5 0.5 0.2 0.2", *layout).labels) == 1


def test_labels_are_for_the_upright_photo(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    pixels, [label] = read(tmp_path, "0 0.5 0.5 0.2 0.2", exif=exif)
    assert pixels.shape == (200, 100, 3)
    assert label.centre_px == pytest.approx((49.5, 99.5), abs=0.01)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("round 0.5 0.5 0.1 0.1", "row of numbers"),
        ("3 0.5 0.5 0.1 0.1", "class is 3"),
        ("0 120 80 30 30", "from 0 to 1"),
        ("0 nan 0.5 0.1 0.1", "from 0 to 1"),
        ("0 0.5 0.5 0 0.1", "no area"),
        ("1 0.1 0.1 0.2 0.2 0.3 0.3", "no area"),
        ("0 0.5 0.5 0.1", "not a box"),
    ],
)
def test_a_bad_label_is_refused_by_file_and_line(tmp_path, line, cause):
    with pytest.raises(Refusal, match=rf"a\.txt, line 2: .*{cause}"):
        read(tmp_path, f"0 0.5 0.5 0.1 0.1\n{line}")


def labelled(folder, **shades):
    """`train_a=0` is a black images/train/a.png, with its label."""
    for name, shade in shades.items():
        part, stem = name.split("_")
        for kind in ("images", "labels"):
            (folder / kind / part).mkdir(parents=True, exist_ok=True)
        Image.new("L", (64, 64), shade).save(folder / f"images/{part}/{stem}.png")
        (folder / f"labels/{part}/{stem}.txt").write_text("0 0.5 0.5 0.4 0.4")


def test_a_photo_that_is_held_out_is_never_trained_on(tmp_path):
    labelled(tmp_path, val_a=0, val_b=0)
    with pytest.raises(Refusal, match="no labelled photo to train on"):
        labelled_photos(tmp_path, "train")
    labelled(tmp_path, train_a=0, train_b=90)
    assert [each.photo.name for each in labelled_photos(tmp_path, "train")] == ["b.png"]


@pytest.mark.slow
def test_evaluate_says_when_it_scores_the_training_photos(tmp_path, capsys):
    for shades, is_held_out in (({"train_a": 0}, False), ({"val_b": 90}, True)):
        labelled(tmp_path, **shades)
        assert run(["evaluate", str(tmp_path), "--device", "cpu", "--json"]) == 0
        out, err = capsys.readouterr()
        assert (json.loads(out)["held_out"], "has no val part" not in err) == (is_held_out, is_held_out)
