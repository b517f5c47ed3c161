cimport cython
from libc.stdint cimport int8_t, int32_t

from ..base._buffer cimport Buffer
from ..kernels._dense cimport Dense, FloatSteps


# Where an attribute's embedding is added into a word's vector.
cdef struct Place:
    int32_t offset
    int32_t width


@cython.final
cdef class Layer:
    cdef Dense dense
    cdef Layer following


@cython.final
cdef class Encoder:
    cdef readonly int width, rows, attributes
    cdef const FloatSteps* steps
    cdef object table
    cdef const int8_t* bytes
    cdef const float* floats
    cdef const float* row_scale
    cdef int row_width
    cdef const Place* places
    cdef Layer first
    cdef list owned

    # A vector for each word of some sentences, in `out`. No sentence's vectors depend on another's.
    cdef float* encode(
        self, const int32_t* rows, const int32_t* bounds, int sentences, Buffer scratch, Buffer gates, Buffer out
    ) except NULL nogil
