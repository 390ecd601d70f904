"""Shares rendering between processes. A GPU traces a scene far faster than one core lays it out."""

import os
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

import cv2
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ...core.refusal import Refusal
from ...datasets.tracer import gpu_kernel

Item = TypeVar("Item")
Share: TypeAlias = Callable[[int, int], Iterator[Item]]
"""From a worker's number and the number of workers, to that worker's items. It must be picklable."""
MOST_WORKERS, GPU_BYTES_A_WORKER = 16, 2_000_000_000
"""Each worker's CUDA context takes a part of those bytes, and leaves the rest for learning."""


def in_workers(share: Share[Item]) -> Iterator[Item]:
    """The workers' items in turn. Where the CPU traces, it is busy already, and this process is the only worker."""
    if not (count := worker_count()):
        yield from share(0, 1)
        return
    for item in DataLoader(
        _Shares(share), None, num_workers=count, collate_fn=_as_it_is, multiprocessing_context="spawn"
    ):
        if isinstance(item, Refusal):
            raise item
        yield item


def worker_count() -> int:
    if not (gpu_kernel() and torch.cuda.is_available()):
        return 0
    room = torch.cuda.get_device_properties().total_memory // GPU_BYTES_A_WORKER
    return int(min((os.cpu_count() or 1) - 1, room, MOST_WORKERS))


def _as_it_is(item: Any) -> Any:
    return item


class _Shares(IterableDataset[Any]):
    def __init__(self, share: Share[Any]) -> None:
        self._share = share

    def __iter__(self) -> Iterator[Any]:
        cv2.setNumThreads(1)
        worker: Any = get_worker_info()
        try:
            yield from self._share(worker.id, worker.num_workers)
        except Refusal as refusal:  # raised here, it would reach the user inside a traceback
            yield refusal
