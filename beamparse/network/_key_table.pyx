"""A constant table of hashes, for the vocabulary and the lexicon."""

cimport cython
from libc.string cimport memset

cdef enum:
    # Only keys that are not hashes can spill further than this.
    LONGEST_SPILL = 64


@cython.final
cdef class KeyTable:
    def __cinit__(self, const uint32_t[::1] keys not None, const uint32_t[::1] values not None):
        """No value may be 0. A repeated key keeps its first."""
        if values.shape[0] != keys.shape[0]:
            raise ValueError("the values do not fit the keys")
        self.bucket_count, self.memory = 2 * keys.shape[0] // BUCKET_SIZE + 1, Buffer()
        # The last bucket stays empty, and so ends any search.
        cdef size_t size = sizeof(Bucket) * (self.bucket_count + LONGEST_SPILL + 1)
        self.buckets = <Bucket*>memset(self.memory.reserve(size), 0, size)
        cdef Bucket* bucket
        cdef Py_ssize_t i, place
        for i in range(keys.shape[0]):
            if self.find(keys[i]):
                continue
            bucket, place = <Bucket*>self.bucket_of(keys[i]), 0
            while bucket[place // BUCKET_SIZE].values[place % BUCKET_SIZE]:
                place += 1
            if place >= LONGEST_SPILL * BUCKET_SIZE:
                raise ValueError("the vocabulary's keys are not hashes")
            bucket += place // BUCKET_SIZE
            bucket.keys[place % BUCKET_SIZE], bucket.values[place % BUCKET_SIZE] = keys[i], values[i]
