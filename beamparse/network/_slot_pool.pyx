"""A long sentence's shares of the hidden layer, computed as the search reaches them. All would not fit the cache."""

cimport cython
from libc.string cimport memset

from .._state cimport NONE

cdef enum:
    BLOCK = 24
    ROWS = 400


@cython.final
cdef class SlotPool:
    def __cinit__(self, Dense layer not None):
        self.layer = layer
        self.table, self.scratch, self.word_rows, self.row_words = Buffer(), Buffer(), Buffer(), Buffer()

    cdef const float* start(self, const float* vectors, int length, int most_needed) except NULL nogil:
        self.vectors, self.length, self.used, self.furthest = vectors, length, 0, 0
        self.capacity = ROWS + BLOCK + most_needed
        self.table.reserve(sizeof(float) * self.capacity * self.layer.matrix.columns)
        self.row_words.reserve(sizeof(int32_t) * self.capacity)
        memset(self.word_rows.reserve(sizeof(int32_t) * length), 0, sizeof(int32_t) * length)
        return <float*>self.table.data

    cdef const int32_t* provide(self, const int32_t* features, int states, int slots, int stride) except NULL nogil:
        cdef const int32_t* rows = <int32_t*>self.word_rows.data
        cdef int state, slot, word
        cdef bint advanced = False
        # When it is full the pool starts afresh, and the few words still in use are computed again.
        if self.used + BLOCK + states * slots > self.capacity:
            self.used = 0
        for state in range(states):
            for slot in range(slots):
                word = features[state * stride + slot]
                if word != NONE and (rows[word] >= self.used or (<int32_t*>self.row_words.data)[rows[word]] != word):
                    # The words after the furthest one will be needed next.
                    if word >= self.furthest and not advanced:
                        advanced = True
                        self.compute(word, min(BLOCK, self.length - word))
                    else:
                        self.compute(word, 1)
                self.furthest = max(self.furthest, word)
        return rows

    cdef int compute(self, int word, int count) except -1 nogil:
        cdef int i
        self.layer.multiply(
            self.layer.prepare(self.vectors + <size_t>word * self.layer.inputs, count, self.scratch), 0, count,
            <float*>self.table.data + <size_t>self.used * self.layer.matrix.columns,
        )
        for i in range(count):
            (<int32_t*>self.word_rows.data)[word + i] = self.used + i
            (<int32_t*>self.row_words.data)[self.used + i] = word + i
        self.used += count
        return 0
