"""Cut text into units, the smallest pieces that the segmenter joins into tokens."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from .._buffer cimport Buffer
from .._strings cimport Span, Strings, int_rows, is_space, to_lower

from unicodedata import category

import numpy as np

# Classes whose runs may be one unit. Training chooses those that its treebank seldom splits.
RUN_CLASSES = ("cased letter", "caseless letter", "digit")

cdef enum:
    UNKNOWN, CASED, CASELESS, DIGIT, SPACE, MARK, OTHER

SPACE_CLASS = SPACE - CASED

cdef enum:
    JOINER = 0x200D

# Filled as characters are met. Threads can only ever write the same value.
cdef uint8_t classes[0x110000]


cdef int learn_class(uint32_t c) except -1 with gil:
    kind = category(chr(c))
    if is_space(c):
        classes[c] = SPACE
    elif kind[0] == "M" or c in (0xAD, 0x200C, JOINER) or 0x1F3FB <= c <= 0x1F3FF or 0xE0020 <= c <= 0xE007F:
        # Soft hyphens, joiners, and emoji's skin tones and tags belong to the character before, as marks do.
        classes[c] = MARK
    else:
        classes[c] = CASELESS if kind in ("Lo", "Lm") else CASED if kind[0] == "L" else DIGIT if kind == "Nd" else OTHER
    return classes[c]


cdef inline int class_of(uint32_t c) except -1 nogil:
    return classes[c] or learn_class(c)


cdef bint starts_with(const uint32_t* chars, int at, int end, const char* prefix) noexcept nogil:
    while prefix[0] and at < end and to_lower(chars[at]) == <uint32_t>prefix[0]:
        at, prefix = at + 1, prefix + 1
    return prefix[0] == 0


cdef int url_end(const uint32_t* chars, int at, int end) except -1 nogil:
    """Where a web address that starts here ends, without the punctuation after it."""
    cdef int last = at, brackets = 0
    cdef uint32_t c
    if not (
        starts_with(chars, at, end, "http://") or starts_with(chars, at, end, "https://")
        or starts_with(chars, at, end, "www.")
    ):
        return at
    while at < end:
        c = chars[at]
        # Caseless scripts run on into the next word without a space.
        if (c <= c' ' or c in (c'"', c'<', c'>')) if c < 127 else class_of(c) not in (CASED, MARK):
            break
        brackets += (c in (c'(', c'[')) - (c in (c')', c']'))
        if brackets < 0:
            break
        at += 1
        if c not in (c'.', c',', c';', c':', c'!', c'?', c'\'', c'(', c'['):
            last = at
    return last


cdef int after_byte_order_mark(const uint32_t* chars, Span passage) noexcept nogil:
    """A mark before a passage's first word counts as white space."""
    cdef int at
    for at in range(passage.start + 1, passage.end if chars[passage.start] == 0xFEFF else 0):
        if not is_space(chars[at]):
            return at
    return passage.start


cdef inline bint is_flag_letter(uint32_t c) noexcept nogil:
    return 0x1F1E6 <= c <= 0x1F1FF


cdef int unit_end(const uint32_t* chars, int at, int end, unsigned runs) except -1 nogil:
    cdef int kind = class_of(chars[at]), following
    at = max(url_end(chars, at, end), at + 1)
    at += at < end and is_flag_letter(chars[at - 1]) and is_flag_letter(chars[at])
    while at < end:
        following = class_of(chars[at])
        if following == SPACE or not (
            (following == kind and runs >> kind & 1) or following == MARK or chars[at - 1] == JOINER
        ):
            break
        at += 1
    return at


def character_classes(Strings text not None):
    """For each character, its index in RUN_CLASSES, or SPACE_CLASS, or a larger number."""
    result = np.empty(len(text.text), np.uint8)
    cdef uint8_t[::1] view = result
    cdef Py_ssize_t i
    for i in range(view.shape[0]):
        view[i] = class_of(text.chars[i]) - CASED
    return result


def cut_units(Strings passages not None, run_classes):
    """The units, the bounds of each passage among them, and hints: 1 for a space after a unit, 2 for one before."""
    cdef unsigned runs = sum({1 << CASED + RUN_CLASSES.index(name) for name in run_classes})
    cdef Buffer found = Buffer()
    bounds = np.zeros(passages.count + 1, np.int32)
    cdef int32_t[::1] view = bounds
    cdef const uint32_t* chars = passages.chars
    cdef int32_t* unit
    cdef Span passage
    cdef int index, at
    cdef size_t count = 0
    with nogil:
        for index in range(passages.count):
            passage = passages.span[index]
            at = after_byte_order_mark(chars, passage)
            while at < passage.end:
                if class_of(chars[at]) == SPACE:
                    at += 1
                    continue
                unit = <int32_t*>found.reserve(3 * sizeof(int32_t) * (count + 1)) + 3 * count
                unit[0], unit[1] = at, unit_end(chars, at, passage.end, runs)
                unit[2] = 2 * (at == passage.start or is_space(chars[at - 1]))
                at = unit[1]
                unit[2] += at == passage.end or is_space(chars[at])
                count += 1
            view[index + 1] = count
    units = int_rows(found.data, 3 * sizeof(int32_t) * count, 3)
    return passages.at(units[:, :2]), bounds, units[:, 2].copy()
