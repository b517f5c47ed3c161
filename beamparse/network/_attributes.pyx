"""What the network sees of a word: hashes of its form, affixes and shape."""

cimport cython
from libc.stdint cimport uint64_t
from murmurhash.mrmr cimport hash64

from .._strings cimport Span, is_digit, is_letter, mix, to_lower
from ._dense cimport keep, prefetch

from unicodedata import normalize

import numpy as np

# Saved models depend on this order and on every hash below.
NAMES = (
    "lower", "form", "shape", "capitals", "prefix1", "prefix2", "prefix3",
    "suffix1", "suffix2", "suffix3", "suffix4", "suffix5", "hint", "hint_pair", "pair", "triple", "shape_pair",
)

cdef enum:
    LOWER, FORM, SHAPE, CAPITALS, PREFIX
    SUFFIX = PREFIX + 3
    HINT = SUFFIX + 5
    HINT_PAIR, PAIR, TRIPLE, SHAPE_PAIR, ATTRIBUTE_COUNT

cdef enum:
    # Of a longer word only the two ends are read.
    LONGEST = 32


cdef inline uint32_t plain(uint32_t c) noexcept nogil:
    """Typographic and full-width marks as a keyboard has them."""
    if c < c'`':
        return c
    if 0xFF01 <= c <= 0xFF5E:
        return c - 0xFEE0
    if c == 0x2018 or c == 0x2019 or c == 0xB4 or c == c'`':
        return c'\''
    if 0x201C <= c <= 0x201E:
        return c'"'
    return c'-' if 0x2010 <= c <= 0x2013 else c


cdef inline bint composes(uint32_t c) noexcept nogil:
    """Whether this is a separate accent, Hangul vowel or final, or kana voicing mark."""
    return c >= 0x300 and (c <= 0x36F or 0x1160 <= c <= 0x11FF or c == 0x3099 or c == 0x309A)


cdef int compose(uint32_t* word, int length) noexcept with gil:
    composed = normalize("NFC", "".join([chr(word[i]) for i in range(length)]))[:LONGEST]
    for i, character in enumerate(composed):
        word[i] = ord(character)
    return len(composed)


