"""The pictures of each training step: rendered as training goes, and cut from a player's own photos."""

import itertools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...core.refusal import Refusal
from ...datasets.chance import Chance
from ...datasets.crops import centred_within, rendered_crop
from ...datasets.label_files import LabelledPhoto, labelled_photos
from ...datasets.labels import KEYPOINTS, Example
from ..detector import PADDING_GREY
from .plan import Plan
from .workers import in_workers

USES_OF_A_RENDER = 8
"""Rendering costs more than learning, so a picture is used again, with fresh camera effects."""
POOL_BYTES_A_BATCH_PLACE = 60_000_000
MOST_POOL_BYTES = 10_000_000_000
PHOTO_BASE_PX = (24, 56)
NEAR_A_BASE_ODDS = 0.8


def batches(plan: Plan, first_step: int) -> Iterator[dict[str, Tensor]]:
    """Endless, and each as `stacked` gives it. Bad labels are refused at once, not when training reaches them."""
    photos = _checked_photos(plan.photos) if plan.photos else []
    return in_workers(partial(_batches, plan, first_step, photos))


def _batches(
    plan: Plan, first_step: int, photos: list[LabelledPhoto], worker: int, workers: int
) -> Iterator[dict[str, Tensor]]:
    from_photos = plan.batch // 2 if photos else 0
    rendered = plan.batch - from_photos
    pool_bytes = min(POOL_BYTES_A_BATCH_PLACE * rendered, MOST_POOL_BYTES) // workers
    pool: deque[Example] = deque(maxlen=max(rendered, pool_bytes // (3 * plan.side**2)))
    numbers = itertools.count(worker, workers)
    renders = (rendered_crop(f"training {plan.seed} {first_step} {number}", plan.side) for number in numbers)
    for step in itertools.count(first_step + worker, workers):
        chance = Chance(f"batch {plan.seed} {step}")
        pool.extend(itertools.islice(renders, math.ceil(rendered / USES_OF_A_RENDER) if pool else rendered))
        cuts = [cut_from(chance, _loaded(chance.choice(photos)), plan.side) for _ in range(from_photos)]
        yield stacked([each.mirrored() if chance.odds(0.5) else each for each in chance.sample(pool, rendered) + cuts])


def stacked(examples: Sequence[Example]) -> dict[str, Tensor]:
    """The labels as ultralytics' loss reads them, in shares of the side. `img` is bytes, (count, side, side, 3)."""
    labels, side_px = [label for example in examples for label in example.labels], len(examples[0].pixels)
    boxes = (np.reshape([label.box_px for label in labels], (-1, 2, 2)) + 0.5) / side_px
    points = (np.reshape([label.keypoints_px for label in labels], (-1, KEYPOINTS, 2)) + 0.5) / side_px
    targets = {
        "batch_idx": np.repeat(np.arange(len(examples)), [len(example.labels) for example in examples]),
        "cls": np.array([label.kind for label in labels]),
        "bboxes": np.hstack([boxes.mean(1), boxes[:, 1] - boxes[:, 0]]),
        "keypoints": np.concatenate([np.nan_to_num(points), np.isfinite(points[..., :1])], axis=2),
    }
    pictures = torch.from_numpy(np.stack([example.pixels for example in examples]))
    return {"img": pictures} | {key: torch.from_numpy(value).float() for key, value in targets.items()}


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
