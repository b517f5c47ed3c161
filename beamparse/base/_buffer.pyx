"""Checked memory for code that runs without the GIL."""

cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove

import numpy as np

cdef enum:
    ALIGNMENT = 64
    SLACK = 256


cdef extern from *:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #define ask_for_huge_pages(start, size) madvise((void *)((size_t)(start) & ~(size_t)4095), size, MADV_HUGEPAGE)
    #else
    #define ask_for_huge_pages(start, size) 0
    #endif
    """
    int ask_for_huge_pages(void* start, size_t size) nogil


cdef int out_of_memory() except -1 with gil:
    raise MemoryError("out of memory")


@cython.final
cdef class Buffer:
    def __dealloc__(self):
        free(self.allocation)

    cdef void* grow(self, size_t size) except NULL nogil:
        cdef size_t capacity = max(size + 1, self.capacity + self.capacity // 2)
        cdef size_t old_offset = <size_t>self.data - <size_t>self.allocation
        cdef char* allocation = <char*>realloc(self.allocation, capacity + ALIGNMENT + SLACK)
        if allocation == NULL:
            out_of_memory()
        # Otherwise a very long sentence spends as long in page faults as in parsing.
        if capacity > 1 << 22:
            ask_for_huge_pages(allocation, capacity)
        cdef size_t offset = (ALIGNMENT - <size_t>allocation % ALIGNMENT) % ALIGNMENT
        if offset != old_offset:
            memmove(allocation + offset, allocation + old_offset, self.capacity)
        self.allocation, self.data, self.capacity = allocation, allocation + offset, capacity
        return self.data


cdef const void* keep(list owner, array, dtype) except NULL:
    cdef const uint8_t[::1] source = np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8)
    cdef Buffer buffer = Buffer()
    cdef void* data = buffer.reserve(source.shape[0])
    if source.shape[0]:
        memcpy(data, &source[0], source.shape[0])
    owner.append(buffer)
    return data
