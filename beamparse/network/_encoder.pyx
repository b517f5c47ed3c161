"""Embeddings and context layers: the work done once a word."""

cimport cython
from libc.string cimport memset

from ..base._buffer cimport keep
from ..kernels._dense cimport chosen_kernels, prefetch

import numpy as np

cdef enum:
    # Words whose outputs are held at once. More would not stay in the cache.
    BLOCK = 96


@cython.final
cdef class Layer:
    """A convolution if its window is 3, or else a scan in both directions."""


cdef int add_all_context(
    Layer layer, float* vectors, const int32_t* bounds, int sentences, Buffer scratch, Buffer out
) except -1 nogil:
    """Layer by layer and not sentence by sentence, so that a layer's weights stay in the cache."""
    if layer is None:
        return 0
    cdef int i
    for i in range(sentences):
        if bounds[i] < bounds[i + 1]:
            add_context(
                layer, vectors + <size_t>(bounds[i] - bounds[0]) * layer.dense.inputs, bounds[i + 1] - bounds[i],
                scratch, out,
            )
    return add_all_context(layer.following, vectors, bounds, sentences, scratch, out)


cdef int add_context(Layer layer, float* vectors, int words, Buffer scratch, Buffer out) except -1 nogil:
    cdef size_t width = layer.dense.inputs, half = width // 2, stride = layer.dense.matrix.columns
    cdef const void* inputs = layer.dense.prepare(vectors, words, scratch)
    cdef float* memory = <float*>out.reserve(sizeof(float) * (min(words, BLOCK) + 1) * stride)
    cdef const FloatSteps* steps = layer.dense.kernels.steps
    cdef float* gates = memory + stride
    cdef int block, start, i, count, blocks = (words + BLOCK - 1) // BLOCK
    memset(memory, 0, width * sizeof(float))
    for block in range(blocks):
        start = block * BLOCK
        count = min(words - start, BLOCK)
        layer.dense.multiply(inputs, start, count, gates)
        for i in range(count):
            if layer.dense.window == 3:
                steps.add_positive(vectors + (start + i) * width, gates + i * stride, width)
            else:
                steps.scan_step(vectors + (start + i) * width, memory, gates + i * stride, width, half)
    if layer.dense.window == 3:
        return 0
    for block in range(blocks - 1, -1, -1):
        start = block * BLOCK
        count = min(words - start, BLOCK)
        # Computing a long sentence's gates twice is faster than fetching them from memory.
        if block < blocks - 1:
            layer.dense.multiply(inputs, start, count, gates)
        for i in range(count - 1, -1, -1):
            steps.scan_step(
                vectors + (start + i) * width + half, memory + half, gates + i * stride + half, width, width - half
            )
    return 0


@cython.final
cdef class Encoder:
    def __init__(self, table, row_scale, places, layers):
        self.owned, self.steps = [], chosen_kernels().steps
        self.rows, self.row_width = table.shape
        self.attributes, self.width = len(places), max([offset + width for offset, width in places])
        cdef const int8_t[:, ::1] byte_view
        cdef const float[:, ::1] float_view
        if table.size == 0 or any([offset < 0 or not 0 < width <= self.row_width for offset, width in places]):
            raise ValueError("the embeddings do not fit the encoder")
        # The table is most of a model, so it is shared and not copied.
        self.table = table
        if table.dtype == np.int8:
            if row_scale.shape != (self.rows,):
                raise ValueError("the embeddings' scales do not fit them")
            byte_view = table
            self.bytes = &byte_view[0, 0]
            self.row_scale = <const float*>keep(self.owned, row_scale, np.float32)
        else:
            float_view = table
            self.floats = &float_view[0, 0]
        self.places = <const Place*>keep(self.owned, places, np.int32)
        cdef Layer layer
        for dense in reversed(layers):
            layer = Layer()
            layer.dense, layer.following = <Dense?>dense, self.first
            sizes = dense.inputs, dense.window * dense.outputs
            if dense.window not in (1, 3) or sizes != (self.width, 3 * self.width):
                raise ValueError("a context layer does not fit the encoder")
            self.first = layer

    cdef float* encode(
        self, const int32_t* rows, const int32_t* bounds, int sentences, Buffer scratch, Buffer gates, Buffer out
    ) except NULL nogil:
        cdef int words = bounds[sentences] - bounds[0]
        cdef size_t size = sizeof(float) * words * self.width, row, i, a, c, total = <size_t>words * self.attributes
        cdef float* vectors = <float*>out.reserve(size)
        cdef float* place
        cdef size_t ahead = 2 * self.attributes
        memset(vectors, 0, size)
        for i in range(<size_t>words):
            for a in range(<size_t>self.attributes):
                row = rows[i * self.attributes + a]
                place = vectors + i * self.width + self.places[a].offset
                if self.bytes == NULL:
                    for c in range(<size_t>self.places[a].width):
                        place[c] += self.floats[row * self.row_width + c]
                    continue
                self.steps.add_bytes(
                    place, self.bytes + row * self.row_width, self.row_scale[row], self.places[a].width
                )
                if ahead < total:
                    row = rows[ahead]
                    prefetch(self.row_scale + row)
                    for c in range(0, <size_t>self.row_width + 63, 64):
                        prefetch(self.bytes + row * self.row_width + c)
                ahead += 1
        add_all_context(self.first, vectors, bounds, sentences, scratch, gates)
        return vectors
