"""Between float32 weights and the int8 ones that inference runs."""

import numpy as np

from ..component import Arrays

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
    return arrays | _with_correction(weights, arrays)


def _with_correction(weights: Arrays, arrays: Arrays) -> Arrays:
    """The output layer with a second row for each action, which holds the first row's rounding error.

    The search sums this layer's errors over every step, so they cost more than all the other layers' together.
    """
    error = weights["output"] * arrays["output.input_step"] - arrays["output"] * arrays["output.scale"][:, None]
    rows, scale = _by_row(error, WEIGHT_LEVELS)
    added = {"output": rows, "output.scale": scale, "output.bias": np.zeros_like(scale)}
    return {name: np.concatenate([arrays[name], second]) for name, second in added.items()}


def as_floats(arrays: Arrays, actions: int) -> Arrays:
    floats = dict(arrays)
    for name, array in arrays.items():
        if array.dtype == np.int8:
            floats[name] = array * arrays[f"{name}.scale"][:, None]
            if (step := arrays.get(f"{name}.input_step")) is not None:
                floats[name] /= np.tile(step, array.shape[1] // len(step))
    for name in ("output", "output.bias"):
        floats[name] = floats[name].reshape(-1, actions, *floats[name].shape[1:]).sum(axis=0)
    return floats
