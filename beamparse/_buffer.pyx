"""Checked memory for code that runs without the GIL."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memmove

cdef enum:
    ALIGNMENT = 64
    SLACK = 256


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
        cdef size_t offset = (ALIGNMENT - <size_t>allocation % ALIGNMENT) % ALIGNMENT
        if offset != old_offset:
            memmove(allocation + offset, allocation + old_offset, self.capacity)
        self.allocation, self.data, self.capacity = allocation, allocation + offset, capacity
        return self.data
