cimport cython
from libc.stdint cimport int32_t

from ..base._buffer cimport Buffer
from ..kernels._dense cimport Dense


@cython.final
cdef class SlotPool:
    cdef Dense layer
    cdef const float* vectors
    cdef int length, capacity, used, furthest
    cdef Buffer table, scratch, word_rows, row_words

    # Start on a sentence. `most_needed` bounds the words that one call of `provide` asks for.
    # Returns the table, whose rows `provide` names.
    cdef const float* start(self, const float* vectors, int length, int most_needed) except NULL nogil
    # Each word's row of `table`. It is valid for the words among the first `slots` features of these states.
    cdef const int32_t* provide(self, const int32_t* features, int states, int slots, int stride) except NULL nogil
    cdef int compute(self, int word, int count) except -1 nogil
