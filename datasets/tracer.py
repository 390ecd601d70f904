"""Run the ray tracer in kernel/: on an NVIDIA GPU through CuPy where there is one, or else on the CPU."""

import ctypes
import hashlib
import importlib
import itertools
import math
import os
import platform
import shlex
import shutil
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Ints, Pixels
from ..core.refusal import Refusal
from .staging import Stage

KERNEL_FILES = ("vectors.cu", "rays.cu", "surfaces.cu", "render.cu", "entry.cu")
COMPILERS = ("g++", "clang++", "c++")
FLAGS = ("-x", "c++", "-std=c++17", "-O3", "-ffast-math", "-fopenmp-simd", "-fPIC", "-c")
X86_FLAGS = ("-march=native", "-mtune=generic", "-mprefer-vector-width=256")
CUDA_FLAGS = ("--use_fast_math", "--std=c++17", "--maxrregcount=128")
ROWS_A_TASK = 32
GPU_BLOCK, GPU_ALIGNMENT = 8, 16


def trace(stage: Stage) -> tuple[Pixels, Ints]:
    """The picture, and for each pixel the model that it shows: its place in `Scene.models` plus 1, or 0."""
    return _trace_on_gpu(stage) if gpu_kernel() else _trace_on_cpu(stage)


def check_renderer() -> None:
    """Refuses, before any work is done, on a machine that cannot render."""
    if not gpu_kernel():
        cpu_kernel()


def kernel_source() -> str:
    return "".join((Path(__file__).with_name("kernel") / name).read_text(encoding="utf-8") for name in KERNEL_FILES)


def _trace_on_cpu(stage: Stage) -> tuple[Pixels, Ints]:
    render, (width, height) = cpu_kernel(), stage.size_px
    pixels, owners = np.empty((height, width, 3), np.uint8), np.empty((height, width), np.uint16)
    addresses = np.array([array.ctypes.data for array in (*stage.arrays, pixels, owners)], np.uintp)

    def render_rows(first: int) -> None:
        render(ctypes.c_void_p(addresses.ctypes.data), first, min(first + ROWS_A_TASK, height))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(render_rows, range(0, height, ROWS_A_TASK)))
    return pixels, owners


def _trace_on_gpu(stage: Stage) -> tuple[Pixels, Ints]:
    cupy, (width, height) = importlib.import_module("cupy"), stage.size_px
    parts = [array.tobytes() + bytes(-array.nbytes % GPU_ALIGNMENT) for array in stage.arrays]
    with _gpu_stream(threading.get_ident()):
        inputs = cupy.asarray(np.frombuffer(b"".join(parts), np.uint8))
        pixels, owners = cupy.empty((height, width, 3), np.uint8), cupy.empty((height, width), np.uint16)
        starts = itertools.accumulate(map(len, parts[:-1]), initial=inputs.data.ptr)
        addresses = cupy.asarray(np.array([*starts, pixels.data.ptr, owners.data.ptr], np.uintp))
        blocks = math.ceil(width / GPU_BLOCK), math.ceil(height / GPU_BLOCK)
        gpu_kernel()(blocks, (GPU_BLOCK, GPU_BLOCK), (addresses,))
        return pixels.get(), owners.get()


@cache
def _gpu_stream(thread: int) -> Any:
    """One for each thread, so that pictures are traced side by side, and while a network learns."""
    return importlib.import_module("cupy").cuda.Stream(non_blocking=True)


@cache
def gpu_kernel() -> Any:
    """None without CuPy, or without a GPU for it."""
    try:
        cupy = importlib.import_module("cupy")
        if not cupy.cuda.runtime.getDeviceCount():
            return None
    except (ImportError, RuntimeError):
        return None
    return cupy.RawKernel(kernel_source(), "render", options=CUDA_FLAGS)


@cache
def cpu_kernel() -> Any:
    """Compiled on first use, and kept in the user's cache folder."""
    source, flags = kernel_source(), FLAGS + (X86_FLAGS if platform.machine() in ("x86_64", "AMD64") else ())
    # The code suits only this processor, and a home folder may be shared between machines.
    fingerprint = hashlib.sha256(repr((source, flags, platform.node(), platform.machine())).encode()).hexdigest()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tapeless")
    library = folder / f"tracer-{fingerprint[:16]}.so"
    try:
        if not library.exists():
            _compile(source, flags, library)
        return ctypes.CDLL(str(library)).render
    except OSError as error:
        raise Refusal(f"Cannot keep the compiled renderer in {folder}: {error}. Set XDG_CACHE_HOME.") from None


def _compile(source: str, flags: tuple[str, ...], library: Path) -> None:
    candidates = [shlex.split(os.environ["CXX"])] if os.environ.get("CXX") else [[name] for name in COMPILERS]
    compiler = next((command for command in candidates if command and shutil.which(command[0])), None)
    if compiler is None:
        raise Refusal("Rendering needs a C++ compiler. Install g++ or clang++, or name yours in the variable CXX.")
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        Path(scratch, "tracer.cu").write_text(source, encoding="utf-8")
        # Linked in a step of its own: linking with -ffast-math would change arithmetic for the whole process.
        for step in ([*flags, "tracer.cu", "-o", "tracer.o"], ["-shared", "tracer.o", "-o", "tracer.so"]):
            done = subprocess.run([*compiler, *step], cwd=scratch, capture_output=True, text=True, errors="replace")
            if done.returncode:
                raise Refusal(f"{compiler[0]} could not build the renderer: {' '.join(done.stderr.split())[:300]}")
        Path(scratch, "tracer.so").replace(library)
