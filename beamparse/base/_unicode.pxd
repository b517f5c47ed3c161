# What a character is. Python's own tables change with its version, and a model's keys and units must not.

from libc.stdint cimport uint16_t, uint32_t


cdef extern from "unicode_table.h":
    ctypedef struct Character:
        unsigned first
        unsigned short kind
        unsigned short flags
        int to_lower
        int to_upper

# Kinds.
cdef enum:
    CASED, CASELESS, DIGIT, SPACE, MARK, OTHER

# Flags.
cdef enum:
    ATTACHES = 1       # in one grapheme cluster with the character before
    LEADS = 2          # in one grapheme cluster with the character after
    INVISIBLE = 4      # steers layout only, as a soft hyphen or a byte-order mark does
    PICTURE = 8        # an emoji, or a sign like one
    COMBINING = 16     # normalising may reorder it
    UNSETTLED = 32     # normalising replaces it
    MAY_COMPOSE = 64   # normalising may merge it into a BASE before it
    BASE = 128
    UNASSIGNED = 256

cdef enum:
    # `normalise` reads the two ends of a longer word, and may write three times as much.
    LONGEST_NORMALISED = 256
    NORMALISED_ROOM = 3 * LONGEST_NORMALISED

cdef const Character* ranges
# Each character's place in `ranges` plus one, or zero until it is first met.
cdef uint16_t* places

cdef int find_range(uint32_t c) noexcept nogil
# Write a word in NFC and without invisible characters, and return its length.
cdef int normalise(const uint32_t* word, int length, uint32_t* out) noexcept nogil
# Put a word in NFC, in place, and return its length. The word has room for `room` characters.
cdef int compose(uint32_t* word, int length, int room) noexcept with gil


cdef inline const Character* character(uint32_t c) noexcept nogil:
    return ranges + (places[c] or find_range(c)) - 1


cdef inline uint32_t to_lower(uint32_t c) noexcept nogil:
    if c < 128:
        return c + 32 if c'A' <= c <= c'Z' else c
    return c + character(c).to_lower


cdef inline uint32_t to_upper(uint32_t c) noexcept nogil:
    return c + character(c).to_upper


cdef inline bint is_apostrophe(uint32_t c) noexcept nogil:
    """The straight one, the curly ones, and the accents that people type for them."""
    return c == c'\'' or c == c'`' or c == 0xB4 or c == 0x2018 or c == 0x2019
