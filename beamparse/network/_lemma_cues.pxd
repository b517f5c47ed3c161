cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..base._strings cimport Strings

# What tells the lemmas of one form apart, in the order in which they are asked.
cdef enum:
    NEXT_WORD, LABEL_AND_HEAD_FEATURES, PREVIOUS_WORD_AND_HEAD_TAG, HEAD_TAG, FEATURES, CUE_COUNT


@cython.final
cdef class Surroundings:
    # Sentences with all that a lemma may depend on.
    cdef Strings forms
    cdef const int32_t[::1] bounds
    cdef const int32_t[:] tags, fine_tags, features, heads, labels
    cdef const uint32_t[::1] label_codes

    # A number for one cue of the word at `index`, which is in the sentence from `start` to `end`.
    cdef uint64_t cue(self, int kind, int index, int start, int end) noexcept nogil
