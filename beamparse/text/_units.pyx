"""Cut text into units, the smallest pieces that the segmenter joins into tokens."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..base._buffer cimport Buffer
from ..base._strings cimport Span, Strings, int_rows, is_space
from ..base._unicode cimport ATTACHES, CASED, DIGIT, INVISIBLE, LEADS, MARK, PICTURE, SPACE, Character, character
from ..network._attributes cimport SPACE_AFTER, SPACE_BEFORE, USAGE_SHIFT
from ._addresses cimport mail_address_end, tag_end, web_address_end
from ._lines cimport Unit, judge_line_ends

import numpy as np

UNIT_FORMAT = 2
# Kinds of character whose runs may be one unit. Training chooses those that its treebank seldom splits.
RUN_CLASSES = ("cased letter", "caseless letter", "digit")
SPACE_CLASS = SPACE
# A unit's usage is the top of its hints. These two show in its characters, and text/usage.py has the others.
USAGE_STEP = 1 << USAGE_SHIFT
ADDRESS_USAGE, PICTURE_USAGE = <int>IS_ADDRESS, <int>IS_PICTURE

cdef enum:
    IS_ADDRESS = 1
    IS_PICTURE = 2

cdef enum:
    ZERO_WIDTH_SPACE = 0x200B
    JOINER = 0x200D
    BYTE_ORDER_MARK = 0xFEFF


cdef inline bint is_flag_letter(uint32_t c) noexcept nogil:
    return 0x1F1E6 <= c <= 0x1F1FF


cdef inline bint is_gap(uint32_t c) noexcept nogil:
    return character(c).kind == SPACE or character(c).flags & INVISIBLE


cdef inline bint is_alphanumeric(uint32_t c) noexcept nogil:
    return character(c).kind <= DIGIT


cdef int cluster_end(const uint32_t* chars, int at, int end) noexcept nogil:
    """The end of what a reader sees as one character: an emoji sequence, a conjunct, a letter with its marks."""
    cdef bint leads = character(chars[at]).flags & LEADS
    cdef unsigned flags
    at += 1 + (at + 1 < end and is_flag_letter(chars[at]) and is_flag_letter(chars[at + 1]))
    while at < end and not is_space(chars[at]):
        flags = character(chars[at]).flags
        if not (leads or flags & ATTACHES):
            break
        leads = flags & LEADS or (leads and flags & ATTACHES)
        at += 1
    return at


cdef int run_end(const uint32_t* chars, int at, int end, unsigned runs) noexcept nogil:
    """Digits continue a run of cased letters, as in B12, and invisible characters inside a run are part of it."""
    cdef int kind = character(chars[at]).kind, following
    cdef unsigned continuing = runs & 1 << kind
    if kind == CASED and continuing:
        continuing |= runs & 1 << DIGIT
    while True:
        following = at = cluster_end(chars, at, end)
        while following < end and character(chars[following]).flags & INVISIBLE:
            if chars[following] == ZERO_WIDTH_SPACE:
                return at
            following += 1
        if following == end or not continuing >> character(chars[following]).kind & 1:
            return at
        at = following


cdef Unit next_unit(const uint32_t* chars, int at, Span passage, unsigned runs) noexcept nogil:
    cdef const Character* first = character(chars[at])
    cdef int end = run_end(chars, at, passage.end, runs), address = at
    cdef bint starts_word = at == passage.start or character(chars[at - 1]).kind not in (CASED, DIGIT)
    if starts_word and end < passage.end and not is_space(chars[end]):
        address = web_address_end(chars, at, passage.end, True)
        if address == at:
            address = max(mail_address_end(chars, at, passage.end), tag_end(chars, at, passage.end))
    if address > end:
        return Unit(at, cluster_end(chars, address - 1, passage.end), IS_ADDRESS << USAGE_SHIFT)
    return Unit(at, end, IS_PICTURE << USAGE_SHIFT if first.flags & PICTURE else 0)


cdef Unit next_unit_in_format_1(const uint32_t* chars, int at, Span passage, unsigned runs) noexcept nogil:
    cdef int kind = character(chars[at]).kind, following
    cdef int end = max(web_address_end(chars, at, passage.end, False), at + 1)
    end += end < passage.end and is_flag_letter(chars[end - 1]) and is_flag_letter(chars[end])
    while end < passage.end:
        following = character(chars[end]).kind
        if following == SPACE or not (
            (following == kind and runs >> kind & 1) or following == MARK or chars[end - 1] == JOINER
        ):
            break
        end += 1
    return Unit(at, end, 0)


cdef int start_in_format_1(const uint32_t* chars, Span passage) noexcept nogil:
    """The only invisible character that it passes over is a byte-order mark before a passage's first word."""
    cdef int at
    if passage.start < passage.end and chars[passage.start] == BYTE_ORDER_MARK:
        for at in range(passage.start + 1, passage.end):
            if not is_space(chars[at]):
                return at
    return passage.start


