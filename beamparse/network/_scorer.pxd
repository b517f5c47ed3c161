from libc.stdint cimport int32_t

from ..base._buffer cimport Buffer
from ..kernels._dense cimport FloatSteps
from .._state cimport Sentence, TransitionSystem


cdef class Scorer:
    cdef readonly TransitionSystem system
    cdef const FloatSteps* steps
    cdef int stride
    cdef readonly int slot_width  # floats that it reads from each word of `Sentence.slots`
    cdef readonly int attributes  # values that it reads from each word of `Sentence.rows`

    # A score for every action of `count` states, in rows that are `stride` apart.
    cdef float* score(
        self, const Sentence* sentence, const int32_t* features, int count, Buffer hidden, Buffer scratch, Buffer out
    ) except NULL nogil
