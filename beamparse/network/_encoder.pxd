cimport cython
from libc.stdint cimport int8_t, int32_t

from .._buffer cimport Buffer
from ._dense cimport Dense


@cython.final
cdef class Layer:
    cdef Dense dense
    cdef Layer following


@cython.final
cdef class Encoder:
    cdef readonly int width, rows, attributes, tagger_count
    cdef object table
    cdef const int8_t* bytes
    cdef const float* floats
    cdef const float* row_scale
    cdef int row_width
    cdef const int32_t* places  # an (offset, width) in the word's vector for each attribute
    cdef const int32_t* tagger_sizes
    cdef Layer first
    cdef readonly Dense slots, taggers
    cdef list owned

    # A vector for each word of some sentences, in `out`. No sentence's vectors depend on another's.
    cdef float* encode(
        self, const int32_t* rows, const int32_t* bounds, int sentences, Buffer scratch, Buffer gates, Buffer out
    ) except NULL nogil
    # Each tagger's choice for each word, in rows that are `stride` apart.
    cdef int tag(
        self, const float* vectors, int words, Buffer scratch, Buffer scores, int32_t* out, int stride
    ) except -1 nogil
