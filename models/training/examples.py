"""The pictures of each training step: rendered as training goes, and cut from a player's own photos."""

import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...core.arrays import Floats
from ...core.refusal import Refusal
from ...datasets.chance import Chance
from ...datasets.crops import StagedCrop, centred_within, staged_crop
from ...datasets.label_files import LabelledPhoto, labelled_photos
from ...datasets.labels import KEYPOINTS, Example
from ...datasets.tracer import gpu_kernel
from ..detector import PADDING_GREY
from .plan import Plan
from .workers import in_workers

USES_OF_A_RENDER = 16
"""Rendering costs more than learning, so a picture is used again, with fresh camera effects."""
PLAIN_EVERY, GPU_TRACING_THREADS = 9, 4
POOL_BYTES_A_BATCH_PLACE = 60_000_000
MOST_POOL_BYTES, MOST_GPU_SHARE = 10_000_000_000, 0.2
PHOTO_BASE_PX = (24, 56)
NEAR_A_BASE_ODDS = 0.8


def batches(plan: Plan, first_step: int, device: str) -> Iterator[dict[str, Tensor]]:
    """Endless, and each as `stacked` gives it. Bad labels are refused at once, not when training reaches them."""
    return _batches(plan, first_step, _checked_photos(plan.photos) if plan.photos else [], device)


def _batches(plan: Plan, first_step: int, photos: list[LabelledPhoto], device: str) -> Iterator[dict[str, Tensor]]:
    rendered = plan.batch - (plan.batch // 2 if photos else 0)
    pool = _Pool(rendered, plan.side, device)
    supplies = in_workers(partial(_supplies, plan, first_step, rendered, photos))
    with ThreadPoolExecutor(GPU_TRACING_THREADS if gpu_kernel() else 1) as threads:
        begun = ((threads.map(StagedCrop.traced, crops), cuts) for crops, cuts in supplies)
        for step, ((renders, cuts), _) in enumerate(itertools.pairwise(begun), first_step):  # one step is traced ahead
            for render in renders:
                pool.add(render)
            pictures, rows = pool.sample(Chance(f"batch {plan.seed} {step}"), rendered)
            if cuts:
                pictures = torch.cat([pictures, torch.tensor(np.stack([cut.pixels for cut in cuts])).to(device)])
            yield stacked(pictures, rows + [label_rows(cut) for cut in cuts])


def _supplies(
    plan: Plan, first_step: int, rendered: int, photos: list[LabelledPhoto], worker: int, workers: int
) -> Iterator[tuple[list[StagedCrop], list[Example]]]:
    """What is new in each of a worker's steps."""
    for step in itertools.count(first_step + worker, workers):
        chance = Chance(f"photos {plan.seed} {step}")
        due = (step + 1) * rendered // USES_OF_A_RENDER - step * rendered // USES_OF_A_RENDER
        crops = [
            staged_crop(f"training {plan.seed} {step} {number}", plan.side, (step + number + 1) % PLAIN_EVERY > 0)
            for number in range(rendered if step == first_step else due)
        ]
        yield crops, [cut_from(chance, _loaded(chance.choice(photos)), plan.side) for _ in range(plan.batch - rendered)]


class _Pool:
    """The latest renders, kept where the network learns."""

    def __init__(self, batch: int, side_px: int, device: str) -> None:
        room = min(POOL_BYTES_A_BATCH_PLACE * batch, MOST_POOL_BYTES)
        if device.startswith("cuda"):
            room = min(room, int(MOST_GPU_SHARE * torch.cuda.get_device_properties(device).total_memory))
        count = max(batch, room // (3 * side_px**2))
        self._pictures = torch.empty((count, side_px, side_px, 3), dtype=torch.uint8, device=device)
        self._rows: dict[int, Floats] = {}
        self._places = itertools.cycle(range(count))

    def add(self, example: Example) -> None:
        place = next(self._places)
        self._pictures[place], self._rows[place] = torch.from_numpy(example.pixels), label_rows(example)

    def sample(self, chance: Chance, count: int) -> tuple[Tensor, list[Floats]]:
        places = chance.sample(range(len(self._rows)), count)
        return self._pictures[places], [self._rows[place] for place in places]


def label_rows(example: Example) -> Floats:
    """A row for each label: its class, its box's middle and size, and each keypoint with whether it is known.

    Places are in shares of the picture's side.
    """
    labels, side_px = example.labels, len(example.pixels)
    boxes = (np.reshape([label.box_px for label in labels], (-1, 2, 2)) + 0.5) / side_px
    points = (np.reshape([label.keypoints_px for label in labels], (-1, KEYPOINTS, 2)) + 0.5) / side_px
    points = np.concatenate([np.nan_to_num(points), np.isfinite(points[..., :1])], axis=2).reshape(-1, 3 * KEYPOINTS)
    return np.column_stack([[label.kind for label in labels], boxes.mean(1), boxes[:, 1] - boxes[:, 0], points])


def stacked(pictures: Tensor, rows: Sequence[Floats]) -> dict[str, Tensor]:
    """Each picture's `label_rows`, as ultralytics' loss reads them. `pictures` are bytes, (count, side, side, 3)."""
    labels = torch.from_numpy(np.concatenate(rows, dtype=np.float32))
    return {
        "img": pictures,
        "batch_idx": torch.from_numpy(np.repeat(np.arange(len(rows)), [len(each) for each in rows])),
        "cls": labels[:, 0],
        "bboxes": labels[:, 1:5],
        "keypoints": labels[:, 5:].reshape(-1, KEYPOINTS, 3),
    }


def cut_from(chance: Chance, photo: Example, side_px: int) -> Example:
    """A random square at a random scale, usually with a base in it. Beyond the photo it is grey."""
    width_px = photo.base_width_px
    scale = chance.log_uniform(*PHOTO_BASE_PX) / width_px if width_px else chance.uniform(0.5, 1)
    height, width = photo.pixels.shape[:2]
    if photo.labels and chance.odds(NEAR_A_BASE_ODDS):
        middle = chance.choice(photo.labels).centre_px + chance.jitter(1, 1, 0)[:2] * 0.4 * side_px / scale
    else:
        middle = np.array([chance.uniform(0, width), chance.uniform(0, height)])
    span = max(1, round(side_px / scale))
    spare = np.subtract((width, height), span)
    left, top = (middle - span / 2).clip(np.minimum(spare, 0), np.maximum(spare, 0)).round().astype(int)
    square = np.full((span, span, 3), PADDING_GREY, np.uint8)
    inside = photo.pixels[max(top, 0) : top + span, max(left, 0) : left + span]
    square[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    shifted = [label.mapped(1, (-left, -top)) for label in photo.labels]
    pixels, labels = Example(square, shifted).resized(side_px / span)
    return Example(pixels, centred_within(labels, side_px))


@lru_cache(maxsize=64)
def _loaded(photo: LabelledPhoto) -> Example:
    """No larger than any cut from it needs."""
    example = photo.read()
    return example.resized(min(1, PHOTO_BASE_PX[1] / (example.base_width_px or 1)))


def _checked_photos(folder: Path) -> list[LabelledPhoto]:
    photos = labelled_photos(folder, "train")
    if not sum(photo.count_labels() for photo in photos):
        raise Refusal(f"No base is labelled in {folder}.")
    return photos
