"""Write weights as the pair of files that the two back ends load."""

import io
import warnings
from pathlib import Path
from typing import Any

import onnx
import onnxslim  # type: ignore[import-untyped]
import torch
from safetensors.torch import save

from ...core.files import write_bytes
from ..network import for_inference, network_from

OPSET = 17
INPUT, OUTPUT = "images", "output0"
DYNAMIC_AXES = {INPUT: {0: "batch", 2: "height", 3: "width"}, OUTPUT: {0: "batch", 2: "anchors"}}


def export(network: torch.nn.Module, stem: Path) -> Path:
    """Writes `stem.safetensors`, with filters in half precision, and from it `stem.onnx`, which it gives."""
    state = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    graph = as_onnx(network_from(state, "The trained network"))
    write_bytes(stem.with_suffix(".safetensors"), save(state))
    write_bytes(stem.with_suffix(".onnx"), graph)
    return stem.with_suffix(".onnx")


def as_onnx(network: Any) -> bytes:
    """RGB from 0 to 1, (batch, 3, height, width), to (batch, 45, anchors). It leaves `network` fit for nothing else."""
    for module in for_inference(network).modules():
        if hasattr(module, "forward_split"):  # one Split node, in place of several Slices
            module.forward = module.forward_split
    graph = traced_to_onnx(network, {INPUT: torch.zeros(1, 3, 96, 128)}, [OUTPUT], DYNAMIC_AXES)
    model = onnxslim.slim(onnx.load_from_string(graph))
    del model.graph.value_info[:]  # a megabyte of formulas for the layers' sizes, which no runtime needs
    return bytes(model.SerializeToString())


def traced_to_onnx(
    network: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], free_axes: dict[str, dict[int, str]]
) -> bytes:
    """`inputs` are examples, by name."""
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=free_axes,
            opset_version=OPSET,
            dynamo=False,
        )
    return bytes(file.getvalue())