cdef bint is_spaced(const uint32_t* chars, int start, int end) noexcept nogil:
    """Whether the gap between two units reads as a space."""
    cdef int at
    for at in range(start, end):
        if is_space(chars[at]):
            return True
    return start < end and is_alphanumeric(chars[start - 1]) and is_alphanumeric(chars[end])


cdef void add_spacing(const uint32_t* chars, Unit* units, int count) noexcept nogil:
    cdef int i
    units[count - 1].hints |= SPACE_AFTER
    for i in range(1, count):
        if is_spaced(chars, units[i - 1].end, units[i].start):
            units[i - 1].hints |= SPACE_AFTER
            units[i].hints |= SPACE_BEFORE


def character_classes(Strings text not None):
    """For each character, its index in RUN_CLASSES, or SPACE_CLASS, or a larger number."""
    result = np.empty(len(text.text), np.uint8)
    cdef uint8_t[::1] view = result
    cdef Py_ssize_t i
    for i in range(view.shape[0]):
        view[i] = character(text.chars[i]).kind
    return result


def cut_units(Strings passages not None, const int32_t[::1] columns not None, run_classes, int unit_format=UNIT_FORMAT):
    """The units, the bounds of each passage among them, and each unit's hints, which _attributes.pxd describes."""
    if not 1 <= unit_format <= UNIT_FORMAT:
        raise ValueError("the segmenter's units have an unknown format")
    if columns.shape[0] != passages.count:
        raise ValueError("the columns do not fit the passages")
    cdef unsigned runs = sum({1 << RUN_CLASSES.index(name) for name in run_classes})
    cdef Buffer found = Buffer(), lines = Buffer()
    bounds = np.zeros(passages.count + 1, np.int32)
    cdef int32_t[::1] view = bounds
    cdef const uint32_t* chars = passages.chars
    cdef Unit* units = NULL
    cdef Span passage
    cdef int index, at, first, count = 0
    cdef bint is_old = unit_format == 1
    with nogil:
        for index in range(passages.count):
            passage, first = passages.span[index], count
            at = start_in_format_1(chars, passage) if is_old else passage.start
            while at < passage.end:
                if is_space(chars[at]) if is_old else is_gap(chars[at]):
                    at += 1
                    continue
                units = <Unit*>found.reserve(sizeof(Unit) * (count + 1))
                if is_old:
                    units[count] = next_unit_in_format_1(chars, at, passage, runs)
                else:
                    units[count] = next_unit(chars, at, passage, runs)
                at, count = units[count].end, count + 1
            view[index + 1] = count
            if count == first:
                continue
            add_spacing(chars, units + first, count - first)
            if not is_old or units[first].start == passage.start or is_space(chars[units[first].start - 1]):
                units[first].hints |= SPACE_BEFORE
            if not is_old:
                judge_line_ends(chars, passage, columns[index], units + first, count - first, lines)
    rows = int_rows(found.data, sizeof(Unit) * count, 3)
    return passages.at(rows[:, :2]), bounds, rows[:, 2].copy()
