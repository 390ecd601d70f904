"""The backbone in torch, for CUDA and Metal. It has the same rounded weights as on the CPU, so the head fits both."""

from collections.abc import Callable, Iterable
from threading import Lock

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ..core.arrays import Pixels
from .backbone import HEADS, LAYERS, PATCH_PX, WIDTH, prepared, published_weights


def runner(device: str) -> Callable[[Iterable[Pixels]], list[NDArray[np.float32]]]:
    """It gives what `backbone.features` does, for each picture."""
    backbone, one_at_a_time = torch_backbone(device), Lock()

    def run(pictures: Iterable[Pixels]) -> list[NDArray[np.float32]]:
        with one_at_a_time, torch.inference_mode():
            seen = [backbone(torch.tensor(each).to(device).permute(2, 0, 1)[None].float()) for each in pictures]
            return [each[0].cpu().numpy() for each in seen]

    return run


def torch_backbone(device: str) -> Callable[[Tensor], Tensor]:
    """From RGB up to 255, (count, 3, height, width), to features (count, rows, columns, channels)."""
    weights = {name: torch.tensor(each).float().to(device) for name, each in prepared(published_weights()).items()}
    for name in (name.removesuffix(".scale") for name in weights if name.endswith(".scale")):
        weights[f"{name}.weight"] *= weights[f"{name}.scale"]

    def linear(x: Tensor, name: str) -> Tensor:
        return functional.linear(x, weights[f"{name}.weight"].T, weights[f"{name}.bias"])

    def normalised(x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, [WIDTH], weights[f"{name}.weight"], weights[f"{name}.bias"], 1e-6)

    def features(planes: Tensor) -> Tensor:
        patches = functional.conv2d(planes, weights["patch.weight"], weights["patch.bias"], PATCH_PX)
        placed = patches + functional.interpolate(weights["places"], grid := patches.shape[2:], mode="bicubic")
        x, outputs = torch.cat([weights["class"].expand(len(planes), -1, -1), placed.flatten(2).mT], dim=1), []
        for layer in range(max(LAYERS)):
            y = normalised(x, f"{layer}.norm1")
            query, key, value = (
                linear(y, f"{layer}.{name}").view(len(y), -1, HEADS, WIDTH // HEADS).transpose(1, 2)
                for name in ("query", "key", "value")
            )
            attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
            x = x + linear(attended, f"{layer}.mixed")
            x = x + linear(functional.gelu(linear(normalised(x, f"{layer}.norm2"), f"{layer}.wide")), f"{layer}.narrow")
            outputs += [normalised(x, "norm")] if layer + 1 in LAYERS else []
        return torch.cat(outputs, dim=2)[:, 1:].reshape(len(planes), *grid, -1)

    return features
