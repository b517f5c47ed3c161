"""Tell the line ends that a writer meant from those that wrapping put in."""

from ..base._unicode cimport CASELESS, DIGIT, character
from ..network._attributes cimport LINE_END_SHIFT, SPACE_AFTER

cdef enum:
    # The width of a text is that of the longest line this near.
    REACH = 3
    # A line may start with a dash by chance, but seldom two lines this near.
    LIST_REACH = 8
    # Wrapping by eye, or in a proportional font, leaves some room in a full line.
    FULL_PERCENT = 85
    NARROWEST = 30
    NARROWEST_USUAL = 50
    WIDEST = 130


cdef struct Line:
    int32_t first_unit
    int32_t length
    int32_t width
    int32_t first_word
    bint has_marker
    bint is_full
    # A single word, such as an address, may overrun any width.
    bint is_one_word


cdef inline bint ends_line(uint32_t c) noexcept nogil:
    return c'\n' <= c <= c'\r' or c == 0x85 or c == 0x2028


cdef int first_word_length(const uint32_t* chars, const Unit* units, int count) noexcept nogil:
    """Scripts without case may break a line after any letter."""
    cdef int last = 0
    while (
        last + 1 < count and not units[last].hints & SPACE_AFTER
        and character(chars[units[last].start]).kind != CASELESS
    ):
        last += 1
    return units[last].end - units[0].start


cdef bint is_list_marker(const uint32_t* word, int length) noexcept nogil:
    """A few signs, or a small number or a letter before a sign: - ## 12. (a)"""
    cdef int i, letters = 0, digits = 0, kind
    if length > 4 or character(word[length - 1]).kind <= DIGIT or word[length - 1] == c',':
        return False
    for i in range(length):
        kind = character(word[i]).kind
        letters += kind < DIGIT
        digits += kind == DIGIT
    return 2 * letters + digits <= 2


cdef int find_lines(
    const uint32_t* chars, Span passage, int column, const Unit* units, int count, Buffer out
) except -1 nogil:
    cdef Line* lines = <Line*>out.reserve(sizeof(Line) * count)
    cdef int i, at, word, found = 0, line_start = passage.start - column
    cdef bint has_marker
    for i in range(count):
        for at in range(units[i - 1].end if i else passage.start, units[i].start):
            if ends_line(chars[at]):
                line_start = at + 1
        if i == 0 or line_start > units[i - 1].end:
            word = first_word_length(chars, units + i, count - i)
            has_marker = is_list_marker(chars + units[i].start, word)
            lines[found] = Line(i, 0, 0, word, has_marker, False, character(chars[units[i].start]).kind != CASELESS)
            found += 1
        elif units[i - 1].hints & SPACE_AFTER:
            lines[found - 1].is_one_word = False
        lines[found - 1].length = units[i].end - line_start
    return found


cdef bint starts_item(const Line* lines, int index, int last) noexcept nogil:
    cdef int i, markers = 0
    if not lines[index].has_marker:
        return False
    for i in range(max(0, index - LIST_REACH), min(last, index + LIST_REACH) + 1):
        markers += lines[i].has_marker
    return markers > 1


cdef int evidence(const Line* lines, int index, int last) noexcept nogil:
    """The last line has no end to judge, so it is neither full nor short."""
    cdef int i, near = 0, full = 0, width = lines[index].width
    if not lines[index].is_full:
        return EARLY
    if not NARROWEST <= width <= WIDEST or starts_item(lines, index + 1, last):
        return ODD
    for i in range(max(0, index - REACH), min(last, index + REACH + 1)):
        near, full = near + 1, full + lines[i].is_full
    # Narrow lines are often alike by chance, so more of them must agree.
    if width < NARROWEST_USUAL:
        return WRAPPED if full == near and near > 2 else FULL
    return WRAPPED if 3 * full >= 2 * near else FULL


cdef int judge_line_ends(
    const uint32_t* chars, Span passage, int column, Unit* units, int count, Buffer scratch
) except -1 nogil:
    cdef int last = find_lines(chars, passage, column, units, count, scratch) - 1, i, j
    cdef size_t needed
    cdef Line* lines = <Line*>scratch.data
    for i in range(last):
        for j in range(max(0, i - REACH), min(last, i + REACH) + 1):
            if j == i or not (lines[j].is_one_word and lines[j].length > NARROWEST):
                lines[i].width = max(lines[i].width, lines[j].length)
        needed = lines[i].length + 1 + lines[i + 1].first_word
        lines[i].is_full = 100 * needed > FULL_PERCENT * <size_t>lines[i].width
    for i in range(last):
        units[lines[i + 1].first_unit - 1].hints |= evidence(lines, i, last) << LINE_END_SHIFT
    return 0
