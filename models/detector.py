"""Runs the network: in ultralytics on CUDA or Metal, and otherwise in ONNX Runtime."""

import re
import sys
from collections.abc import Callable, Iterable
from ctypes.util import find_library
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ..core.arrays import Floats, Pixels
from ..core.files import read_stored
from ..core.refusal import Refusal, quoted
from .detections import CHANNELS, SCORES, Detections, decode
from .fallback import Runner, trial_picture
from .parameters import Parameters
from .sessions import GPU_PROVIDERS, on_each_core, open_session, provided_gpus

SHIPPED_WEIGHTS = Path(__file__).with_name("weights") / "bases"
COMPANIONS = INSPECTOR, SCENE_HEAD, VERIFIER, BLOCK_READER = (
    "inspector.onnx",
    "scene.onnx",
    "verifier.onnx",
    "blocks.onnx",
)
STRIDE_PX = 32
PADDING_GREY = 114
SAME_SCORE, SAME_PX = 0.03, 2.0
"""Between a GPU and the CPU. Half precision alone moves the trial's scores by up to 0.005, and its points by 0.6."""
Run: TypeAlias = Callable[[Iterable[Pixels], float], Iterable[Floats]]


@dataclass(frozen=True)
class Detector:
    run: Runner[[float], Floats]
    """Pictures whose sides are multiples of `STRIDE_PX`, to the raw output for each: at least of the anchors that
    score above a threshold."""
    parameters: Parameters
    inspector: Path
    scene_head: Path
    verifier: Path
    block_reader: Path
    """The weights of the networks that go with it."""

    @property
    def device(self) -> str:
        """It becomes `cpu` if the GPU fails."""
        return self.run.device

    @property
    def backend(self) -> str:
        return "onnxruntime" if self.device in ("cpu", *GPU_PROVIDERS) else "ultralytics"

    def find(self, pictures: Iterable[Pixels], threshold: float = 0.3) -> list[Detections]:
        """The footprints in each picture. Pictures may differ in size; a base should span 25 to 50 pixels.

        Scores, and the threshold, are the chance that a base is there.
        """
        raw = self.parameters.raw_score(threshold)
        found = (decode(output, raw) for output in self.run(map(_padded, pictures), raw))
        return [replace(each, kind_scores=self.parameters.score(each.kind_scores)) for each in found]


def _padded(picture: Pixels) -> Pixels:
    below, right = -picture.shape[0] % STRIDE_PX, -picture.shape[1] % STRIDE_PX
    return (
        np.pad(picture, ((0, below), (0, right), (0, 0)), constant_values=PADDING_GREY) if below or right else picture
    )


@lru_cache(maxsize=2)
def open_detector(device: str = "auto", weights: Path | None = None) -> Detector:
    """`device` is auto, cpu or a GPU. `weights` is either file of a .onnx and .safetensors pair.

    A GPU that fails its check is passed over by `auto`, and refused if it was named.
    """
    device = device.strip().lower()
    if not re.fullmatch("auto|cpu|directml|coreml|mps|cuda(:[0-9]{1,2})?", device):
        raise Refusal(f"There is no device {quoted(device)}. Choose auto, cpu, cuda, directml, coreml or mps.")
    if weights and weights.suffix not in (".onnx", ".safetensors"):
        raise Refusal(f"{weights} is not a .onnx or .safetensors file. Other kinds of weights can run code when read.")
    stem = weights or SHIPPED_WEIGHTS
    if device == "auto":
        gpus = [each for each in (*_torch_gpus(), *provided_gpus()) if _file_for(stem, each).is_file()]
    else:
        gpus = [] if device == "cpu" else [_present(device)]
    if not (file := _file_for(stem, first := next(iter(gpus), "cpu"))).is_file():
        raise Refusal(f"There is no file {file}, which holds the weights for the {first}.")
    on_cpu = _open(stem, "cpu") if _file_for(stem, "cpu").is_file() else with_ultralytics(file, "cpu")
    runner = Runner[[float], Floats]("detector", on_cpu, {each: partial(_open, stem, each) for each in gpus}, _agree)
    if device not in ("auto", runner.device):
        raise Refusal(f"{runner.faults[0]} Use --device cpu.")
    runner.tell()
    return Detector(runner, *_companions(file))


