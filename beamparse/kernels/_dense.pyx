"""The affine layer that encoder and beam share, in int8 or float32, and the choice of instruction set."""

cimport cython
from libc.string cimport memcpy, memset

from ..base._buffer cimport keep

import os

import numpy as np

from ..base.errors import BeamparseError


cdef extern from "instruction_sets.h":
    enum:
        KERNEL_COUNT
    const Kernels* ALL_KERNELS[KERNEL_COUNT]

# Each one's place in the table, by name. Asking the processor is slow in a virtual machine, so it is done once.
cdef dict SUPPORTED = {ALL_KERNELS[i].name.decode(): i for i in range(KERNEL_COUNT) if ALL_KERNELS[i].is_supported()}


def instruction_sets():
    """The sets that this processor runs, slowest first."""
    return list(SUPPORTED)


def instruction_set():
    """The set that a model gets if it is loaded now."""
    name = os.environ.get("BEAMPARSE_ISA") or max(SUPPORTED, key=SUPPORTED.get)
    if name not in SUPPORTED:
        raise BeamparseError(f"BEAMPARSE_ISA is {name!r}, but this processor runs only {', '.join(SUPPORTED)}")
    return name


cdef const Kernels* chosen_kernels() except NULL:
    return ALL_KERNELS[<int>SUPPORTED[instruction_set()]]


def padded(array, *shape):
    result = np.zeros(shape, array.dtype)
    result[tuple([slice(size) for size in array.shape])] = array
    return result


@cython.final
cdef class Dense:
    def __init__(self, weights, bias, int window=1, scale=None, input_step=None, input_zero=None):
        """`weights` is [outputs, window * inputs]. In int8, an input x is read as round(x / step) + zero."""
        self.outputs, self.inputs, self.window = len(weights), weights.shape[1] // window, window
        if not weights.size or weights.shape[1] != self.inputs * window or bias.shape != (self.outputs,):
            raise ValueError("a layer's weights and bias do not fit")
        self.owned, self.kernels = [], chosen_kernels()
        cdef int columns = (self.outputs + COLUMN_BLOCK - 1) // COLUMN_BLOCK * COLUMN_BLOCK
        self.matrix.columns = columns
        self.matrix.depth = weights.shape[1]
        self.zeros = <const float*>keep(self.owned, np.zeros(self.inputs), np.float32)
        if weights.dtype == np.int8:
            if (
                scale.shape != bias.shape or {input_step.shape, input_zero.shape} != {(self.inputs,)}
                or weights.min() < -LARGEST_WEIGHT or weights.max() > LARGEST_WEIGHT
                or input_step.min() < 1e-20 or weights.shape[1] > 1 << 16
            ):
                raise ValueError("a layer's quantisation is out of range")
            self.pack(weights)
            self.matrix.scale = <const float*>keep(self.owned, padded(scale, columns), np.float32)
            self.input_scale = <const float*>keep(self.owned, 1 / input_step, np.float32)
            self.input_zero = <const float*>keep(self.owned, input_zero + 0.5, np.float32)
            bias = bias - scale * (weights * np.tile(input_zero.astype(np.int32), window)).sum(axis=1)
        else:
            by_input = padded(weights.T, self.matrix.depth, columns)
            self.matrix.floats = <const float*>keep(self.owned, by_input, np.float32)
        self.matrix.bias = <const float*>keep(self.owned, padded(bias, columns), np.float32)

    cdef int pack(self, weights) except -1:
        self.matrix.depth = (self.matrix.depth + DEPTH_BLOCK - 1) // DEPTH_BLOCK * DEPTH_BLOCK
        cdef const int8_t[:, ::1] plain = padded(weights, self.matrix.columns, self.matrix.depth)
        cdef Buffer packed = Buffer()
        cdef size_t size = self.kernels.pack(&plain[0, 0], self.matrix.columns, self.matrix.depth, NULL)
        self.kernels.pack(&plain[0, 0], self.matrix.columns, self.matrix.depth, packed.reserve(size))
        self.owned.append(packed)
        self.matrix.packed = packed.data
        return 0

    cdef float* apply(self, const float* rows, int count, Buffer scratch, Buffer out) except NULL nogil:
        cdef float* result = <float*>out.reserve(sizeof(float) * count * self.matrix.columns)
        self.multiply(self.prepare(rows, count, scratch), 0, count, result)
        return result

    cdef const void* prepare(self, const float* rows, int count, Buffer scratch) except NULL nogil:
        # With zero rows before and after, each window is one contiguous stretch of memory.
        cdef size_t width = self.inputs, margin = self.window // 2, total = count + 2 * margin, i
        cdef uint8_t* levels
        cdef float* floats
        if self.matrix.packed != NULL:
            levels = <uint8_t*>scratch.reserve(total * width)
            for i in range(total):
                self.kernels.steps.quantise(
                    rows + (i - margin) * width if margin <= i < margin + count else self.zeros,
                    self.inputs, self.input_scale, self.input_zero, levels + i * width,
                )
            return levels
        floats = <float*>scratch.reserve(sizeof(float) * total * width)
        memset(floats, 0, sizeof(float) * total * width)
        memcpy(floats + margin * width, rows, sizeof(float) * count * width)
        return floats

    cdef void multiply(self, const void* prepared, size_t first, int count, float* out) noexcept nogil:
        cdef size_t start = first * self.inputs
        if self.matrix.packed != NULL:
            self.kernels.multiply_bytes(&self.matrix, <uint8_t*>prepared + start, count, self.inputs, out)
        else:
            self.kernels.steps.multiply_floats(&self.matrix, <float*>prepared + start, count, self.inputs, out)

    @property
    def instruction_set(self):
        return self.kernels.name.decode()

    def __call__(self, const float[:, ::1] rows not None):
        if rows.shape[1] != self.inputs or rows.shape[0] == 0:
            raise ValueError("the rows do not fit the layer")
        cdef Buffer out = Buffer()
        cdef float* result = self.apply(&rows[0, 0], rows.shape[0], Buffer(), out)
        return np.array(<float[:rows.shape[0], :self.matrix.columns]>result)[:, :self.outputs]
