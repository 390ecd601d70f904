"""Commands that render datasets, train the network and score it."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..core.refusal import Refusal
from ..core.words import counted
from .drawing import FILE
from .output import json_option, print_json
from .saving import save_output
from .setup import device_option, weights_option

if TYPE_CHECKING:
    from ..models.training.plan import Plan
    from ..models.training.runs import Progress

Item = TypeVar("Item")

TRAINING_PACKAGES = ("torch", "ultralytics", "safetensors", "onnx", "onnxslim")
USUAL_STEPS, FINE_TUNING_STEPS = 10_000, 500
GPU_BATCH, CPU_BATCH = 64, 8
INSPECTOR_STEPS, BLOCK_STEPS, SCENE_VIEWS, FITTING_TABLES = 24_000, 28_000, 3000, 54
VERIFIER_SCENES_A_VIEW, BLOCKS_A_STEP = 2.5, 1.6
REPORT_EVERY_S = 10

training_device_option = click.option(
    "--device",
    default="auto",
    metavar="DEVICE",
    help="cpu, cuda or mps. The default, auto, takes a GPU if there is one.",
)
tables_option = click.option(
    "--tables",
    type=click.IntRange(1, 1000),
    default=FITTING_TABLES,
    show_default=True,
    help="How many rendered tables the parameters are fitted on.",
)
views_option = click.option(
    "--views",
    type=click.IntRange(1, 20_000),
    default=SCENE_VIEWS,
    show_default=True,
    help="How many close views the scene network learns from, with half as many wide ones. "
    "Each takes 0.5 MB, or 1.7 MB on the CPU. The verifier learns from 2.5 times as many scenes.",
)


@click.command()
@click.argument("folder", type=FILE)
@click.option(
    "--make",
    type=click.Choice(["pose", "tables", "game"]),
    default="pose",
    show_default=True,
    help="An ultralytics pose dataset, whole tables with their truth, or the nine states of one game.",
)
@click.option("--count", type=click.IntRange(1, 1_000_000), help="How many pictures. By default 100, or 6 tables.")
@click.option(
    "--kind",
    "kinds",
    metavar="KIND",
    multiple=True,
    help="The camera and mat of tables or a game: overhead, phone, webcam, game, standing or wide-webcam. "
    "Add -ranked for blocks on square bases. For tables, repeat it to take several in turn.",
)
@click.option("--plain", is_flag=True, help="Leave out printed mats, odd bases, markers, roofs and bad light.")
@click.option("--whole-armies", is_flag=True, help="In a game, move an army between states, not one unit.")
@click.option("--side", type=click.IntRange(64, 2048), help="A pose picture's side in pixels. By default 448.")
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed gives other scenes.")
@json_option
def dataset(
    folder: Path,
    make: str,
    count: int | None,
    kinds: tuple[str, ...],
    plain: bool,
    whole_armies: bool,
    side: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Render labelled pictures into a new FOLDER."""
    from ..datasets import crops, games, writing

    misplaced = {
        "--count": count and make == "game",
        "--kind": kinds and make == "pose",
        "a second --kind": kinds[1:] and make == "game",
        "--whole-armies": whole_armies and make != "game",
        "--side": side and make != "pose",
    }
    for option in (option for option, given in misplaced.items() if given):
        raise click.UsageError(f"With --make {make}, {option} has no meaning.")
    if make == "pose":
        count = count or 100
        paths = writing.write_pose_dataset(folder, count, side or crops.SIDE_PX, seed, not plain)
    elif make == "tables":
        kinds = kinds or writing.USUAL_TABLES
        count = count or len(kinds)
        paths = writing.write_tables(folder, kinds, count, seed, not plain)
    else:
        count = games.STATES
        paths = writing.write_game(folder, kinds[0] if kinds else "game", seed, not plain, whole_armies)
    for _ in _with_bar(paths, count, "Rendering"):
        pass
    if as_json:
        print_json({"folder": str(folder), "pictures": count})
    else:
        click.echo(f"Wrote {counted(count, 'picture')} to {folder}.")