def _file_for(stem: Path, device: str) -> Path:
    return stem.with_suffix(".onnx" if device in ("cpu", *GPU_PROVIDERS) else ".safetensors")


def _open(stem: Path, device: str) -> Run:
    file = _file_for(stem, device)
    return _with_onnx_runtime(file, device) if file.suffix == ".onnx" else with_ultralytics(file, device)


def _agree(one: Run, other: Run) -> bool:
    """On every anchor. What is not a number agrees with nothing."""
    (first,), (second,) = (run([trial_picture()], -1) for run in (one, other))
    if first.shape != second.shape:
        return False
    gaps = abs(first - second)
    return bool(gaps[SCORES].max() <= SAME_SCORE and gaps.max() <= SAME_PX)


def _companions(weights: Path) -> tuple[Parameters, Path, Path, Path, Path]:
    """Those beside the weights, or else the shipped ones."""
    owns = {"bases.json": weights.with_suffix(".json")} | {name: weights.with_name(name) for name in COMPANIONS}
    parameters, inspector, head, verifier, reader = (
        own if own.is_file() else SHIPPED_WEIGHTS.with_name(name) for name, own in owns.items()
    )
    return read_stored(Parameters, parameters), inspector, head, verifier, reader


def _has_gpu_extra() -> bool:
    return all(find_spec(name) for name in ("torch", "ultralytics"))


def _torch_gpus() -> list[str]:
    """Importing torch takes seconds, so it is asked only where a GPU's driver is there to be found."""
    if not _has_gpu_extra() or not (sys.platform == "darwin" or find_library("cuda") or find_library("nvcuda")):
        return []
    return [device for device in ("cuda", "mps") if _torch_has(device)]


def _torch_has(device: str) -> bool:
    import torch

    if device.startswith("cuda"):
        return torch.cuda.is_available() and int(device.partition(":")[2] or 0) < torch.cuda.device_count()
    return torch.backends.mps.is_available()


def _present(device: str) -> str:
    if device in GPU_PROVIDERS:
        if device not in provided_gpus():
            raise Refusal(f"ONNX Runtime has no {device} device on this computer. Use --device cpu.")
    elif sys.platform == "win32" and not (_has_gpu_extra() and _torch_has(device)):
        raise Refusal(
            f"There is no torch here that can use {device}: pip's for Windows is for the CPU only. "
            "Use --device directml, which runs on NVIDIA's cards too, or --device cpu."
        )
    elif not _has_gpu_extra():
        raise Refusal(f'The {device} device needs the gpu extra: pip install ".[gpu]". Or use --device cpu.')
    elif not _torch_has(device):
        raise Refusal(f"This computer has no {device} device that torch can use. Use --device cpu.")
    return device


def _with_onnx_runtime(file: Path, device: str) -> Run:
    session = open_session(file, device)
    output_shape = session.get_outputs()[0].shape
    if len(output_shape) != 3 or (isinstance(output_shape[1], int) and output_shape[1] != CHANNELS):
        raise Refusal(f"{file} is not a network for bases. Make weights with `tapeless train`.")
    input_name = session.get_inputs()[0].name

    def run_one(picture: Pixels) -> Floats:
        image = np.multiply(picture.transpose(2, 0, 1)[None], np.float32(1 / 255), order="C")
        output: Floats = session.run(None, {input_name: image})[0][0]
        return output

    return lambda pictures, _: on_each_core(run_one, pictures)


def with_ultralytics(file: Path, device: str) -> Run:
    """It also runs on `cpu`, which is how the two back ends are compared."""
    from .gpu import runner

    return runner(file, device)
