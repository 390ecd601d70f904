"""ONNX Runtime, quiet and offline, with one piece of work on each core."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ..core.refusal import Refusal

Work = TypeVar("Work")
Result = TypeVar("Result")
MOST_CORES, NICENESS = 8, 8


def open_session(file: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1  # a picture for each core is faster than all cores on each picture
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise Refusal(f"{file} is not an ONNX model, or is damaged.") from error


def on_each_core(do: Callable[[Work], Result], pieces: Iterable[Work]) -> Iterator[Result]:
    """Work starts on the first pieces while later ones are still being made. `do` must not itself call this."""
    return _pool().map(do, pieces)


@cache
def _pool() -> ThreadPoolExecutor:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return ThreadPoolExecutor(min(cores, MOST_CORES), "network", _give_way)


def _give_way() -> None:
    """A player who waits for an answer comes before a scan. Only on Linux does a thread have a priority of its own."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(NICENESS)
