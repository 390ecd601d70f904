"""A network in training, and its checkpoint."""

import copy
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from torch.utils._triton import has_triton

from ...core.files import parse_json, write_bytes
from ...core.records import checked
from ...core.refusal import Refusal
from ...datasets.labels import RAYS
from ..network import build_network, memory_format, network_from, untrained_network
from .muon import Muon, suits_muon
from .plan import Plan

LOSS_GAINS = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5, pose=12.0, kobj=0.0)
KEYPOINT_WEIGHTS = [3, 0.3, 0.3] + [1] * RAYS
"""The centre, the top, the front, and the outline."""
WEIGHT_DECAY = 0.03
MOST_GRADIENT = 20
SLOWEST_AVERAGING = 0.003
COMPILED_FROM_PICTURES = 1_000_000


def outline_loss(predicted: Tensor, truth: Tensor, known: Tensor, area: Tensor) -> Tensor:
    """Distance in base widths. Unlike the stock loss, it still pulls when a point is a fraction of a pixel off."""
    distance = (((predicted[..., :2] - truth[..., :2]) ** 2).sum(-1) / area + 1e-5).sqrt()
    return (torch.log1p(4 * distance) * predicted.new_tensor(KEYPOINT_WEIGHTS) * known).mean()


def _fastest_precision(kind: str) -> torch.autocast:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if kind == "cuda":
        return torch.autocast(kind, torch.bfloat16, torch.cuda.is_bf16_supported(including_emulation=False))
    is_native = kind == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, is_native)


def _is_worth_compiling(plan: Plan, device: str) -> bool:
    """Compiling takes minutes, and needs Triton and a GPU that it supports."""
    is_long = plan.steps * plan.batch >= COMPILED_FROM_PICTURES
    return is_long and device.startswith("cuda") and has_triton()


def _numbers(network: torch.nn.Module) -> list[Tensor]:
    """Its weights and batch statistics, in place."""
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]


class Learner:
    """`average` trails the network, and is the steadier of the two: it is what gets exported."""

    def __init__(self, plan: Plan, network: Any, device: str) -> None:
        self.plan, self.steps_done = plan, 0
        self.network = network.to(device, memory_format=memory_format(device)).train()
        self.average = copy.deepcopy(network).eval()
        for module in network.modules():
            if plan.keeps_statistics and isinstance(module, torch.nn.BatchNorm2d):
                module.eval()
        self._averaged = _numbers(self.average), _numbers(network)
        self.is_compiled = _is_worth_compiling(plan, device)
        self._forward = torch.compile(network, dynamic=False) if self.is_compiled else network
        network.args = LOSS_GAINS
        self._criterion = network.init_criterion()
        self._criterion.keypoint_loss = outline_loss
        self._precision = _fastest_precision(torch.device(device).type)
        learnt = [parameter for parameter in network.parameters() if parameter.requires_grad]
        filters, biases = [p for p in learnt if p.ndim > 1], [p for p in learnt if p.ndim == 1]
        groups = [{"params": filters, "weight_decay": WEIGHT_DECAY}, {"params": biases, "weight_decay": 0}]
        hidden = [each.weight for each in network.modules() if isinstance(each, torch.nn.Conv2d) and each.bias is None]
        self.optimiser = Muon(groups, filter(suits_muon, hidden) if plan.muon else ())

    @classmethod
    def begin(cls, plan: Plan, device: str) -> Self:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(plan.seed % 2**63)
            return cls(plan, build_network(plan.start) if plan.start else untrained_network(plan.size), device)

    def step(self, batch: dict[str, Tensor]) -> float:
        """Learns from one batch, and gives its loss for each picture."""
        for group in self.optimiser.param_groups:
            group["lr"] = self.plan.rate_at(self.steps_done)
        with self._precision:
            raw = self._forward(batch["img"])
        predicted = {key: raw[key].float() for key in ("boxes", "scores", "kpts")}
        predicted["feats"] = [level[:1, :1].float() for level in raw["feats"]]  # only their sizes are read
        loss = self._criterion(predicted, batch)[0].sum() / len(batch["img"])
        self.optimiser.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(self.network.parameters(), MOST_GRADIENT).isfinite():
            raise Refusal(f"Training diverged at step {self.steps_done + 1}. Start again with a lower --rate.")
        self.optimiser.step()
        pace = max(SLOWEST_AVERAGING, 8 / (8 + self.steps_done))
        torch._foreach_lerp_(*self._averaged, pace)
        self.steps_done += 1
        return float(loss.detach())

    def save(self, path: Path) -> None:
        sections = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        sections |= {f"optimiser {number}": state for number, state in self.optimiser.state_dict()["state"].items()}
        tensors = {
            f"{section}/{name}": tensor.cpu().contiguous()
            for section, state in sections.items()
            for name, tensor in state.items()
        }
        write_bytes(path, save(tensors, {"plan": self.plan.model_dump_json(), "steps_done": str(self.steps_done)}))

    @classmethod
    def load(cls, path: Path, device: str) -> Self:
        if not path.is_file():
            raise Refusal(f"There is no checkpoint {path} to resume from.")
        sections: dict[str, dict[str, Tensor]] = defaultdict(dict)
        try:
            with safe_open(path, "pt") as file:
                notes = file.metadata() or {}
                for key in file.keys():  # noqa: SIM118 (it is no dict)
                    section, _, name = key.partition("/")
                    sections[section][name] = file.get_tensor(key).clone()
            plan_json, steps_done = notes["plan"].encode(), int(notes["steps_done"])
        except (SafetensorError, OSError, KeyError, ValueError):
            raise Refusal(f"{path} is not a checkpoint of `tapeless train`, or is damaged.") from None
        plan = checked(Plan, parse_json(plan_json, str(path)), str(path))
        learner = cls(plan, network_from(sections.pop("network", {}), str(path)), device)
        learner.average.load_state_dict(network_from(sections.pop("average", {}), str(path)).state_dict())
        state = {int(section.removeprefix("optimiser ")): tensors for section, tensors in sections.items()}
        learner.optimiser.load_state_dict(learner.optimiser.state_dict() | {"state": state})
        learner.steps_done = steps_done
        return learner