cdef inline int read_word(const uint32_t* chars, Span span, uint32_t* out) noexcept nogil:
    cdef int i, length = min(span.end - span.start, LONGEST)
    cdef bint decomposed = False
    for i in range(length):
        out[i] = plain(chars[span.start + i if i < LONGEST // 2 else span.end - length + i])
        decomposed |= composes(out[i])
    if decomposed:
        length = compose(out, length)
    if length != 1 and length != 2 and length != 5:
        return length
    # Other spellings of one mark, the Penn Treebank's among them.
    if length == 1 and out[0] == 0x2014:
        out[0] = out[1] = c'-'
        return 2
    if length == 1 and out[0] == 0x2026:
        out[0] = out[1] = out[2] = c'.'
        return 3
    if length == 2 and out[0] == out[1] == c'\'':
        out[0] = c'"'
        return 1
    if length == 5 and out[0] == out[4] == c'-' and out[3] == c'B' and (out[1] == c'L' or out[1] == c'R'):
        out[0] = c'(' if out[1] == c'L' else c')'
        return 1
    return length


cdef void describe(const uint32_t* chars, Span span, uint64_t* values) noexcept nogil:
    cdef uint32_t word[LONGEST]
    cdef uint32_t lower[LONGEST]
    cdef int i, length = read_word(chars, span, word), repeats = 0, capitals = 0, letters = 0
    cdef uint32_t c, kind, last_kind = 0
    cdef uint64_t shape = 1, affix = 1
    for i in range(length):
        c = word[i]
        lower[i] = to_lower(c)
        if lower[i] != c:
            kind = c'X'
            capitals += 1
        elif (c'a' <= c <= c'z') or (c >= 128 and is_letter(c)):
            kind = c'x'
            letters += 1
        elif (c'0' <= c <= c'9') or (c >= 128 and is_digit(c)):
            kind = lower[i] = c'0'
        else:
            kind = c
        repeats = repeats + 1 if kind == last_kind else 0
        last_kind = kind
        if repeats < 4:
            shape = mix(shape, kind)
    values[LOWER] = hash64(lower, length * sizeof(uint32_t), 0)
    values[FORM] = hash64(word, length * sizeof(uint32_t), 0)
    values[SHAPE] = shape
    values[CAPITALS] = 0 if capitals == 0 else 1 if letters == 0 else 2 if capitals == 1 and word[0] != lower[0] else 3
    for i in range(3):
        affix = mix(affix, lower[i] if i < length else 0)
        values[PREFIX + i] = affix
    affix = 1
    for i in range(5):
        affix = mix(affix, lower[length - 1 - i] if i < length else 0)
        values[SUFFIX + i] = affix


cdef int check_batch(Strings words, const int32_t[::1] bounds, const int32_t[::1] hints) except -1:
    cdef Py_ssize_t i, last = bounds.shape[0] - 1
    if last < 0 or bounds[0] != 0 or bounds[last] != words.count:
        raise ValueError("the bounds do not cover the words")
    for i in range(last):
        if bounds[i] > bounds[i + 1]:
            raise ValueError("the bounds are out of order")
    if hints is not None and hints.shape[0] != words.count:
        raise ValueError("the hints do not fit the words")
    return 0


@cython.final
cdef class Attributes:
    def __init__(self, names, known=()):
        """The known keys get the rows after the first len(names), in order."""
        cdef const uint32_t[::1] keys = np.ascontiguousarray(known, np.uint32)
        self.count, self.rows = len(names), len(names) + keys.shape[0]
        if not 0 < self.count <= ATTRIBUTE_COUNT or keys.shape[0] > 1 << 26:
            raise ValueError("too many or too few attributes")
        self.owned = []
        self.chosen = <const int32_t*>keep(self.owned, [NAMES.index(name) for name in names], np.int32)
        self.mask = (2 << int(keys.shape[0] * 1.25 + 1).bit_length() - 1) - 1
        # Open addressing over (key, row) pairs; row 0 marks a free slot.
        cdef uint32_t* slots = <uint32_t*>keep(self.owned, np.zeros(2 * (self.mask + 1), np.uint32), np.uint32)
        cdef uint32_t slot
        cdef size_t probes = 0
        cdef Py_ssize_t i
        for i in range(keys.shape[0]):
            slot = keys[i] & self.mask
            while slots[2 * slot + 1]:
                slot = (slot + 1) & self.mask
                probes += 1
            if probes > 100 * <size_t>self.rows:
                raise ValueError("the vocabulary's keys are not hashes")
            slots[2 * slot], slots[2 * slot + 1] = keys[i], self.count + i
        self.slots = slots

    cdef void write_keys(self, Strings words, int start, int end, const int32_t* hints, uint32_t* out) noexcept nogil:
        cdef uint64_t both[2][ATTRIBUTE_COUNT]
        cdef uint64_t* values
        cdef uint64_t* following
        cdef uint64_t previous = 0
        cdef int i, a
        if start < end:
            describe(words.chars, words.span[start], both[start % 2])
        for i in range(start, end):
            values, following = both[i % 2], both[1 - i % 2]
            following[LOWER] = following[SHAPE] = following[HINT] = 0
            if i + 1 < end:
                describe(words.chars, words.span[i + 1], following)
                following[HINT] = 1 + <uint64_t>hints[i + 1] if hints else 0
            values[HINT] = 1 + <uint64_t>hints[i] if hints else 0
            values[HINT_PAIR] = mix(mix(1, values[HINT]), following[HINT])
            values[PAIR] = mix(mix(1, values[LOWER]), following[LOWER])
            values[TRIPLE] = mix(values[PAIR], previous)
            values[SHAPE_PAIR] = mix(mix(values[SHAPE], values[HINT]), following[SHAPE])
            previous = values[LOWER]
            for a in range(self.count):
                out[a] = <uint32_t>mix(mix(1, self.chosen[a] + 2), values[self.chosen[a]])
                prefetch(self.slots + 2 * (out[a] & self.mask))
            out += self.count

    cdef void look_up(self, uint32_t* keys, int words) noexcept nogil:
        cdef uint32_t slot
        cdef int _, a
        for _ in range(words):
            for a in range(self.count):
                slot = keys[a] & self.mask
                while self.slots[2 * slot] != keys[a] and self.slots[2 * slot + 1]:
                    slot = (slot + 1) & self.mask
                keys[a] = self.slots[2 * slot + 1] or a
            keys += self.count

    def keys(self, Strings words not None, const int32_t[::1] bounds not None, const int32_t[::1] hints=None):
        check_batch(words, bounds, hints)
        keys = np.empty((words.count, self.count), np.uint32)
        cdef uint32_t[:, ::1] view = keys
        cdef const int32_t* first_hint = NULL
        if hints is not None and words.count:
            first_hint = &hints[0]
        cdef Py_ssize_t i
        for i in range(bounds.shape[0] - 1):
            if bounds[i] < bounds[i + 1]:
                self.write_keys(words, bounds[i], bounds[i + 1], first_hint, &view[bounds[i], 0])
        return keys

    def rows_of(self, keys):
        rows = np.array(keys, np.uint32).reshape(-1, self.count)
        cdef uint32_t[:, ::1] view = rows
        if view.shape[0]:
            self.look_up(&view[0, 0], view.shape[0])
        return rows.view(np.int32)
