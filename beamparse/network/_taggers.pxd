cimport cython
from libc.stdint cimport int32_t

from ..base._buffer cimport Buffer
from ..kernels._dense cimport Dense


@cython.final
cdef class Taggers:
    cdef Dense layer
    cdef readonly int count
    cdef const int32_t* sizes
    cdef list owned

    # Each tagger's choice for each word, in rows that are `stride` apart: one for each tagger.
    cdef int tag(
        self, const float* vectors, int words, Buffer scratch, Buffer scores, int32_t* out, size_t stride
    ) except -1 nogil
