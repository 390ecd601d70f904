"""The block reader in PyTorch, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..block_reader import CENTRE, HINTS, INSIDE, MAPS, SEAMS, SIDES
from .small_networks import convolution, tones

FINE, MIDDLE, COARSE = 32, 48, 80
"""The channels at a quarter, an eighth and a sixteenth of the picture's size."""
LOSS_GAINS = torch.tensor([50.0, 3, 6, 2])
_SCALES, _MIRRORED = torch.tensor([1, 1, 1, 1, 0.3, 0.3])[:, None, None], torch.tensor([-1.0, 1, 1])


class _AlongRanks(nn.Module):
    """A convolution, after which each cell hears the whole of its row and of its column."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.near = convolution(width, width)
        self.rows, self.columns = (nn.Conv2d(width, width, size, padding="same") for size in ((3, 1), (1, 3)))

    def forward(self, cells: Tensor) -> Tensor:
        near = self.near(cells)
        heard = self.rows(near.amax(3, True)) + self.columns(near.amax(2, True))
        return cells + torch.as_tensor(near * heard.sigmoid() * 2 + 0.1 * heard)


class BlockNetwork(nn.Module):
    """A small U-Net, from a `Window`'s inputs to the maps that `models.block_reader` reads."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(3, 16, (2, 2), (4, 4)), convolution(16, FINE, (2, 2), (4, 4)))
        self.hints, self.again = nn.Linear(HINTS, FINE), convolution(FINE, FINE)
        self.middle = nn.Sequential(convolution(FINE, MIDDLE, (2, 2)), _AlongRanks(MIDDLE))
        self.coarse = nn.Sequential(convolution(MIDDLE, COARSE, (2, 2)), _AlongRanks(COARSE), _AlongRanks(COARSE))
        self.from_coarse = nn.Sequential(nn.Conv2d(COARSE, 4 * MIDDLE, 1), nn.PixelShuffle(2))
        self.from_middle = nn.Sequential(
            _AlongRanks(MIDDLE), _AlongRanks(MIDDLE), nn.Conv2d(MIDDLE, 4 * FINE, 1), nn.PixelShuffle(2)
        )
        self.last = nn.Sequential(convolution(FINE, FINE, size=(1, 1)), nn.Conv2d(FINE, MAPS, 1))
        self.usual = nn.Parameter(torch.tensor([-5.0, -2, -3, -3, 0, 0])[:, None, None])
        self.to(memory_format=torch.channels_last)

    def forward(self, pictures: Tensor, hints: Tensor) -> Tensor:
        """Once trained, it gives the mean for a picture and its mirror image."""
        if self.training:
            return self._maps(pictures, hints)
        return (self._maps(pictures, hints) + self._maps(pictures.flip(2), hints * _MIRRORED).flip(3)) / 2

    def _maps(self, pictures: Tensor, hints: Tensor) -> Tensor:
        fine = self.fine(tones(pictures)) + self.hints(hints)[..., None, None]
        middle = self.middle(fine := fine + self.again(fine))
        middle = middle + self.from_coarse(self.coarse(middle))
        return torch.as_tensor(self.last(fine + self.from_middle(middle)) * _SCALES + self.usual)


def losses(maps: Tensor, truths: Tensor, counts: Tensor) -> Tensor:
    """For centres, insides and seams in the cells that count; and for the sides, most at the centres."""
    chances = functional.binary_cross_entropy_with_logits(maps[:, :4], truths[:, :4], counts[:, None], reduction="none")
    weights = (truths[:, CENTRE] + 0.03 * truths[:, INSIDE]) * counts
    misses = (maps - truths).abs() * (weights / weights.sum().clamp(min=1))[:, None]
    means = [chances[:, each].mean() for each in (CENTRE, INSIDE, SEAMS)]
    return torch.stack([*means, misses[:, SIDES].sum()])
