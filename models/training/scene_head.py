"""The scene network's head in PyTorch, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.categories import CATEGORIES, FOOTPRINTS, TERRAIN_KINDS

CELLS, WIDTH, DILATIONS, DROPOUT = 2, 64, (1, 2, 4, 1), 0.3
"""`CELLS` are along each side of a patch."""
FOOTPRINT_WEIGHTS = [0.3 if name in TERRAIN_KINDS else 1.0 + (name == "terrain") for name in FOOTPRINTS]


class SceneHead(nn.Module):
    """A linear layer on the backbone's features, then depthwise-separable residual blocks for what needs context."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.narrowed = nn.Linear(channels, WIDTH)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(WIDTH, WIDTH, 3, padding=dilation, dilation=dilation, groups=WIDTH),
                nn.Conv2d(WIDTH, 2 * WIDTH, 1),
                nn.ReLU(),
                nn.Conv2d(2 * WIDTH, WIDTH, 1),
            )
            for dilation in DILATIONS
        )
        self.output = nn.Conv2d(WIDTH, CELLS**2 * (len(CATEGORIES) + len(FOOTPRINTS)), 1)
        self.direct = nn.Conv2d(WIDTH, CELLS**2 * len(CATEGORIES), 1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """(n, rows, columns, channels) to each cell's log-odds, as (n, outputs, rows, columns).

        The first has the categories and footprints. The second has the categories from the linear layer alone, which
        is cruder on renders but strays less on photos.
        """
        if self.training:  # whole channels, which is far cheaper than one draw for each number
            features = features * functional.dropout(torch.ones_like(features[:, :1, :1]), DROPOUT)
        x = narrowed = self.narrowed(features).permute(0, 3, 1, 2)
        for block in self.blocks:
            x = x + block(x)
        return functional.pixel_shuffle(self.output(x), CELLS), functional.pixel_shuffle(self.direct(narrowed), CELLS)


def scene_loss(odds: Tensor, direct: Tensor, shares: Tensor, category_weights: Tensor) -> Tensor:
    """`shares` are of each cell's pixels, shaped as `odds`."""
    count = len(CATEGORIES)
    categories = sum(
        functional.cross_entropy(each[:, :count], shares[:, :count], category_weights) for each in (odds, direct)
    )
    footprints = functional.binary_cross_entropy_with_logits(odds[:, count:], shares[:, count:], reduction="none")
    return categories + footprints.mean((0, 2, 3)) @ odds.new_tensor(FOOTPRINT_WEIGHTS)
