"""What the network sees of a word: hashes of its form, affixes and shape."""

cimport cython
from libc.stdint cimport uint64_t
from murmurhash.mrmr cimport hash64

from ..base._strings cimport Span, mix
from ..base._unicode cimport (
    CASED, CASELESS, DIGIT, NORMALISED_ROOM, character, compose, is_apostrophe, normalise, to_lower
)
from ..base._buffer cimport keep
from ..kernels._dense cimport prefetch

import numpy as np

# Saved models depend on this order and on every hash below.
NAMES = (
    "lower", "form", "shape", "capitals", "prefix1", "prefix2", "prefix3",
    "suffix1", "suffix2", "suffix3", "suffix4", "suffix5", "hint", "hint_pair", "pair", "triple", "shape_pair",
    "line_end", "usage",
)
# How words are read before they are hashed. A model keeps the format that it was first trained with.
KEY_FORMAT = 2

cdef enum:
    LOWER, FORM, SHAPE, CAPITALS, PREFIX
    SUFFIX = PREFIX + 3
    HINT = SUFFIX + 5
    HINT_PAIR, PAIR, TRIPLE, SHAPE_PAIR, LINE_END, USAGE, ATTRIBUTE_COUNT

cdef enum:
    # Of a longer word only the two ends are read.
    LONGEST = 32
    # Fewer words than these with capitals are more likely a name than a headline.
    LEAST_IN_CAPITALS = 3
    LEAST_IN_TITLE_CASE = 4


cdef inline uint32_t plain(uint32_t c) noexcept nogil:
    """Typographic and full-width marks as a keyboard has them."""
    if c < c'`':
        return c
    if 0xFF01 <= c <= 0xFF5E:
        return c - 0xFEE0
    if is_apostrophe(c):
        return c'\''
    if 0x201C <= c <= 0x201E:
        return c'"'
    return c'-' if 0x2010 <= c <= 0x2013 else c


cdef inline bint composes_in_format_1(uint32_t c) noexcept nogil:
    """Whether this is a separate accent, Hangul vowel or final, or kana voicing mark."""
    return c >= 0x300 and (c <= 0x36F or 0x1160 <= c <= 0x11FF or c == 0x3099 or c == 0x309A)


