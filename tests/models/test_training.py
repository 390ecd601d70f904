import itertools
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapeless.cli import run
from tapeless.core.refusal import Refusal
from tapeless.datasets import labels
from tapeless.datasets.chance import Chance
from tapeless.datasets.crops import staged_crop
from tapeless.models import detections
from tapeless.models.detector import SHIPPED_WEIGHTS, open_detector, with_ultralytics

torch = pytest.importorskip("torch")

from safetensors.torch import load_file, save_file  # noqa: E402

from tapeless.models import network  # noqa: E402
from tapeless.models.training import runs, scene_run, workers  # noqa: E402
from tapeless.models.training.augmentation import augmented, mirrored  # noqa: E402
from tapeless.models.training.examples import batches, cut_from, label_rows, stacked  # noqa: E402
from tapeless.models.training.learner import Learner  # noqa: E402
from tapeless.models.training.muon import orthogonalised  # noqa: E402
from tapeless.models.training.plan import Plan  # noqa: E402

SHIPPED = SHIPPED_WEIGHTS.with_suffix(".safetensors")
pytestmark = pytest.mark.slow


def as_stack(examples):
    return stacked(torch.tensor(np.stack([each.pixels for each in examples])), [label_rows(each) for each in examples])


def as_batch(examples):
    return augmented(as_stack(examples), torch.Generator().manual_seed(0))


@pytest.fixture(scope="module")
def example():
    return staged_crop(5, 160, realistic=False).traced()


@pytest.fixture(scope="module")
def fine_tuned(tmp_path_factory):
    """A run on labelled photos that was interrupted after two steps, then resumed from the command line."""
    folder = tmp_path_factory.mktemp("training")
    assert run(["dataset", str(folder / "photos"), "--count", "3", "--side", "128"]) == 0
    plan = Plan(steps=3, batch=2, side=96, start=SHIPPED, photos=folder / "photos")

    def interrupt(progress):
        if progress.step == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runs.train(folder / "run", plan, "cpu", interrupt)
    assert Learner.load(folder / "run" / runs.CHECKPOINT, "cpu").steps_done == 2
    assert run(["train", str(folder / "run"), "--resume", "--steps", "4", "--device", "cpu"]) == 0
    return folder / "run"


def test_the_labels_the_network_and_the_detector_name_the_same_things():
    assert labels.CLASSES == detections.KINDS
    assert labels.KEYPOINTS == detections.KEYPOINTS


def test_a_resumed_run_finishes_with_changed_weights(fine_tuned):
    learner = Learner.load(fine_tuned / runs.CHECKPOINT, "cpu")
    assert learner.steps_done == 4
    assert {int(state["step"]) for state in learner.optimiser.state.values()} == {4}
    trained, shipped = load_file(fine_tuned / "bases.safetensors"), load_file(SHIPPED)
    assert trained.keys() == shipped.keys()
    assert not torch.equal(trained["model.0.conv.weight"], shipped["model.0.conv.weight"])


@pytest.mark.parametrize("which", ["fine-tuned", "shipped"])
def test_the_two_back_ends_agree(which, fine_tuned, example):
    weights = SHIPPED if which == "shipped" else fine_tuned / "bases.safetensors"
    pictures = [example.pixels, example.pixels[:128]]
    detector = open_detector("cpu", weights)
    in_onnx, in_torch = (d.find(pictures) for d in (detector, replace(detector, run=with_ultralytics(weights, "cpu"))))
    for one, other in zip(in_onnx, in_torch, strict=True):
        assert len(one) == len(other) > 0
        nearest = np.linalg.norm(one.centres[:, None] - other.centres, axis=2).argmin(1)
        assert one.rims == pytest.approx(other.rims[nearest], abs=0.01)
        assert one.kind_scores == pytest.approx(other.kind_scores[nearest], abs=0.001)


