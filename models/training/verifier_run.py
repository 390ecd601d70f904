"""Trains the verifier, on the frozen backbone's features of the round bases that a detector finds in renders."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...calibration.orthophoto import Pyramid
from ...core.arrays import Pixels
from ...core.refusal import Refusal
from ...datasets.crops import SIDE_PX, laid_out_crop
from ...datasets.labels import label_of
from ...datasets.photography import traced
from ..detector import Detector
from ..parameters import CLUTTER
from ..scene import SceneNetwork, open_scene_network
from ..verifier import PATCHES, close_picture
from .augmentation import through_cameras
from .export import traced_to_onnx
from .scene_run import CHANNELS

LEAST_SCORE, LEAST_PX, MARGIN_PX, MOST_IN_A_SCENE = 0.04, 16, 25, 12
ON_THE_BASE, OFF_THE_BASE, SIZE_RATIOS = 0.28, 0.42, (0.6, 1.5)
"""In the true base's widths. A detection between the first two, or of a size outside the last, teaches nothing."""
TRUE_SHARES = (0.8, 0.9), (0.7, 0.15)
"""By the detector's score, the share of true bases that is kept. The clear ones are many, and easy.
A model that is a unit by itself is always kept: markers stand alone too, and would otherwise outnumber such models."""
NARROWED, HIDDEN, EPOCHS, BATCH, RATE, WEIGHT_DECAY = 8, 16, 6, 128, 0.002, 0.2


class Candidate(NamedTuple):
    features: Tensor
    is_model: bool


def candidates(detector: Detector, count: int) -> Iterator[list[Candidate]]:
    """Those of each of so many scenes."""
    if isinstance(network := open_scene_network(detector.scene_head, detector.device), Refusal):
        raise network
    with ThreadPoolExecutor(3) as threads:
        yield from threads.map(partial(_candidates_in, detector, network), range(count))


def _candidates_in(detector: Detector, network: SceneNetwork, number: int) -> list[Candidate]:
    scene, camera = laid_out_crop(f"verifier {number}", lookalikes=number % 6)
    chance = scene.chance
    planes = torch.from_numpy(traced(scene, camera, samples=2)[0]).permute(2, 0, 1)[None] / 255
    filmed = through_cameras(planes, torch.Generator().manual_seed(number))[0]
    photo = Pyramid((filmed * 255).byte().permute(1, 2, 0).contiguous().numpy())
    [found] = detector.find([photo.level(0)], LEAST_SCORE)
    is_inside = (abs(found.centres - SIDE_PX / 2) < SIDE_PX / 2 - MARGIN_PX).all(axis=1)
    found = found[is_inside & (found.kinds == 0) & (found.lengths > LEAST_PX)]
    on_table, labels = found.mapped(camera.to_table), [label_of(model, camera) for model in scene.models]
    centres, widths = np.reshape([each.centre_px for each in labels], (-1, 2)), [each.width_px for each in labels]
    chosen: list[tuple[Pixels, bool]] = []
    for index in chance.sample(range(len(found)), len(found)):
        apart = np.nan_to_num(np.linalg.norm(centres - found.centres[index], axis=1) / widths, nan=np.inf)
        if is_model := bool(apart.min(initial=np.inf) < OFF_THE_BASE):
            is_sized = SIZE_RATIOS[0] < found.lengths[index] / widths[apart.argmin()] < SIZE_RATIOS[1]
            is_alone = len(scene.members(scene.models[apart.argmin()].unit)) == 1
            is_kept = is_alone or chance.odds(np.interp(found.scores[index], *TRUE_SHARES))
            if not (is_sized and apart.min() < ON_THE_BASE and is_kept):
                continue
        if np.isfinite(length_in := on_table.lengths[index]) and len(chosen) < MOST_IN_A_SCENE:
            chosen.append((close_picture(photo, camera, on_table.centres[index], length_in), is_model))
    seen = network.backbone(picture for picture, _ in chosen)
    return [Candidate(torch.tensor(each).half(), is_model) for each, (_, is_model) in zip(seen, chosen, strict=True)]


class VerifierHead(nn.Module):
    """It is kept narrow: a wider one is better on renders, and worse on photos."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(CHANNELS, NARROWED),
            nn.GELU(),
            nn.Flatten(),
            nn.Dropout(0.2),
            nn.Linear(PATCHES**2 * NARROWED, HIDDEN),
            nn.GELU(),
            nn.Linear(HIDDEN, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        """(n, rows, columns, channels) to log-odds (n,)."""
        if self.training:
            features = features * functional.dropout(torch.ones_like(features[:, :1, :1]), 0.3)
        odds: Tensor = self.layers(features)[:, 0]
        return odds


def trained_verifier(lessons: Sequence[Candidate]) -> bytes:
    """In ONNX."""
    if not lessons:
        raise Refusal("These weights find too little in renders to train the verifier. Train them longer.")
    torch.manual_seed(0)
    head, steps = VerifierHead(), max(20, EPOCHS * len(lessons) // BATCH)
    optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
    for numbers in torch.randint(len(lessons), (steps, BATCH)).tolist():
        odds = head(torch.stack([lessons[number].features for number in numbers]).float())
        truths = torch.tensor([float(lessons[number].is_model) for number in numbers])
        loss = functional.binary_cross_entropy_with_logits(odds, truths, pos_weight=torch.tensor(1 / CLUTTER))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return traced_to_onnx(head.eval(), {"features": torch.zeros(1, PATCHES, PATCHES, CHANNELS)}, ["odds"], {})
