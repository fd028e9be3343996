"""Setting a network's vanishing weights to zero, which changes no result.

Over half the weights in one layer of RapidOCR's detector are subnormal numbers. Intel's processors take so long over
those that they would be three quarters of its time. ONNX Runtime's own switch changes arithmetic for the caller's whole
thread, and the `onnx` package takes a second to import, so the weights are changed in the file's bytes.
"""

from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

# A smaller weight, or its product with an input, may be subnormal.
VANISHING = 1e-20
# Numbers from the ONNX format: the fields on the way to a tensor's values, and the type of 32-bit floats.
GRAPH, INITIALIZER, DATA_TYPE, RAW_DATA, FLOAT = 7, 5, 2, 9, 1


def without_subnormals(model: bytes) -> bytes:
    for tensor in _fields(_fields(model, GRAPH)[0], INITIALIZER):
        for raw in _fields(tensor, RAW_DATA) if _fields(tensor, DATA_TYPE) == [FLOAT] else ():
            weights = np.frombuffer(raw, "<f4")
            if weights[vanishing := abs(weights) < VANISHING].any():
                model = model.replace(raw, np.where(vanishing, 0, weights).tobytes())
    return model


def _fields(message: bytes, number: int) -> list[Any]:
    return [field.data for field in UnknownFieldSet(Empty.FromString(message)) if field.field_number == number]
