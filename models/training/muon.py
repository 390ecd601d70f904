"""Muon, which learns more than AdamW from as many steps. PyTorch's own takes no convolutions, and works in bfloat16."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, NARROWEST = 0.92, 16
LIKE_ADAMW = 0.2
"""The root mean square of an AdamW step, in rates. With the same, one rate serves both."""


def suits_muon(parameter: Tensor) -> bool:
    return parameter.ndim > 1 and min(parameter.flatten(1).shape) >= NARROWEST


class Muon(torch.optim.AdamW):
    """Steps `matrices` along their orthogonalised momentum, and the other parameters as AdamW does."""

    def __init__(self, groups: list[dict[str, Any]], matrices: Iterable[Tensor], **settings: Any) -> None:
        super().__init__(groups, **settings)
        self._matrices = set(matrices)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape = defaultdict(list)  # a GPU is far quicker with a few large sums than with many small ones
            for matrix in group["params"]:
                if matrix in self._matrices and matrix.grad is not None:
                    by_shape[matrix.shape].append(matrix)
            for alike in by_shape.values():
                self._step_matrices(alike, group["lr"], group["weight_decay"])
        super().step()

    def _step_matrices(self, matrices: list[Any], rate: float, decay: float) -> None:
        """Their gradients are used up, so that AdamW passes them over."""
        for matrix in (each for each in matrices if not self.state[each]):
            self.state[matrix].update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
        gradients, momenta = [each.grad for each in matrices], [self.state[each]["momentum"] for each in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
        torch._foreach_lerp_(gradients, momenta, MOMENTUM)
        steps = orthogonalised(torch.stack(gradients).flatten(2))
        size = rate * LIKE_ADAMW * math.sqrt(max(steps.shape[1:]))
        torch._foreach_mul_(matrices, 1 - rate * decay)
        torch._foreach_sub_(matrices, steps.reshape(-1, *matrices[0].shape).unbind(), alpha=size)
        for matrix in matrices:
            matrix.grad = None


def orthogonalised(matrices: Tensor) -> Tensor:
    """Each of a stack, with its singular values brought near to 1 by Newton-Schulz steps."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445)
    return matrices
