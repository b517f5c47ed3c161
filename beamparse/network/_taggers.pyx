"""Labels that are chosen straight from each word's vector, without a search."""

cimport cython

from ..base._buffer cimport keep
from ..kernels._dense cimport FloatSteps

import numpy as np

cdef enum:
    # Words whose scores are held at once. More would not stay in the cache.
    BLOCK = 96


@cython.final
cdef class Taggers:
    def __init__(self, Dense layer not None, sizes):
        """The layer scores all the taggers' labels, one tagger after another."""
        if min(sizes) < 1 or (layer.outputs, layer.window) != (sum(sizes), 1):
            raise ValueError("the taggers' layer does not fit their labels")
        self.layer, self.count, self.owned = layer, len(sizes), []
        self.sizes = <const int32_t*>keep(self.owned, sizes, np.int32)

    cdef int tag(
        self, const float* vectors, int words, Buffer scratch, Buffer scores, int32_t* out, size_t stride
    ) except -1 nogil:
        cdef const FloatSteps* steps = self.layer.kernels.steps
        cdef const float* row
        cdef int i, tagger, size, block, start, count, found
        cdef int32_t* places
        for block in range((words + BLOCK - 1) // BLOCK):
            start = block * BLOCK
            count = min(BLOCK, words - start)
            self.layer.apply(vectors + <size_t>start * self.layer.inputs, count, scratch, scores)
            places = <int32_t*>scratch.reserve(sizeof(int32_t) * self.layer.outputs)
            for i in range(count):
                row = <const float*>scores.data + i * self.layer.matrix.columns
                for tagger in range(self.count):
                    size = self.sizes[tagger]
                    found = steps.at_least(row, size, steps.largest(row, size), places)
                    out[tagger * stride + start + i] = places[0] if found else 0
                    row += size
        return 0
