cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t

from ..base._buffer cimport Buffer


cdef extern from "kernels.h" nogil:
    enum:
        COLUMN_BLOCK
        DEPTH_BLOCK
        LARGEST_WEIGHT

    ctypedef struct Matrix:
        int depth
        int columns
        const void* packed
        const float* floats
        const float* scale
        const float* bias

    ctypedef struct FloatSteps:
        void (*quantise)(const float*, int, const float*, const float*, uint8_t*) noexcept nogil
        void (*multiply_floats)(const Matrix*, const float*, int, int, float*) noexcept nogil
        void (*add_bytes)(float*, const int8_t*, float, int) noexcept nogil
        void (*add)(float*, const float*, int) noexcept nogil
        void (*add_positive)(float*, const float*, int) noexcept nogil
        void (*scan_step)(float*, float*, const float*, int, int) noexcept nogil
        void (*hidden)(const float**, int, int, float*) noexcept nogil
        float (*largest)(const float*, int) noexcept nogil
        int (*at_least)(const float*, int, float, int32_t*) noexcept nogil

    ctypedef struct Kernels:
        const char* name
        int (*is_supported)() noexcept nogil
        size_t (*pack)(const int8_t*, int, int, void*) noexcept nogil
        void (*multiply_bytes)(const Matrix*, const uint8_t*, int, int, float*) noexcept nogil
        const FloatSteps* steps

    void prefetch(const void* address)


# The set that BEAMPARSE_ISA names, or else the fastest. What is built from it keeps it.
cdef const Kernels* chosen_kernels() except NULL


@cython.final
cdef class Dense:
    # An affine layer over a window of rows. Its output rows are `matrix.columns` floats apart.
    cdef Matrix matrix
    cdef const Kernels* kernels
    cdef readonly int inputs, outputs, window
    cdef const float* input_scale
    cdef const float* input_zero
    cdef const float* zeros
    cdef list owned

    cdef int pack(self, weights) except -1
    cdef float* apply(self, const float* rows, int count, Buffer scratch, Buffer out) except NULL nogil
    # The two halves of `apply`: a copy of the rows as the kernels read them, then the outputs for some of them.
    cdef const void* prepare(self, const float* rows, int count, Buffer scratch) except NULL nogil
    cdef void multiply(self, const void* prepared, size_t first, int count, float* out) noexcept nogil
