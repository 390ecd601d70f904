"""A training run in a folder, from its first step or its checkpoint to exported weights."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch

from ...core.refusal import Refusal, quoted
from ...datasets.chance import Chance
from ...datasets.tracer import check_renderer
from ...datasets.writing import start_folder
from .augmentation import augmented
from .examples import batches
from .export import export
from .learner import Learner
from .plan import Plan

CHECKPOINT = "checkpoint.safetensors"
WEIGHTS = "bases"
CHECKPOINT_EVERY_S = 60


class Progress(NamedTuple):
    step: int
    steps: int
    loss: float
    seconds_left: float


Listener = Callable[[Progress], None]


def training_device(name: str) -> str:
    """`name` if this computer has such a device, or for `auto` the best that it has."""
    usable = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    usable += [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    name = name.strip().lower()
    if name not in ("auto", *usable):
        raise Refusal(f"Cannot train on the device {quoted(name)}. This computer has: {', '.join(usable)}.")
    return usable[0] if name == "auto" else name


def train(folder: Path, plan: Plan, device: str, listener: Listener) -> Path:
    """Trains into a new folder, telling `listener` of each step. Gives the exported ONNX file."""
    if (folder / CHECKPOINT).exists():
        raise Refusal(f"{folder} already holds a run. Go on with it by --resume, or name a new folder.")
    return _run(folder, Learner.begin(plan, device), device, listener, is_new=True)


def resume(folder: Path, steps: int | None, device: str, listener: Listener) -> Path:
    """`steps` changes the run's length. If it has already done as many, it is only exported."""
    learner = Learner.load(folder / CHECKPOINT, device)
    learner.plan = learner.plan.but(steps=steps or learner.plan.steps)
    return _run(folder, learner, device, listener, is_new=False)


def _run(folder: Path, learner: Learner, device: str, listener: Listener, is_new: bool) -> Path:
    plan, first_step, checkpoint = learner.plan, learner.steps_done, folder / CHECKPOINT
    examples = batches(plan, first_step, device)
    check_renderer()
    if is_new:
        start_folder(folder)
    luck = torch.Generator(device).manual_seed(Chance(f"cameras {plan.seed} {first_step}").getrandbits(63))
    torch.backends.cudnn.benchmark = True
    began = saved = time.monotonic()
    try:
        for step in range(first_step + 1, plan.steps + 1):
            loss, now = learner.step(augmented(next(examples), luck, learner.is_compiled)), time.monotonic()
            if now - saved > CHECKPOINT_EVERY_S or step == plan.steps:
                learner.save(checkpoint)
                saved = now
            listener(Progress(step, plan.steps, loss, (now - began) / (step - first_step) * (plan.steps - step)))
    except KeyboardInterrupt:
        learner.save(checkpoint)
        raise
    except torch.OutOfMemoryError:
        raise Refusal(f"The GPU has too little memory for batches of {plan.batch}. Use a smaller --batch.") from None
    return export(learner.average, folder / WEIGHTS)
