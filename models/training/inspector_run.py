"""Trains the inspector from nothing, on the CPU, on rendered crowds and on what a detector finds in them."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor

from ...core.files import write_bytes
from ...datasets.crowds import crowded_shot
from ..detections import FAINTEST, RAYS
from ..detector import Detector
from ..unrolling import HINTS, REACHES, ROWS
from .export import traced_to_onnx
from .inspector_lessons import Sample
from .inspector_network import InspectorNetwork, losses
from .small_networks import descend, recoloured

PHOTOS_A_STEP, BATCH, PHOTOS_AT_ONCE = 0.145, 96, 250
LOSS_GAINS = torch.tensor([2, 0.5, 1, 1])


def train_inspector(path: Path, detector: Detector, steps: int) -> Iterator[Tensor]:
    """Gives each step's losses, and writes the network when the last has been taken."""
    shots = (crowded_shot(f"inspector 0 {number}") for number in range(math.ceil(PHOTOS_A_STEP * steps)))
    samples = [Sample.of(shot, detector.find([shot.pixels], FAINTEST)[0]) for shot in shots if shot.table.models]
    torch.manual_seed(0)
    network = InspectorNetwork()
    batches = _batches(samples)

    def next_losses() -> Tensor:
        pictures, hints, *answers = next(batches)
        return losses(network(recoloured(pictures), hints), *answers)

    yield from descend(network, next_losses, LOSS_GAINS, steps)
    write_bytes(path.with_suffix(".safetensors"), save(network.state_dict()))
    write_bytes(path, as_onnx(network))


def _batches(samples: Sequence[Sample]) -> Iterator[list[Tensor]]:
    luck = np.random.default_rng(1)
    while True:
        lessons = [samples[index].lessons(luck) for index in luck.integers(len(samples), size=PHOTOS_AT_ONCE)]
        columns = [torch.from_numpy(np.concatenate(column)) for column in zip(*lessons, strict=True)]
        for rows in torch.split(torch.randperm(len(columns[0])), BATCH)[:-1]:
            yield [column[rows] if column.dtype == torch.bool else column[rows].float() for column in columns]


def as_onnx(network: InspectorNetwork) -> bytes:
    inputs = {"pictures": torch.zeros(2, ROWS, len(REACHES), 3), "hints": torch.zeros(2, HINTS, RAYS)}
    outputs = ["odds", "offsets", "weights"]
    return traced_to_onnx(network.eval(), inputs, outputs, {name: {0: "guesses"} for name in (*inputs, *outputs)})