cdef inline int read_ends(const uint32_t* word, int length, uint32_t* out) noexcept nogil:
    cdef int i, count = min(length, LONGEST)
    for i in range(count):
        out[i] = plain(word[i if i < LONGEST // 2 else length - count + i])
    return count


cdef inline int read_letters(const uint32_t* word, int length, int key_format, uint32_t* out) noexcept nogil:
    cdef uint32_t normalised[NORMALISED_ROOM]
    cdef uint32_t bits = 0
    cdef int i
    for i in range(length):
        bits |= word[i]
    if bits < 128:
        return read_ends(word, length, out)
    if key_format > 1:
        return read_ends(normalised, normalise(word, length, normalised), out)
    length = read_ends(word, length, out)
    for i in range(length):
        if composes_in_format_1(out[i]):
            return compose(out, length, LONGEST)
    return length


cdef inline int read_word(const uint32_t* chars, Span span, int key_format, uint32_t* out) noexcept nogil:
    cdef int length = read_letters(chars + span.start, span.end - span.start, key_format, out)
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


cdef bint is_headline(Strings words, int start, int end) noexcept nogil:
    """Whether a sentence is all in capitals, or has a capital on every word and no signs or numbers between them."""
    cdef int i, at, capitalised = 0
    cdef bint has_lower_case = False, has_inner_sign = False
    cdef uint32_t first
    for i in range(start, end):
        first = words.chars[words.span[i].start] if words.span[i].start < words.span[i].end else c'.'
        if character(first).kind != CASED:
            has_inner_sign |= i < end - 1 and not is_apostrophe(first)
        elif to_lower(first) == first:
            return False
        else:
            capitalised += 1
        for at in range(words.span[i].start, words.span[i].end):
            has_lower_case |= character(words.chars[at]).to_upper != 0
    if has_lower_case:
        return capitalised >= LEAST_IN_TITLE_CASE and not has_inner_sign
    return capitalised >= LEAST_IN_CAPITALS


cdef void describe(const uint32_t* chars, Span span, int key_format, bint in_lower, uint64_t* values) noexcept nogil:
    cdef uint32_t word[LONGEST]
    cdef uint32_t lower[LONGEST]
    cdef int i, length = read_word(chars, span, key_format, word), repeats = 0, capitals = 0, letters = 0
    cdef uint32_t c, kind, last_kind = 0
    cdef uint64_t shape = 1, affix = 1
    for i in range(length):
        if in_lower:
            word[i] = to_lower(word[i])
        c = word[i]
        lower[i] = to_lower(c)
        if lower[i] != c:
            kind = c'X'
            capitals += 1
        elif (c'a' <= c <= c'z') or (c >= 128 and character(c).kind in (CASED, CASELESS)):
            kind = c'x'
            letters += 1
        elif (c'0' <= c <= c'9') or (c >= 128 and character(c).kind == DIGIT):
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
    def __init__(self, names, known=(), int key_format=KEY_FORMAT, bint lowers_headlines=False):
        """The known keys get the rows after the first len(names), in order."""
        cdef const uint32_t[::1] keys = np.ascontiguousarray(known, np.uint32)
        self.count, self.rows = len(names), len(names) + keys.shape[0]
        if not 0 < self.count <= ATTRIBUTE_COUNT or keys.shape[0] > 1 << 26:
            raise ValueError("too many or too few attributes")
        if not 1 <= key_format <= KEY_FORMAT:
            raise ValueError("the keys have an unknown format")
        self.owned, self.key_format, self.lowers_headlines = [], key_format, lowers_headlines
        self.chosen = <const int32_t*>keep(self.owned, [NAMES.index(name) for name in names], np.int32)
        self.table = KeyTable(keys, np.arange(self.count, self.rows, dtype=np.uint32))

    cdef void write_keys(self, Strings words, int start, int end, const int32_t* hints, uint32_t* out) noexcept nogil:
        cdef uint64_t both[2][ATTRIBUTE_COUNT]
        cdef uint64_t* values
        cdef uint64_t* following
        cdef uint64_t previous = 0, spacing
        cdef int i, a, hint
        cdef bint in_lower = self.lowers_headlines and is_headline(words, start, end)
        if start < end:
            describe(words.chars, words.span[start], self.key_format, in_lower, both[start % 2])
        for i in range(start, end):
            values, following = both[i % 2], both[1 - i % 2]
            following[LOWER] = following[SHAPE] = following[HINT] = 0
            if i + 1 < end:
                describe(words.chars, words.span[i + 1], self.key_format, in_lower, following)
                following[HINT] = 1 + <uint64_t>hints[i + 1] if hints else 0
            hint = hints[i] if hints else -1
            values[HINT] = 1 + <uint64_t>hint
            values[HINT_PAIR] = mix(mix(1, values[HINT]), following[HINT])
            values[PAIR] = mix(mix(1, values[LOWER]), following[LOWER])
            values[TRIPLE] = mix(values[PAIR], previous)
            spacing = values[HINT] if self.key_format == 1 or hint < 0 else 1 + (hint & SPACING_BITS)
            values[SHAPE_PAIR] = mix(mix(values[SHAPE], spacing), following[SHAPE])
            values[LINE_END], values[USAGE] = hint & LINE_END_BITS, hint >> USAGE_SHIFT
            previous = values[LOWER]
            for a in range(self.count):
                out[a] = <uint32_t>mix(mix(1, self.chosen[a] + 2), values[self.chosen[a]])
                prefetch(self.table.bucket_of(out[a]))
            out += self.count

    cdef void look_up(self, uint32_t* keys, int words) noexcept nogil:
        cdef int _, a
        for _ in range(words):
            for a in range(self.count):
                keys[a] = self.table.find(keys[a]) or a
            keys += self.count

    def keys(self, Strings words not None, const int32_t[::1] bounds not None, const int32_t[::1] hints=None):
        check_batch(words, bounds, hints)
        keys = np.empty((words.count, self.count), np.uint32)
        cdef uint32_t[:, ::1] view = keys
        cdef const int32_t* first_hint = NULL
        if hints is not None and words.count:
            first_hint = &hints[0]
        cdef Py_ssize_t i
        with nogil:
            for i in range(bounds.shape[0] - 1):
                if bounds[i] < bounds[i + 1]:
                    self.write_keys(words, bounds[i], bounds[i + 1], first_hint, &view[bounds[i], 0])
        return keys

    def rows_of(self, keys):
        rows = np.array(keys, np.uint32).reshape(-1, self.count)
        cdef uint32_t[:, ::1] view = rows
        if view.shape[0]:
            with nogil:
                self.look_up(&view[0, 0], view.shape[0])
        return rows.view(np.int32)
