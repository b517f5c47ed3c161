cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..base._buffer cimport Buffer

cdef enum:
    BUCKET_SIZE = 8


# One line of the cache. A free place has the value 0.
cdef struct Bucket:
    uint32_t keys[BUCKET_SIZE]
    uint32_t values[BUCKET_SIZE]


@cython.final
cdef class KeyTable:
    # From hashes to values. A full bucket spills into the next.
    cdef Buffer memory
    cdef Bucket* buckets
    cdef uint32_t bucket_count

    cdef inline const Bucket* bucket_of(self, uint32_t key) noexcept nogil:
        return self.buckets + (<uint64_t>key * self.bucket_count >> 32)

    # The key's value, or 0.
    cdef inline uint32_t find(self, uint32_t key) noexcept nogil:
        cdef const Bucket* bucket = self.bucket_of(key)
        cdef uint32_t value = value_in(bucket, key)
        while value == 0 and bucket.values[BUCKET_SIZE - 1]:
            bucket += 1
            value = value_in(bucket, key)
        return value


cdef inline uint32_t value_in(const Bucket* bucket, uint32_t key) noexcept nogil:
    # Without a branch: where a key lies is too hard for the processor to guess.
    cdef uint32_t value = 0
    cdef int i
    for i in range(BUCKET_SIZE):
        value |= bucket.values[i] & -<int32_t>(bucket.keys[i] == key)
    return value
