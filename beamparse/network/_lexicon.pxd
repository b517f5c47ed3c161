cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from murmurhash.mrmr cimport hash64

from ..base._strings cimport Strings, mix
from ._key_table cimport KeyTable

# How a lemma is cased. AS_NAME only adds a first capital, and UNGROUPED drops the commas of a number.
cdef enum:
    KEEP, LOWER, TITLE, UPPER, AS_NAME, UNGROUPED

# The kinds of entry. Each is keyed by a text, a UPOS and a number, and holds a rule.
cdef enum:
    AMBIGUOUS       # a form that has entries for cues
    CUE             # a form, with one of the cues of _lemma_cues.pxd
    FORM            # a form, and whether its features are those of an inflected word
    LEMMA           # a lemma, whose rule tells its casing
    ENDING          # the end of a form, and whether it is inflected
    COMMON          # no text, and twice the rank of a common rule, plus one if inflected
    INFLECTED       # no text, and features that inflected words have
    SHAPE           # no text, and a word's shape, whose rule tells the usual casing
    UNTAGGED        # no text: there are entries for ANY_TAG

# The bits of a word's shape.
cdef enum:
    FIRST_CAPITAL = 1
    LATER_CAPITAL = 2
    FIRST_DIGIT = 4

cdef enum:
    NO_RULE = -1
    ANY_TAG = -1
    LONGEST_ENDING = 6


cdef struct Text:
    const uint32_t* chars
    int length


@cython.final
cdef class Lexicon:
    cdef Strings affixes
    # From keys to the numbers of their rules, plus one.
    cdef KeyTable table
    cdef const int32_t* casings
    cdef int rule_count, most_added
    cdef bint has_untagged
    cdef list owned

    # The rule for a key, or NO_RULE.
    cdef inline int entry(self, uint32_t key) noexcept nogil:
        return <int>self.table.find(key) - 1

    # The same for an entry under this tag, or failing that under any.
    cdef inline int find(self, int kind, uint64_t text, int tag, uint64_t number) noexcept nogil:
        cdef int rule = self.entry(entry_key(kind, text, tag, number))
        if rule == NO_RULE and self.has_untagged:
            return self.entry(entry_key(kind, text, ANY_TAG, number))
        return rule

    # If `compared` has the rule's affixes, write `word` with them changed and return the length. Otherwise return -1.
    cdef int edit(self, int rule, Text compared, const uint32_t* word, uint32_t* out) noexcept nogil


# Write a form as the lexicon knows it, but with its capitals. `out` has NORMALISED_ROOM.
cdef int write_plain(Text form, uint32_t* out) noexcept nogil
# Change the case of a word in place, and return its length.
cdef int recase(uint32_t* word, int length, int casing) noexcept nogil
cdef int shape_of(Text word) noexcept nogil


cdef inline uint64_t text_hash(Text text) noexcept nogil:
    return hash64(<void*>text.chars, text.length * sizeof(uint32_t), 0)


cdef inline uint32_t entry_key(int kind, uint64_t text, int tag, uint64_t number) noexcept nogil:
    return <uint32_t>mix(mix(mix(text, kind + 1), tag + 2), number + 1)
