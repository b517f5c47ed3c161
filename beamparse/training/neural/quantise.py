"""Between float32 weights and the int8 ones that inference runs."""

from collections.abc import Sequence

import numpy as np

from ...pipeline.spec import HeadSpec
from ...structures.batch import Arrays

# AVX2 adds two products in 16 bits, which 255 * 63 * 2 just fits.
WEIGHT_LEVELS, EMBEDDING_LEVELS, INPUT_LEVELS = 63, 127, 255


def _by_row(weights: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    scale = np.maximum(np.abs(weights).max(axis=1), 1e-12) / np.float32(levels)
    return np.rint(weights / scale[:, None]).astype(np.int8), scale


def quantised(weights: Arrays, inputs: Arrays, earlier: Arrays) -> Arrays:
    """`inputs` holds a sample of what each affine layer reads, which sets the range of each channel.

    The ranges of an `earlier` model are kept too, since a little new data shows only part of what the model can read.
    """
    arrays = dict(weights)
    if "embeddings" in weights:
        arrays["embeddings"], arrays["embeddings.scale"] = _by_row(weights["embeddings"], EMBEDDING_LEVELS)
    for name in inputs.keys() & weights.keys():
        low, high = np.minimum(inputs[name].min(axis=0), 0), np.maximum(inputs[name].max(axis=0), 0)
        if (old_step := earlier.get(f"{name}.input_step")) is not None and old_step.shape == low.shape:
            old_low = -earlier[f"{name}.input_zero"] * old_step
            low, high = np.minimum(low, old_low), np.maximum(high, old_low + INPUT_LEVELS * old_step)
        # A channel that the sample hardly used may still wake on other text.
        step = np.maximum(high - low, max(0.25 * float(np.median(high - low)), 1e-6)) / np.float32(INPUT_LEVELS)
        arrays[f"{name}.input_step"], arrays[f"{name}.input_zero"] = step, np.rint(-low / step)
        steps = np.tile(step, weights[name].shape[1] // len(step))
        arrays[name], arrays[f"{name}.scale"] = _by_row(weights[name] * steps, WEIGHT_LEVELS)
        if name.endswith("/output"):
            arrays |= _with_correction(name, weights[name], arrays)
    return arrays


def _with_correction(name: str, exact: np.ndarray, arrays: Arrays) -> Arrays:
    """The output layer with a second row for each action, which holds the first row's rounding error.

    The search sums this layer's errors over every step, so they cost more than all the other layers' together.
    """
    error = exact * arrays[f"{name}.input_step"] - arrays[name] * arrays[f"{name}.scale"][:, None]
    rows, scale = _by_row(error, WEIGHT_LEVELS)
    added = {name: rows, f"{name}.scale": scale, f"{name}.bias": np.zeros_like(scale)}
    return {part: np.concatenate([arrays[part], second]) for part, second in added.items()}


def as_floats(arrays: Arrays, heads: Sequence[HeadSpec]) -> Arrays:
    floats = dict(arrays)
    for name, array in arrays.items():
        if array.dtype == np.int8:
            floats[name] = array * arrays[f"{name}.scale"][:, None]
            if (step := arrays.get(f"{name}.input_step")) is not None:
                floats[name] /= np.tile(step, array.shape[1] // len(step))
    for head in heads:
        for name in (f"{head.column}/output", f"{head.column}/output.bias"):
            floats[name] = floats[name].reshape(-1, len(head.actions), *floats[name].shape[1:]).sum(axis=0)
    return floats
