"""Builds the backbone's ONNX graph, whose weights lie in another file. Run this module to rewrite the shipped one."""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from ...core.files import write_bytes
from ..backbone import GRAPH, HEADS, LAYERS, PACKED, PATCH_PX, WIDTH, prepared, published_weights

FUSED = "com.microsoft"


def backbone_graph(weights: dict[str, NDArray[Any]]) -> bytes:
    """A vision transformer, in ONNX Runtime's fused operators. It gives the normalised tokens of each of `LAYERS`."""
    nodes: list[NodeProto] = []

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"value {len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def linear(x: str, name: str) -> str:
        return node("DynamicQuantizeMatMul", x, f"{name}.weight", f"{name}.scale", "", f"{name}.bias", domain=FUSED)

    def normalised(x: str, name: str) -> str:
        return node("LayerNormalization", x, f"{name}.weight", f"{name}.bias", epsilon=1e-6)

    def stretching(axis: int) -> str:
        """The matrix that resizes the places along one axis. `Resize` on all their channels takes a tenth of a run."""
        side, is_stretched = weights["places"].shape[axis], np.arange(4) == axis
        arrays = np.eye(side, dtype=np.float32)[None, None], is_stretched, np.array([1, 1, side, side], np.int64)
        identity, wanted, kept = (node("Constant", value=numpy_helper.from_array(each)) for each in arrays)
        return node("Resize", identity, "", "", node("Where", wanted, "grid", kept), mode="cubic")

    planes = node("Cast", node("Transpose", "picture", perm=[0, 3, 1, 2]), to=TensorProto.FLOAT)
    patches = node("Conv", planes, "patch.weight", "patch.bias", strides=[PATCH_PX] * 2)
    placed = node("Add", patches, node("MatMul", node("MatMul", stretching(2), "places"), stretching(3)))
    flat = node("Reshape", placed, node("Constant", value_ints=[1, WIDTH, -1]))
    x, outputs = node("Concat", "class", node("Transpose", flat, perm=[0, 2, 1]), axis=1), []
    for layer in range(max(LAYERS)):
        y = normalised(x, f"{layer}.norm1")
        asked = (linear(y, f"{layer}.{name}") for name in ("query", "key", "value"))
        x = node("Add", x, linear(node("MultiHeadAttention", *asked, domain=FUSED, num_heads=HEADS), f"{layer}.mixed"))
        y = node("Gelu", linear(normalised(x, f"{layer}.norm2"), f"{layer}.wide"), domain=FUSED)
        x = node("Add", x, linear(y, f"{layer}.narrow"))
        outputs += [normalised(x, "norm")] if layer + 1 in LAYERS else []
    output = helper.make_tensor_value_info(node("Concat", *outputs, axis=2), TensorProto.FLOAT, [1, "tokens", None])
    inputs = [
        helper.make_tensor_value_info("picture", TensorProto.UINT8, [1, "height", "width", 3]),
        helper.make_tensor_value_info("grid", TensorProto.INT64, [4]),
    ]
    offsets = accumulate((weight.nbytes for weight in weights.values()), initial=0)
    tensors = [
        _external(name, weight, offset) for (name, weight), offset in zip(weights.items(), offsets, strict=False)
    ]
    graph = helper.make_graph(nodes, "backbone", inputs, [output], tensors)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def _external(name: str, weight: NDArray[Any], offset: int) -> TensorProto:
    tensor = numpy_helper.from_array(np.ascontiguousarray(weight), name)
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in {"location": PACKED, "offset": offset, "length": weight.nbytes}.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor


if __name__ == "__main__":
    write_bytes(GRAPH, backbone_graph(prepared(published_weights())))
