cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ._buffer cimport Buffer


cdef extern from "Python.h" nogil:
    # A table look-up that touches no Python object.
    bint is_space "Py_UNICODE_ISSPACE"(uint32_t c)


cdef struct Span:
    int32_t start
    int32_t end


@cython.final
cdef class Strings:
    # Stretches of one text. Every span is checked to lie inside it.
    cdef readonly str text
    cdef readonly object spans
    cdef readonly int count
    cdef bytes utf32
    cdef tuple cached_items
    cdef const uint32_t* chars
    cdef const Span* span

    cdef int point_at(self, spans) except -1


@cython.final
cdef class Writer:
    # Text that grows without the GIL.
    cdef Buffer buffer
    cdef size_t length

    cdef uint32_t* extend(self, size_t count) except NULL nogil
    cdef int put(self, const uint32_t* chars, Span span) except -1 nogil
    cdef int put_field(self, const uint32_t* chars, Span span) except -1 nogil
    cdef int put_char(self, uint32_t c) except -1 nogil
    cdef int put_ascii(self, const char* text) except -1 nogil
    cdef int put_number(self, size_t number) except -1 nogil
    cdef str text(self)


# A copy of `size` bytes as rows of int32.
cdef object int_rows(const void* data, size_t size, int columns)


cdef inline uint64_t mix(uint64_t state, uint64_t value) noexcept nogil:
    # One round of a running hash, for inputs too short to repay a call to murmurhash.
    state = (state ^ value) * 0xc6a4a7935bd1e995ULL
    return state ^ (state >> 32)
