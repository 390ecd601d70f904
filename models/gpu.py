"""The network in torch, in batches, at half precision on CUDA."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch

from ..core.arrays import Floats, Pixels
from .network import build_network

BATCH_PIXELS = 8_000_000


def runner(file: Path, device: str) -> Callable[[Sequence[Pixels]], list[Floats]]:
    built: Any = build_network(file)
    network = built.eval().fuse(verbose=False).to(device, memory_format=torch.channels_last)
    head, one_at_a_time = network.model[-1], Lock()  # the head keeps the last batch's anchors

    # Half precision cannot hold a coordinate above 512 to better than half a pixel, so the head stays in full.
    def head_in_full(features: list[torch.Tensor], forward: Any = head.forward) -> Any:
        with torch.autocast("cuda", enabled=False):
            return forward([level.float() for level in features])

    head.forward = head_in_full

    def run_batch(pictures: list[Pixels]) -> Floats:
        with torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=device.startswith("cuda")):
            images = torch.from_numpy(np.stack(pictures)).to(device).permute(0, 3, 1, 2) / 255
            outputs: Floats = network(images)[0].float().cpu().numpy()
        return outputs

    def run(pictures: Sequence[Pixels]) -> list[Floats]:
        by_shape: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for index, picture in enumerate(pictures):
            by_shape[picture.shape].append(index)
        outputs: dict[int, Floats] = {}
        with one_at_a_time:
            for (height, width, _), indices in by_shape.items():
                size = max(1, BATCH_PIXELS // (height * width))
                for batch in (indices[start : start + size] for start in range(0, len(indices), size)):
                    outputs.update(zip(batch, run_batch([pictures[index] for index in batch]), strict=True))
        return [outputs[index] for index in range(len(pictures))]

    return run
