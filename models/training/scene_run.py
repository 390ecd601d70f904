"""Trains the scene network's head, on the frozen backbone's features of rendered club tables."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...core.categories import CATEGORIES
from ...datasets.segmentation import segmented_view
from ..backbone import LAYERS, PATCH_PX, WIDTH, features, open_backbone
from ..backbone_gpu import torch_backbone
from .augmentation import through_cameras
from .export import traced_to_onnx
from .scene_head import CELLS, SceneHead, scene_loss
from .workers import in_workers

SIDE_PX, EPOCHS, RATE, WEIGHT_DECAY = 392, 12, 0.005, 0.2
CPU_BATCH, GPU_BATCH = 8, 64
CELL_PX, CHANNELS = PATCH_PX // CELLS, WIDTH * len(LAYERS)


class Lesson(NamedTuple):
    picture: Tensor
    """(3, side, side): RGB bytes, free of blur and noise."""
    counts: Tensor
    """(categories and footprints, rows, columns): how many pixels of each cell show each."""


def lessons(count: int) -> Iterator[Lesson]:
    """Every third is a wide view."""
    # Copied, since each tensor from a worker holds a file open.
    return (Lesson(picture.clone(), counts.clone()) for picture, counts in in_workers(partial(_rendered, count)))


def _rendered(count: int, worker: int, workers: int) -> Iterator[Lesson]:
    for number in range(worker, count, workers):
        view = segmented_view(number, SIDE_PX, is_wide=number % 3 == 2)
        masks = np.dstack([np.eye(len(CATEGORIES), dtype=np.uint8)[view.categories], view.footprints])
        rows = masks.reshape(SIDE_PX // CELL_PX, CELL_PX, -1).sum(1, np.uint8)
        counts = rows.reshape(len(rows), len(rows), CELL_PX, -1).sum(2, np.uint8)
        yield Lesson(*(torch.from_numpy(each).permute(2, 0, 1).contiguous() for each in (view.pixels, counts)))


class SceneRun:
    """A GPU sees each lesson through a fresh camera every time. The CPU sees it once, and keeps the features."""

    def __init__(self, lessons: Sequence[Lesson], device: str) -> None:
        torch.manual_seed(0)
        self._lessons, self._device, self._head = lessons, device, SceneHead(CHANNELS).to(device)
        self._luck = torch.Generator(device).manual_seed(0)
        self._batch = CPU_BATCH if device == "cpu" else GPU_BATCH
        self.steps = max(20, EPOCHS * len(lessons) // self._batch)

    def losses(self) -> Iterator[float]:
        """Takes each step."""
        head, totals = self._head, torch.stack([each.counts[: len(CATEGORIES)].sum((1, 2)) for each in self._lessons])
        weights = (totals.sum(0) / totals.sum() + 0.01).to(self._device) ** -0.5  # rare categories count for more
        optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=WEIGHT_DECAY)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, self.steps, pct_start=0.1)
        for seen, counts in self._on_cpu() if self._device == "cpu" else self._on_gpu():
            odds, direct = head(seen.float())
            loss = scene_loss(odds, direct, counts / CELL_PX**2, weights / weights.mean())
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            yield loss.item()

    def exported(self) -> bytes:
        """The head, in ONNX."""
        inputs, axes = {"features": torch.zeros(1, 8, 8, CHANNELS)}, {"features": {1: "rows", 2: "columns"}}
        return traced_to_onnx(_WithChances(self._head).cpu().eval(), inputs, ["categories", "footprints"], axes)

    def _draws(self) -> list[list[int]]:
        return torch.randint(len(self._lessons), (self.steps, self._batch)).tolist()

    def _filmed(self, pictures: Tensor) -> Tensor:
        return (through_cameras(pictures / 255, self._luck) * 255).round()

    def _on_cpu(self) -> Iterator[tuple[Tensor, Tensor]]:
        @cache
        def seen(number: int) -> Tensor:
            picture = self._filmed(self._lessons[number].picture[None])[0].byte().permute(1, 2, 0)
            return torch.from_numpy(features(open_backbone(), picture.contiguous().numpy())).half()

        for numbers in self._draws():
            yield torch.stack([*map(seen, numbers)]), torch.stack([self._lessons[n].counts for n in numbers])

    def _on_gpu(self) -> Iterator[tuple[Tensor, Tensor]]:
        backbone = torch_backbone(self._device)
        for step, numbers in enumerate(self._draws()):
            columns = zip(*(self._lessons[number] for number in numbers), strict=True)
            pictures, counts = (torch.stack(column).to(self._device).flip([3] * (step % 2)) for column in columns)
            pictures = self._filmed(pictures)
            with torch.autocast("cuda", torch.float16, enabled=pictures.is_cuda):
                seen = backbone(pictures)
            yield seen, counts


class _WithChances(torch.nn.Module):
    def __init__(self, head: SceneHead) -> None:
        super().__init__()
        self.head = head

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        odds, direct = (each.permute(0, 2, 3, 1) for each in self.head(features))
        return ((odds[..., : len(CATEGORIES)] + direct) / 2).softmax(-1), odds[..., len(CATEGORIES) :].sigmoid()
