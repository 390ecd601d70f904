"""The inspector in PyTorch, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..inspector import LOOSEST_FAULT
from ..proposals import FAULTS
from ..unrolling import HINTS, REACHES
from .small_networks import convolution, tones

WIDTH = 96
TAILS = 4
"""The degrees of freedom of the Student's distribution that the errors are taken to follow."""
USUAL_RAY_ERROR = 0.05


class _RoundTheRim(nn.Module):
    """Lets each ray hear its neighbours, the ray opposite, and the mean of all."""

    def __init__(self) -> None:
        super().__init__()
        self.near, self.all = nn.Linear(4 * WIDTH, WIDTH, bias=False), nn.Linear(WIDTH, WIDTH, bias=False)
        self.norm, self.out = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, rays: Tensor) -> Tensor:
        near = torch.cat([rays, *(rays.roll(step, 1) for step in (-1, 1, 8))], dim=2)
        return rays + torch.as_tensor(self.out(self.norm(self.near(near) + self.all(rays.mean(1, True))).relu()))


class InspectorNetwork(nn.Module):
    """From `unrolled` pictures, as floats, and their `hints`: what `models.inspector` reads."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(3, 16, (2, 1), (4, 3)), convolution(16, 32, (2, 2)))
        self.early_hints, self.late_hints = nn.Conv1d(HINTS, 32, 1), nn.Conv1d(HINTS, WIDTH, 1)
        self.again, self.coarse = convolution(32, 32), convolution(32, 48, (1, 2))
        self.along_ray = nn.Sequential(nn.Linear(48 * len(REACHES) // 4, WIDTH), nn.LayerNorm(WIDTH))
        self.round_the_rim = nn.Sequential(_RoundTheRim(), _RoundTheRim())
        self.each_ray = nn.Linear(WIDTH, 2)
        self.verdict = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 2))

    def forward(self, pictures: Tensor, hints: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.fine(tones(pictures)) + self.early_hints(hints)[..., None]
        features = self.coarse(features + self.again(features)).permute(0, 2, 3, 1).flatten(2)
        rays = self.round_the_rim(self.along_ray(features) + self.late_hints(hints).transpose(1, 2))
        offsets, sharpness = self.each_ray(rays).unbind(2)
        weights = (3.5 * (sharpness / 3).tanh()).exp() / USUAL_RAY_ERROR**2
        return self.verdict(rays.relu().mean(1)), offsets * USUAL_RAY_ERROR, weights


def losses(
    outputs: tuple[Tensor, ...], slopes: Tensor, is_model: Tensor, is_right_kind: Tensor, faults: Tensor
) -> Tensor:
    """For being a model, for the kind, for each ray's offset, and for the fitted faults with their stated errors."""
    odds, measurable = outputs[0], is_model & is_right_kind
    offsets, weights, slopes, faults = (tensor[measurable] for tensor in (*outputs[1:], slopes, faults))
    weighted = slopes.mT * weights[:, None]
    information = weighted @ slopes + torch.eye(FAULTS, device=slopes.device) / LOOSEST_FAULT**2
    misses = torch.linalg.solve(information, weighted @ offsets[..., None]) - faults[..., None]
    surprise = (TAILS + FAULTS) * torch.log1p(misses.mT @ information @ misses / TAILS).flatten() - information.logdet()
    ray_misses = offsets - (slopes @ faults[..., None])[..., 0]
    return torch.stack(
        [
            functional.binary_cross_entropy_with_logits(odds[:, 0], is_model.float()),
            functional.binary_cross_entropy_with_logits(odds[is_model, 1], is_right_kind[is_model].float()),
            torch.log1p(ray_misses.abs() / USUAL_RAY_ERROR).mean(),
            surprise.mean() / 2 / FAULTS,
        ]
    )
