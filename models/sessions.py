"""ONNX Runtime, quiet and offline: on a GPU through one of its providers, or with one piece of work on each core."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from ..core.refusal import Refusal

Work = TypeVar("Work")
Result = TypeVar("Result")
MOST_CORES, NICENESS = 8, 8
GPU_PROVIDERS = {
    "directml": ("DmlExecutionProvider", {"performance_preference": "high_performance", "device_filter": "gpu"}),
    # The Neural Engine, and Core ML's older format, compute in half precision, which cannot hold a coordinate.
    "coreml": ("CoreMLExecutionProvider", {"ModelFormat": "MLProgram", "MLComputeUnits": "CPUAndGPU"}),
}
"""By the name of the device."""
_gpu_turn = Lock()


class _GpuSession:
    """DirectML allows one run at a time."""

    def __init__(self, session: Any) -> None:
        self._session, self.get_inputs, self.get_outputs = session, session.get_inputs, session.get_outputs

    def run(self, names: list[str] | None, inputs: dict[str, Any]) -> Any:
        with _gpu_turn:
            return self._session.run(names, inputs)


def open_session(file: Path, device: str = "cpu") -> Any:
    """Every network's. On one of `provided_gpus` it is unchecked, and belongs in a `fallback.Runner`."""
    onnxruntime = _onnxruntime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1  # a picture for each core is faster than all cores on each picture
    options.enable_mem_pattern = False
    # Its own fall-back would print on standard output, and leave us to name the wrong device.
    opened = partial(onnxruntime.InferenceSession, str(file), options, enable_fallback=False)
    if device != "cpu":
        session = opened(providers=[GPU_PROVIDERS[device], "CPUExecutionProvider"])
        if GPU_PROVIDERS[device][0] not in session.get_providers():
            raise RuntimeError("ONNX Runtime could not start it")
        return _GpuSession(session)
    try:
        return opened(providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise Refusal(f"{file} is not an ONNX model, or is damaged.") from error


@cache
def kept_session(file: Path) -> Any:
    """On the CPU, and opened only once."""
    return open_session(file)


def provided_gpus() -> list[str]:
    """The devices that this build of ONNX Runtime has a provider for. There may be no GPU behind one."""
    available = _onnxruntime().get_available_providers()
    return [device for device, (provider, _) in GPU_PROVIDERS.items() if provider in available]


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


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
