"""Write weights as the pair of files that the two back ends load."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxslim
import torch
from safetensors.torch import save

from ...core.files import write_bytes
from ..network import network_from

OPSET = 17
INPUT, OUTPUT = "images", "output0"
DYNAMIC_AXES = {INPUT: {0: "batch", 2: "height", 3: "width"}, OUTPUT: {0: "batch", 2: "anchors"}}


def export(network: torch.nn.Module, stem: Path) -> Path:
    """Writes `stem.safetensors` and `stem.onnx`, both with filters in half precision. Gives the ONNX file."""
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
    head = network.eval().fuse(verbose=False).model[-1]
    head.export, head.dynamic, head.format = True, True, "onnx"
    for module in network.modules():
        if hasattr(module, "forward_split"):  # one Split node, in place of several Slices
            module.forward = module.forward_split
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(1, 3, 96, 128),),
            file,
            input_names=[INPUT],
            output_names=[OUTPUT],
            dynamic_axes=DYNAMIC_AXES,
            opset_version=OPSET,
            dynamo=False,
        )
    model: onnx.ModelProto = onnxslim.slim(onnx.load_from_string(file.getvalue()))
    _store_filters_in_half(model.graph)
    return bytes(model.SerializeToString())


def _store_filters_in_half(graph: onnx.GraphProto) -> None:
    """Halves the file. ONNX Runtime folds the casts as it loads, and computes in full precision."""
    for tensor in graph.initializer:
        values, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if values.ndim == 4 and values.dtype == np.float32 and abs(values).max() < np.finfo(np.float16).max:
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
