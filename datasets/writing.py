"""Write rendered tables, games and training sets to a folder. docs/training.md describes the files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..core.files import write_bytes
from ..core.refusal import Refusal, did_you_mean, quoted
from .chance import Chance
from .crops import staged_crop
from .games import play_game
from .label_files import DATA_YAML, label_lines
from .photography import Shot, jpeg_bytes, photograph, through_sensor
from .rigs import RIGS
from .tables import lay_out_table
from .tracer import check_renderer

TRUTH_FORMAT = 1
USUAL_TABLES = ("overhead", "overhead-ranked", "phone", "phone-ranked", "webcam", "webcam-ranked")
VALIDATION_EVERY = 10


def write_tables(folder: Path, kinds: Sequence[str], count: int, seed: int, realistic: bool) -> Iterator[Path]:
    """`KIND-N.jpg` with its truth in `KIND-N.json`, taking the kinds in turn. Yields each photo once written."""
    rigs = [_rig_and_ranks(kind) for kind in kinds]
    start_folder(folder)
    for number in range(count):
        kind, (rig, ranked) = kinds[number % len(kinds)], rigs[number % len(kinds)]
        shot = photograph(*lay_out_table(f"table {seed} {number}", rig, ranked, realistic))
        path = folder / f"{kind}-{number}.jpg"
        shot.save(path, with_focal_length=RIGS[rig].is_phone)
        write_bytes(path.with_suffix(".json"), json.dumps(truth_of(shot)).encode())
        yield path


def write_game(folder: Path, kind: str, seed: int, realistic: bool, whole_armies: bool) -> Iterator[Path]:
    """`0.jpg` to `8.jpg`, and the list of their truths in `truth.json`. Yields each photo once written."""
    rig, ranked = _rig_and_ranks(kind)
    start_folder(folder)
    truths = []
    for number, shot in enumerate(play_game(*lay_out_table(f"game {seed}", rig, ranked, realistic), whole_armies)):
        path = folder / f"{number}.jpg"
        shot.save(path, with_focal_length=RIGS[rig].is_phone)
        truths.append(truth_of(shot))
        write_bytes(folder / "truth.json", json.dumps(truths).encode())
        yield path


def write_pose_dataset(folder: Path, count: int, side_px: int, seed: int, realistic: bool) -> Iterator[Path]:
    """An ultralytics pose dataset, of which a tenth is for validation. Yields each picture once written."""
    start_folder(folder, "images/train", "images/val", "labels/train", "labels/val")
    write_bytes(folder / "data.yaml", DATA_YAML.encode())
    for number in range(count):
        pixels, labels = staged_crop(f"dataset {seed} {number}", side_px, realistic).traced()
        chance = Chance(f"sensor {seed} {number}")
        blur_px, noise_levels = 0.3 + 1.2 * chance.random() ** 2.5, 8 * chance.random() ** 2
        pixels = through_sensor(pixels, blur_px, noise_levels, chance.getrandbits(32))
        name = f"{'val' if number % VALIDATION_EVERY == 1 else 'train'}/{number:06}"
        path = folder / f"images/{name}.jpg"
        write_bytes(folder / f"labels/{name}.txt", label_lines(labels, (side_px, side_px)).encode())
        write_bytes(path, jpeg_bytes(pixels, chance.randint(60, 95)))
        yield path


def truth_of(shot: Shot) -> dict[str, Any]:
    camera = shot.camera
    return {
        "format": TRUTH_FORMAT,
        "corners_px": shot.corners_px.round(2).tolist(),
        "camera": {**vars(camera), "axes": camera.axes.tolist(), "eye_in": camera.eye_in.tolist()},
        "table": shot.table.model_dump(mode="json", exclude_none=True),
    }


def start_folder(folder: Path, *within: str) -> None:
    """Refuses a folder that holds anything, since old files would be lost or mixed with the new."""
    check_renderer()
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Refusal(f"{folder} is not empty. Name a new folder.")
        for name in ("", *within):
            (folder / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot use {folder} as a folder: {error.strerror}.") from None


def _rig_and_ranks(kind: str) -> tuple[str, bool]:
    rig = kind.removesuffix("-ranked")
    if rig not in RIGS:
        known = f"The kinds are {', '.join(RIGS)}, each with or without -ranked."
        raise Refusal(f"There is no kind of table {quoted(kind)}.{did_you_mean(rig, RIGS)} {known}")
    return rig, rig != kind