def test_one_command_makes_every_file_that_a_scan_needs(fine_tuned, tmp_path):
    folder = shutil.copytree(fine_tuned, tmp_path / "run")
    briefly = ["--inspector-steps", "2", "--block-steps", "2", "--tables", "4", "--views", "4"]
    assert run(["train", str(folder), "--resume", "--all", *briefly]) == 0
    detector = open_detector("cpu", folder / "bases.onnx")
    assert (detector.inspector, detector.scene_head) == (folder / "inspector.onnx", folder / "scene.onnx")
    assert detector.block_reader == folder / "blocks.onnx"
    assert detector.verifier == folder / "verifier.onnx"
    assert detector.parameters != open_detector("cpu").parameters
    assert detector.parameters.is_model.weights["score"] > 0


@pytest.mark.parametrize(("muon", "rate"), [(False, 0.002), (True, 0.01)])  # AdamW's first steps are five times as long
def test_a_network_learns_from_nothing_and_a_checkpoint_loses_nothing(tmp_path, example, muon, rate):
    batch = as_batch([cut_from(Chance(seed), example, 64) for seed in (0, 1)])
    learner = Learner.begin(Plan(steps=10, batch=2, rate=rate, muon=muon), "cpu")
    losses = [learner.step(batch) for _ in range(8)]
    assert losses[-1] < 0.8 * losses[0]
    learner.save(tmp_path / "checkpoint")
    resumed = Learner.load(tmp_path / "checkpoint", "cpu")
    assert [resumed.step(batch) for _ in range(2)] == pytest.approx([learner.step(batch) for _ in range(2)], rel=1e-3)
    torch.testing.assert_close(resumed.average.state_dict(), learner.average.state_dict(), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("shape", [(16, 144), (64, 32)])
def test_muon_steps_about_as_far_in_every_direction(shape):
    gradients = torch.randn(3, *shape, generator=torch.Generator().manual_seed(0)) * torch.linspace(1, 9, shape[1])
    lengths = torch.linalg.svdvals(orthogonalised(gradients))
    assert 0.6 < lengths.min() < lengths.max() < 1.25


def test_a_batch_with_no_bases_can_be_learnt_from(example):
    batch = as_batch([labels.Example(example.pixels[:64, :64], [])] * 2)
    assert Learner.begin(Plan(steps=1, batch=2), "cpu").step(batch) > 0


@pytest.mark.parametrize("seed", range(6))
def test_labels_follow_their_pixels_through_a_cut(seed):
    pixels = np.zeros((150, 400, 3), np.uint8)
    pixels[30:70, 100:180] = 255
    outline = np.array([[99.5, 29.5], [179.5, 29.5], [179.5, 69.5], [99.5, 69.5]])
    cut = cut_from(Chance(seed), labels.Example(pixels, [labels.label_from_outline(1, outline)]), 320)
    rows, columns = np.nonzero(cut.pixels[..., 0] > 135)
    assert cut.labels[0].centre_px == pytest.approx((columns.mean(), rows.mean()), abs=0.6)


@given(st.floats(0, np.pi), st.floats(5, 20), st.floats(25, 55))
def test_a_mirrored_picture_has_the_labels_of_its_mirrored_outlines(turn, length, x):
    corners = (np.array([-length - 4j, length - 4j, length + 4j, -length + 4j]) * np.exp(1j * turn)).view(float)
    outline, pixels = (
        corners.reshape(4, 2) + np.array([x, 30]),
        np.arange(80 * 80 * 3, dtype=np.uint8).reshape(80, 80, 3),
    )
    plain = labels.Example(pixels, [labels.label_from_outline(1, outline)])
    flipped = labels.Example(pixels[:, ::-1], [labels.label_from_outline(1, outline * (-1, 1) + (79, 0))])
    got, expected = mirrored(as_stack([plain, plain]), torch.tensor([False, True])), as_stack([plain, flipped])
    for batch in (got, expected):
        batch["keypoints"] *= batch["keypoints"][..., 2:].clone()
    torch.testing.assert_close(got, expected, atol=1e-4, rtol=0)


def test_workers_lay_out_the_same_batches_as_one_process(monkeypatch):
    plan = Plan(steps=9, batch=4, side=64)
    alone = list(itertools.islice(batches(plan, 0, "cpu"), 9))
    assert not torch.equal(alone[0]["img"].sum(0), alone[-1]["img"].sum(0))
    monkeypatch.setattr(workers, "worker_count", lambda: 2)
    torch.testing.assert_close(list(itertools.islice(batches(plan, 0, "cpu"), 9)), alone)


def test_workers_share_out_the_same_lessons_as_one_process_renders(monkeypatch):
    alone = list(scene_run.lessons(3))
    monkeypatch.setattr(workers, "worker_count", lambda: 2)
    torch.testing.assert_close(list(scene_run.lessons(3)), alone)


def test_a_workers_refusal_keeps_its_one_line(monkeypatch, tmp_path):
    assert run(["dataset", str(tmp_path / "photos"), "--count", "1", "--side", "64"]) == 0
    for label in tmp_path.rglob("labels/*/*.txt"):
        label.write_text("0 0.5 0.5 0.2 0.2")
    monkeypatch.setattr(workers, "worker_count", lambda: 1)
    coming = batches(Plan(steps=1, batch=2, side=64, photos=tmp_path / "photos"), 0, "cpu")
    for picture in tmp_path.rglob("images/*/*"):
        picture.write_text("no picture")
    with pytest.raises(Refusal) as refusal:
        next(coming)
    assert len(str(refusal.value).splitlines()) == 1


def test_the_scene_head_learns_from_the_gpus_backbone(monkeypatch):
    monkeypatch.setattr(scene_run, "GPU_BATCH", 1)
    losses = list(scene_run.SceneRun(list(scene_run.lessons(1)), "cpu:0").losses())  # any name but cpu is a GPU's
    assert losses[-1] < 0.5 * losses[0]


def test_a_wider_network_is_recognised_from_its_file(tmp_path):
    save_file(network.untrained_network("s").state_dict(), tmp_path / "s.safetensors")
    assert network.build_network(tmp_path / "s.safetensors").yaml["scale"] == "s"


@pytest.mark.parametrize("tensors", [{"weight": torch.ones(3)}, {"model.0.conv.weight": torch.ones(16, 3, 3, 3)}])
def test_foreign_weights_are_refused(tmp_path, tensors):
    save_file(tensors, tmp_path / "other.safetensors")
    with pytest.raises(Refusal, match="some other network"):
        network.build_network(tmp_path / "other.safetensors")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "--resume"], "no checkpoint"),
        (["damaged", "--resume"], "damaged"),
        (["damaged"], "already holds a run"),
        (["."], "not empty"),
        (["new", "--resume", "--batch", "4"], "keeps its settings"),
        (["new", "--side", "100"], "multiple of 32"),
        (["new", "--rate", "nan"], "rate"),
        (["new", "--device", "abacus"], "abacus"),
        (["new", "--photos", "damaged"], "no labelled photo"),
        (["new", "--weights", f"damaged/{runs.CHECKPOINT}"], "not a safetensors file"),
    ],
)
def test_train_refuses_before_it_writes_anything(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / runs.CHECKPOINT).write_text("not tensors")
    assert run(["train", *arguments]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [path.name for path in tmp_path.rglob("*")] == ["damaged", runs.CHECKPOINT]


def test_importing_the_network_is_silent_offline_and_changes_no_other_library():
    script = """
import json, os, cv2, torch
from PIL import Image
state = lambda: [cv2.getNumThreads(), torch.get_num_threads(), id(Image.open), os.environ.get("OMP_NUM_THREADS")]
before = state()
import tapeless.models.network, ultralytics.utils
print(json.dumps([state() == before, ultralytics.utils.ONLINE]))
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert json.loads(printed) == [True, False]
