cimport cython
from libc.stdint cimport int32_t, uint32_t

from ..base._strings cimport Strings
from ._key_table cimport KeyTable

# The parts of a segmenter's hints, which say what a unit's characters do not.
cdef enum:
    SPACE_AFTER = 1
    SPACE_BEFORE = 2
    SPACING_BITS = SPACE_AFTER | SPACE_BEFORE
    LINE_END_SHIFT = 2
    LINE_END_BITS = 3 << LINE_END_SHIFT
    USAGE_SHIFT = 4


@cython.final
cdef class Attributes:
    # Turns each word into `count` keys, and each key into a row of the embedding table.
    cdef readonly int count, rows, key_format
    cdef bint lowers_headlines
    cdef const int32_t* chosen
    cdef KeyTable table
    cdef list owned

    cdef void write_keys(self, Strings words, int start, int end, const int32_t* hints, uint32_t* out) noexcept nogil
    # Replaces the keys of `words` words by rows. An unknown key gets the row of its attribute's number.
    cdef void look_up(self, uint32_t* keys, int words) noexcept nogil


# Raise unless `bounds` cuts the words into sentences, and `hints` is None or has a value for each word.
cdef int check_batch(Strings words, const int32_t[::1] bounds, const int32_t[::1] hints) except -1
