cimport cython


@cython.final
cdef class Buffer:
    # Scratch memory that frees itself. `data` is aligned for vectors, which may read up to 256 bytes past its end.
    cdef void* allocation
    cdef void* data
    cdef size_t capacity

    cdef void* grow(self, size_t size) except NULL nogil

    # Room for `size` bytes. The contents are kept, but may move.
    cdef inline void* reserve(self, size_t size) except NULL nogil:
        return self.data if size < self.capacity else self.grow(size)


# The address of an aligned copy of an array, which lives as long as `owner`.
cdef const void* keep(list owner, array, dtype) except NULL
