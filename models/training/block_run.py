"""Trains the block reader from nothing, on the CPU, on rendered blocks."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...calibration.orthophoto import Pyramid
from ...core.arrays import Floats, Pixels
from ...core.files import write_bytes
from ...core.lengths import MM_PER_IN
from ...datasets.crops import MIDDLE
from ...datasets.photography import Shot
from ..block_reader import CELL_PX, CENTRE, HINTS, INSIDE, MAPS, PX_PER_IN, SEAMS, SIDES, Window, centre_sigmas
from ..proposals import Proposals
from .block_network import LOSS_GAINS, BlockNetwork, losses
from .export import traced_to_onnx
from .inspector_lessons import true_bases
from .small_networks import descend, recoloured

BATCH, SIDE_PX = 16, 160
SQUARE_DEG, ASKEW_DEG = 12, 22
"""A base that is turned less than the first from the window is to be read, and one turned past the second is not."""


def train_block_reader(path: Path, shots: Sequence[Shot], steps: int) -> Iterator[Tensor]:
    """Gives each step's losses, and writes the network when the last has been taken."""
    torch.manual_seed(0)
    network, luck, truths = BlockNetwork(), np.random.default_rng(1), [_rectangles(shot) for shot in shots]

    def step_losses() -> Tensor:
        lessons = [_lesson(shots[index], truths[index], luck) for index in luck.integers(len(shots), size=BATCH)]
        pictures, hints, *answers = (torch.from_numpy(np.stack(each)).float() for each in zip(*lessons, strict=True))
        return losses(network(recoloured(pictures), hints), *answers)

    yield from descend(network, step_losses, LOSS_GAINS, steps)
    write_bytes(path, _as_onnx(network))


def _rectangles(shot: Shot) -> Proposals:
    bases = true_bases(shot)
    return bases[bases.is_rect & np.array(["baseless" not in model.traits for model in shot.table.models], bool)]


def _lesson(
    shot: Shot, bases: Proposals, luck: np.random.Generator
) -> tuple[Pixels, NDArray[np.float32], Floats, Floats]:
    """A window near the shot's middle, about square to the nearest base, and a little off in scale."""
    middle_in = MIDDLE[:2] / MM_PER_IN + luck.uniform(-0.9, 0.9, 2)
    apart_in = np.linalg.norm(bases.centres_in - middle_in, axis=1)
    angle = bases.angles[apart_in.argmin()] if (apart_in < 3).any() else luck.uniform(0, math.pi)
    growth = math.exp(luck.normal(0, 0.02))
    camera = shot.camera.scaled(growth)
    window = Window.around(middle_in[None] * growth, angle + 0.04 * luck.standard_t(3), 0, camera)
    window = window._replace(size_px=(SIDE_PX, SIDE_PX))
    picture, hints = window.inputs(Pyramid(shot.pixels), camera)
    grown = Proposals(bases.centres_in * growth, bases.halves_in * growth, bases.angles, bases.is_rect)
    maps, counts = _maps(window, grown[apart_in < 6])
    if luck.random() < 0.5:
        picture, maps, counts = picture[:, ::-1], maps[..., ::-1], counts[:, ::-1]
        hints[0] *= -1
    return picture, hints, maps, counts


def _maps(window: Window, bases: Proposals) -> tuple[Floats, Floats]:
    """What the network should give, and 0 for each cell that teaches nothing."""
    side = SIDE_PX // CELL_PX
    maps, counts = np.zeros((MAPS, side, side)), np.ones((side, side))
    quarters, turns = np.divmod(bases.angles - window.heading + math.pi / 4, math.pi / 2)
    turns, halves_in = turns - math.pi / 4, np.where(quarters[:, None] % 2, bases.halves_in[:, ::-1], bases.halves_in)
    wanted = abs(turns) < math.radians(ASKEW_DEG)
    if not len(bases := Proposals(bases.centres_in, halves_in, window.heading + turns, bases.is_rect)[wanted]):
        return maps, counts
    places_in = window.places_in(np.indices((side, side), float)[::-1].reshape(2, -1).T)
    local_in = abs((places_in - bases.centres_in[:, None]) @ bases.axes.mT)
    beyond_in = local_in - bases.halves_in[:, None]
    nearest, each = np.maximum(beyond_in[..., 0], beyond_in[..., 1]).argmin(axis=0), np.arange(side * side)
    local, beyond = (
        places[nearest, each].T.reshape(2, side, side) * PX_PER_IN / CELL_PX for places in (local_in, beyond_in)
    )
    sides_in = 2 * bases.halves_in[nearest].T.reshape(2, side, side)
    maps[CENTRE] = np.exp(-((local / centre_sigmas(sides_in)) ** 2).sum(axis=0) / 2)
    maps[INSIDE] = (1 - beyond.max(axis=0)).clip(0, 1)
    maps[SEAMS] = (1 - abs(beyond)).clip(0) * (1 - beyond[::-1]).clip(0, 1)
    maps[SIDES] = np.log(sides_in)
    return maps, counts - maps[INSIDE] * (abs(turns[wanted]) > math.radians(SQUARE_DEG))[nearest].reshape(side, side)


def _as_onnx(network: BlockNetwork) -> bytes:
    inputs = {"pictures": torch.zeros(1, SIDE_PX, SIDE_PX, 3), "hints": torch.zeros(1, HINTS)}
    free_axes = {"pictures": {1: "height", 2: "width"}, "maps": {2: "rows", 3: "columns"}}
    return traced_to_onnx(network.eval(), inputs, ["maps"], free_axes)