@click.command()
@click.argument("folder", type=FILE)
@click.option("--photos", type=FILE, metavar="FOLDER", help="Your own labelled photos, to fine-tune on.")
@click.option("--weights", "start", type=FILE, metavar="FILE", help="Start from these, not from the shipped weights.")
@click.option(
    "--from-nothing",
    "size",
    type=click.Choice(["n", "s"]),
    help="Start from random weights: the usual n, or a wider s.",
)
@click.option("--resume", is_flag=True, help="Go on from FOLDER's checkpoint.")
@click.option(
    "--steps",
    type=click.IntRange(1, 10_000_000),
    help=f"In all. By default {USUAL_STEPS:,}, or {FINE_TUNING_STEPS} with --photos.",
)
@click.option(
    "--batch", type=int, help=f"Pictures a step. By default {GPU_BATCH} with CUDA, and otherwise {CPU_BATCH}."
)
@click.option("--side", type=int, help="A picture's side in pixels, a multiple of 32. By default 448.")
@click.option("--rate", type=float, help="The peak learning rate. By default it suits the batch and the start.")
@click.option("--seed", type=int, help="Another seed gives other scenes. By default 0.")
@click.option("--all", "everything", is_flag=True, help="Then train the other networks, and fit parameters.")
@click.option(
    "--inspector-steps",
    type=click.IntRange(1, 1_000_000),
    default=INSPECTOR_STEPS,
    show_default=True,
    help="With --all.",
)
@click.option(
    "--block-steps",
    type=click.IntRange(1, 100_000),
    default=BLOCK_STEPS,
    show_default=True,
    help="With --all: for the block reader. Each holds 0.2 MB of renders.",
)
@views_option
@tables_option
@training_device_option
@json_option
def train(
    folder: Path,
    resume: bool,
    steps: int | None,
    everything: bool,
    inspector_steps: int,
    block_steps: int,
    views: int,
    tables: int,
    device: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Train the detector into a new FOLDER, and export weights for --weights."""
    given = {name: value for name, value in options.items() if value is not None}
    if resume and given:
        raise click.UsageError("A resumed run keeps its settings: only --steps and --device can change.")
    if "start" in given and "size" in given:
        raise click.UsageError("Give --weights or --from-nothing, not both.")
    _check_training_packages()
    from ..models.training import runs

    device = runs.training_device(device)
    if resume:
        weights = runs.resume(folder, steps, device, _Reporter(device))
    else:
        weights = runs.train(folder, _plan(given, steps, device), device, _Reporter(device))
    if everything:
        _train_inspector(weights, inspector_steps, device)
        _train_block_reader(weights, block_steps)
        _train_scene(weights, views, device)
        _train_verifier(weights, views, device)
        _fit(weights, tables, 0, device)
    if as_json:
        print_json({"weights": str(weights)})
    else:
        refit = "" if everything else f" `tapeless fit {weights}` suits a scan's scores and errors to it."
        click.echo(f"Done. Use it with --weights {weights}, and compare it with `tapeless evaluate`.{refit}")


def _check_training_packages() -> None:
    if not all(map(find_spec, TRAINING_PACKAGES)):
        raise Refusal('Training needs the train extra: pip install ".[train]".')


def _train_inspector(weights: Path, steps: int, device: str) -> None:
    from ..models.detector import INSPECTOR, open_detector
    from ..models.training.inspector_run import train_inspector

    losses = train_inspector(weights.with_name(INSPECTOR), open_detector(device, weights), steps)
    for _ in _with_bar(losses, steps, "Training the inspector"):
        pass
    open_detector.cache_clear()


def _train_block_reader(weights: Path, steps: int) -> None:
    from ..datasets.regiments import regiment_shot
    from ..models.detector import BLOCK_READER
    from ..models.training.block_run import train_block_reader

    count = math.ceil(BLOCKS_A_STEP * steps)
    shots = [regiment_shot(f"regiment {number}") for number in _with_bar(range(count), count, "Rendering blocks")]
    losses = train_block_reader(weights.with_name(BLOCK_READER), shots, steps)
    for _ in _with_bar(losses, steps, "Training the block reader"):
        pass


@click.command()
@click.argument("weights", type=FILE)
@views_option
@training_device_option
@json_option
def train_scene(weights: Path, views: int, device: str, as_json: bool) -> None:
    """Train the scene network's head and the verifier, and keep them beside WEIGHTS."""
    from ..models.detector import open_detector

    _check_training_packages()
    from ..models.training.runs import training_device

    open_detector("cpu", weights)
    path = _train_scene(weights, views, device := training_device(device))
    _train_verifier(weights, views, device)
    if as_json:
        print_json({"scene": str(path)})
    else:
        click.echo(f"Wrote {path}, and the verifier beside it. `tapeless fit {weights}` suits a scan's scores to them.")


def _train_scene(weights: Path, views: int, device: str) -> Path:
    from ..core.files import write_bytes
    from ..models.detector import SCENE_HEAD
    from ..models.training.scene_run import SceneRun, lessons

    count = views + views // 2
    run = SceneRun(list(_with_bar(lessons(count), count, "Rendering")), device)
    for _ in _with_bar(run.losses(), run.steps, "Training the scene network"):
        pass
    save_output(path := weights.with_name(SCENE_HEAD), lambda path: write_bytes(path, run.exported()))
    return path


def _train_verifier(weights: Path, views: int, device: str) -> None:
    from ..core.files import write_bytes
    from ..models.detector import VERIFIER, open_detector
    from ..models.training.verifier_run import candidates, trained_verifier

    scenes = round(VERIFIER_SCENES_A_VIEW * views)
    found = _with_bar(candidates(open_detector(device, weights), scenes), scenes, "Rendering for the verifier")
    graph = trained_verifier([candidate for each in found for candidate in each])
    save_output(weights.with_name(VERIFIER), lambda path: write_bytes(path, graph))
    open_detector.cache_clear()


@click.command()
@click.argument("weights", type=FILE)
@tables_option
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed gives other tables.")
@device_option
@json_option
def fit(weights: Path, tables: int, seed: int, device: str, as_json: bool) -> None:
    """Fit a scan's scores and errors to WEIGHTS, and keep them beside it."""
    path = _fit(weights, tables, seed, device)
    if as_json:
        print_json({"parameters": str(path)})
    else:
        click.echo(f"Wrote {path}. A scan with --weights {weights} uses it.")


def _fit(weights: Path, count: int, seed: int, device: str) -> Path:
    from ..core.files import write_bytes
    from ..models.detector import open_detector
    from ..tuning.parameters import fit_parameters
    from ..tuning.tables import RenderedTable

    detector, path = open_detector(device, weights), weights.with_suffix(".json")
    tables = [RenderedTable.of(seed, number) for number in _with_bar(range(count), count, "Rendering")]
    at_clubs = count // 2 + 1
    clubs = [RenderedTable.at_a_club(seed, number) for number in _with_bar(range(at_clubs), at_clubs, "Furnishing")]
    text = f"{fit_parameters(detector, tables, clubs).model_dump_json(indent=1)}\n"
    save_output(path, lambda path: write_bytes(path, text.encode()))
    open_detector.cache_clear()
    return path


def _plan(given: dict[str, Any], steps: int | None, device: str) -> "Plan":
    from ..core.records import checked
    from ..models.detector import SHIPPED_WEIGHTS
    from ..models.training.plan import Plan

    start = given.get("start", SHIPPED_WEIGHTS.with_suffix(".onnx"))
    paths = {
        "start": None if "size" in given else start.with_suffix(".safetensors") if start.suffix == ".onnx" else start,
        "photos": given["photos"].absolute() if "photos" in given else None,
    }
    usual = {
        "steps": steps or (FINE_TUNING_STEPS if "photos" in given else USUAL_STEPS),
        "batch": GPU_BATCH if device.startswith("cuda") else CPU_BATCH,
    }
    plan = checked(Plan, usual | given | paths, "Cannot train")
    return plan.but(muon=not (plan.photos or plan.keeps_statistics))


class _Reporter:
    """Prints a line now and then, with the mean loss since the last."""

    def __init__(self, device: str) -> None:
        self.greeting = f"Training on the {device}. Ctrl-C stops, and --resume goes on.\n"
        self.losses: list[float] = []
        self.due = time.monotonic()

    def __call__(self, progress: "Progress") -> None:
        self.losses.append(progress.loss)
        if time.monotonic() >= self.due or progress.step == progress.steps:
            left = timedelta(seconds=round(progress.seconds_left))
            line = f"step {progress.step}/{progress.steps}  loss {fmean(self.losses):.2f}  {left} left"
            click.echo(self.greeting + line, err=True)
            self.greeting, self.losses, self.due = "", [], time.monotonic() + REPORT_EVERY_S


@click.command()
@click.argument("folder", type=FILE)
@weights_option
@click.option(
    "--threshold", type=click.FloatRange(0.01, 1), default=0.3, show_default=True, help="The lowest score that counts."
)
@device_option
@json_option
def evaluate(folder: Path, weights: Path | None, threshold: float, device: str, as_json: bool) -> None:
    """Score the detector on the labelled pictures in FOLDER."""
    from ..datasets.label_files import held_out, labelled_photos
    from ..models.detector import open_detector
    from ..models.training import evaluation

    if math.isnan(threshold):
        raise click.UsageError("--threshold must be a number.")
    photos = labelled_photos(folder, "val")
    examples = (photo.read() for photo in _with_bar(photos, len(photos), "Scoring"))
    score = asdict(evaluation.evaluate(open_detector(device, weights), examples, threshold))
    if not (is_held_out := bool(held_out(folder))):
        click.echo(
            f"{folder} has no val part, so these are the photos that `tapeless train --photos` learns from. For "
            "weights trained on them the score is too good: move some to images/val and labels/val, and train again.",
            err=True,
        )
    if as_json:
        print_json(score | {"held_out": is_held_out})
        return
    for name, value in score.items():
        unit = " base widths" if name.endswith("error") else ""
        click.echo(f"{name.replace('_', ' '):14} {'-' if value is None else f'{value}{unit}'}")


def _with_bar(items: Iterable[Item], count: int, label: str) -> Iterator[Item]:
    with click.progressbar(items, count, label, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar
