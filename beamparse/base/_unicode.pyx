"""Character properties and normalisation, fixed at one version of Unicode."""

from unicodedata import normalize


cdef extern from "unicode_table.h":
    enum:
        RANGE_COUNT
    const Character* RANGES

# Threads can only ever write the same value.
cdef uint16_t known_places[0x110000]
ranges, places = RANGES, known_places

INVISIBLES = "".join([
    chr(c) for i in range(RANGE_COUNT - 1) if RANGES[i].flags & INVISIBLE
    for c in range(RANGES[i].first, RANGES[i + 1].first)
])


cdef int find_range(uint32_t c) noexcept nogil:
    cdef int low = 0, high = RANGE_COUNT, middle
    while high - low > 1:
        middle = (low + high) // 2
        if RANGES[middle].first <= c:
            low = middle
        else:
            high = middle
    places[c] = low + 1
    return low + 1


cdef int compose(uint32_t* word, int length, int room) noexcept with gil:
    composed = normalize("NFC", "".join([chr(word[i]) for i in range(length)]))[:room]
    for i, letter in enumerate(composed):
        word[i] = ord(letter)
    return len(composed)


cdef int normalise(const uint32_t* word, int length, uint32_t* out) noexcept nogil:
    cdef int i, count = 0, read = min(length, LONGEST_NORMALISED)
    cdef unsigned flags, before = 0, seen = 0
    cdef bint may_change = False
    for i in range(read):
        out[count] = word[i if i < LONGEST_NORMALISED // 2 else length - read + i]
        flags = character(out[count]).flags
        if not flags & INVISIBLE:
            may_change |= (flags & UNSETTLED or flags & before & COMBINING) != 0
            may_change |= (flags & MAY_COMPOSE and before & (BASE | COMBINING)) != 0
            before, seen, count = flags, seen | flags, count + 1
    if count == 0:
        return min(length, 1)
    # Every later version of Unicode normalises the characters that this one assigns in the same way.
    return compose(out, count, NORMALISED_ROOM) if may_change and not seen & UNASSIGNED else count


def lower_case(str text not None):
    """Character by character, so that the length stays."""
    return "".join([chr(to_lower(<Py_UCS4>letter)) for letter in text])


def upper_case(str text not None):
    return "".join([chr(to_upper(<Py_UCS4>letter)) for letter in text])


def straight_apostrophes(str text not None):
    return "".join(["'" if is_apostrophe(<Py_UCS4>letter) else letter for letter in text])
