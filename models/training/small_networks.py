"""What the inspector and the block reader share as they learn: their first layers, their colours and their descent."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

from .muon import Muon, suits_muon

RATE, WARM_UP_STEPS, WEIGHT_DECAY, MOST_GRADIENT = 0.004, 100, 0.05, 3


def convolution(
    inputs: int, outputs: int, stride: tuple[int, int] = (1, 1), size: tuple[int, int] = (3, 3)
) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, min(1, size[0] - 1), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def tones(pictures: Tensor) -> Tensor:
    """From RGB of 0 to 255 with the channels last, to each picture's own contrast with the channels second."""
    roots = (pictures.permute(0, 3, 1, 2) + 8).sqrt()  # dark rims count more
    roots = roots - roots.mean((2, 3), True)
    return roots / (roots.square().mean((1, 2, 3), True) + 0.1).sqrt()


def descend(network: nn.Module, next_losses: Callable[[], Tensor], gains: Tensor, steps: int) -> Iterator[Tensor]:
    """With Muon for the matrices and AdamW for the rest. Gives each step's losses."""
    groups = [{"params": p, "weight_decay": WEIGHT_DECAY * (p.ndim > 1)} for p in network.parameters()]
    optimiser = Muon(groups, filter(suits_muon, network.parameters()), betas=(0.9, 0.98))
    for step in range(1, steps + 1):
        rate = RATE * min(step / WARM_UP_STEPS, 1, max(0.01, 2 * (1 - step / steps)))
        losses = next_losses()
        network.zero_grad()
        torch.autograd.backward(losses @ gains)
        torch.nn.utils.clip_grad_norm_(network.parameters(), MOST_GRADIENT)
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()
        yield losses.detach()


def recoloured(pictures: Tensor) -> Tensor:
    """Each with its channels shuffled, and its own saturation, brightness and white balance."""
    count = len(pictures)
    shuffles, saturations = torch.eye(3)[torch.rand(count, 3).argsort(1)], 0.4 + torch.rand(count, 1, 1)
    gains = (0.45 + 0.8 * torch.rand(count, 1, 1)) * (0.85 + 0.3 * torch.rand(count, 1, 3))
    mixes = (shuffles * saturations + (1 - saturations) / 3) * gains
    return (pictures.flatten(1, 2) @ mixes).view_as(pictures).clamp(0, 255)
