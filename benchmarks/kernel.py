"""Our int8 layer against ONNX Runtime's, at the parser's shapes, on one core. Needs onnx and onnxruntime."""

import sys
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from common import heading, row, run, seconds
from onnx import TensorProto, helper, numpy_helper

from beamparse.kernels._dense import Dense


def session(weights: np.ndarray) -> onnxruntime.InferenceSession:
    """Only the integer product: our timing also covers quantising the input and scaling the output."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "layer",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, [None, weights.shape[1]])],
        [helper.make_tensor_value_info("y", TensorProto.INT32, [None, len(weights)])],
        [numpy_helper.from_array(weights.T.copy(), "w")],
    )
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    return onnxruntime.InferenceSession(model.SerializeToString(), settings)


heading("microseconds a call from Python", "ours", "ONNX Runtime")
for name, rows, inputs, outputs in (
    ("a beam step", 3, 128, 96),
    ("a sentence's convolution", 24, 480, 160),
    ("a batch's", 400, 480, 160),
):
    weights = np.random.default_rng(0).integers(-63, 64, (outputs, inputs), np.int8)
    ones, steps = np.ones(outputs, np.float32), np.ones(inputs, np.float32)
    ours = partial(Dense(weights, ones, 1, ones, steps, steps), np.ones((rows, inputs), np.float32))
    theirs = partial(session(weights).run, None, {"x": np.ones((rows, inputs), np.uint8)})
    row(
        f"{name}, {rows} by {inputs} by {outputs}",
        *(f"{min(timeit.repeat(f, number=200, repeat=20)) * 5000:.1f}" for f in (ours, theirs)),
    )
imports = [
    min(seconds(partial(run, sys.executable, "-c", f"import {m}")) for _ in range(5)) for m in ("numpy", "onnxruntime")
]
size = sum(path.stat().st_size for path in Path(onnxruntime.__file__).parent.rglob("*"))
print(f"\nONNX Runtime adds {1000 * (imports[1] - imports[0]):.0f} ms to the start and {size / 1e6:.0f} MB on disk.")
