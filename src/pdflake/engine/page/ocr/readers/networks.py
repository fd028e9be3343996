"""Making RapidOCR's networks quicker on a processor, as they are loaded."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# A smaller weight, or its product with an input, may be subnormal, and those take Intel's processors very long.
VANISHING = 1e-20
# Weights get 7 bits, since sums of 8-bit products overflow on processors that lack VNNI instructions.
LEVELS = 63
LEAST_WEIGHTS = 18_000  # a smaller layer gains less than rounding its input costs
RUNTIME_OPERATORS = "com.microsoft"
CHANNELS_LAST, CHANNELS_FIRST = (0, 2, 3, 1), (0, 3, 1, 2)


def detector(path: str) -> bytes:
    """With its vanishing weights set to zero, which changes no result. Over half of one layer's are such."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        weights = numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights[vanishing := abs(weights) < VANISHING].any():
            tensor.CopyFrom(numpy_helper.from_array(np.where(vanishing, np.float32(0), weights), tensor.name))
    return bytes(model.SerializeToString())


def recogniser(path: str) -> bytes:
    """With integer arithmetic in its large layers, and open to lines of any height."""
    model = onnx.load(path)
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    del graph.value_info[:]
    nodes = [new for node in _with_integer_layers(graph) for new in _with_any_height(node)]
    used = {name for node in nodes for name in node.input}
    for index in reversed([index for index, tensor in enumerate(graph.initializer) if tensor.name not in used]):
        del graph.initializer[index]
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid(RUNTIME_OPERATORS, 1))
    return bytes(model.SerializeToString())


def _with_any_height(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
    """The network was trained on several heights, with a mean over all rows. Its file has a window of three."""
    if node.op_type != "AveragePool":
        yield node
        return
    rows = f"{node.output[0]}.rows"
    yield helper.make_node("ReduceMean", node.input, [rows], axes=[2])
    yield helper.make_node("AveragePool", [rows], node.output, kernel_shape=[1, 2], strides=[1, 2])


def _with_integer_layers(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """Each large product that has a bias after it becomes one operator, which rounds its input as it runs."""
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        layer = makers.get(node.input[0]) if node.op_type == "Add" and node.input[1] in tensors else None
        while layer and layer.op_type == "Identity":
            layer = makers.get(layer.input[0])
        if layer and (weights := _matrix(layer, tensors)) is not None:
            bias = numpy_helper.to_array(tensors[node.input[1]]).ravel()
            nodes += _integer_layer(graph, layer, weights, bias, node.output[0])
        else:
            nodes.append(node)
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    return kept[::-1]


def _matrix(layer: onnx.NodeProto, tensors: dict[str, onnx.TensorProto]) -> Any:
    """The weights, inputs by outputs, of a large product or pointwise convolution."""
    if layer.op_type not in ("Conv", "MatMul") or layer.input[1] not in tensors:
        return None
    weights = numpy_helper.to_array(tensors[layer.input[1]])
    if weights.size < LEAST_WEIGHTS or weights.shape[2:] not in ((), (1, 1)):
        return None
    return weights[:, :, 0, 0].T if layer.op_type == "Conv" else weights


def _integer_layer(
    graph: onnx.GraphProto, layer: onnx.NodeProto, weights: Any, bias: Any, output: str
) -> list[onnx.NodeProto]:
    scale = np.maximum(abs(weights).max(0) / LEVELS, 1e-12).astype(np.float32)
    parts = {"weights": np.rint(weights / scale).astype(np.int8), "scale": scale, "bias": bias}
    graph.initializer.extend(numpy_helper.from_array(array, f"{output}.{name}") for name, array in parts.items())
    given = [f"{output}.weights", f"{output}.scale", "", f"{output}.bias"]

    def product(source: str, target: str) -> onnx.NodeProto:
        return helper.make_node("DynamicQuantizeMatMul", [source, *given], [target], domain=RUNTIME_OPERATORS)

    if layer.op_type == "MatMul":
        return [product(layer.input[0], output)]
    return [
        helper.make_node("Transpose", layer.input[:1], [f"{output}.in"], perm=CHANNELS_LAST),
        product(f"{output}.in", f"{output}.out"),
        helper.make_node("Transpose", [f"{output}.out"], [output], perm=CHANNELS_FIRST),
    ]
