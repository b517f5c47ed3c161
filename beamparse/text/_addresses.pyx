"""Web and mail addresses, hashtags and handles, which are written alike in every language."""

from ..base._unicode cimport CASED, DIGIT, MARK, character, to_lower

cdef enum:
    # Bounds on looking ahead keep the time linear.
    LONGEST_SCHEME = 12
    LONGEST_MAILBOX = 64


cdef bint starts_with(const uint32_t* chars, int at, int end, const char* prefix) noexcept nogil:
    while prefix[0] and at < end and to_lower(chars[at]) == <uint32_t>prefix[0]:
        at, prefix = at + 1, prefix + 1
    return prefix[0] == 0


cdef inline bint is_name_part(uint32_t c) noexcept nogil:
    """Caseless scripts are left out, since they run on into the next word without a space."""
    return character(c).kind in (CASED, DIGIT, MARK)


cdef bint has_scheme(const uint32_t* chars, int at, int end) noexcept nogil:
    cdef int colon = at
    while colon < min(end, at + LONGEST_SCHEME) and chars[colon] < 128 and is_name_part(chars[colon]):
        colon += 1
    return colon > at + 1 and starts_with(chars, colon, end, "://")


cdef int web_address_end(const uint32_t* chars, int at, int end, bint any_scheme) noexcept nogil:
    cdef int last = at, brackets = 0
    cdef uint32_t c
    cdef bint is_web = starts_with(chars, at, end, "http://") or starts_with(chars, at, end, "https://")
    if not (is_web or starts_with(chars, at, end, "www.") or (any_scheme and has_scheme(chars, at, end))):
        return at
    while at < end:
        c = chars[at]
        if c <= c' ' or c in (c'"', c'<', c'>') or (c >= 127 and character(c).kind not in (CASED, MARK)):
            break
        brackets += (c in (c'(', c'[')) - (c in (c')', c']'))
        if brackets < 0:
            break
        at += 1
        if c not in (c'.', c',', c';', c':', c'!', c'?', c'\'', c'(', c'['):
            last = at
    return last


cdef int name_end(const uint32_t* chars, int at, int end, const char* links) noexcept nogil:
    """The end of letters and digits, with single characters of `links` between them."""
    cdef const char* link
    while at < end and is_name_part(chars[at]):
        at += 1
        if at + 1 < end and is_name_part(chars[at + 1]):
            link = links
            while link[0] and <uint32_t>link[0] != chars[at]:
                link += 1
            at += link[0] != 0
    return at


cdef int mail_address_end(const uint32_t* chars, int at, int end) noexcept nogil:
    cdef int start = at + 7 if starts_with(chars, at, end, "mailto:") else at
    cdef int sign = name_end(chars, start, min(end, start + LONGEST_MAILBOX), "._+-%'")
    if sign == start or sign + 1 >= end or chars[sign] != c'@' or not is_name_part(chars[sign + 1]):
        return at
    cdef int last = name_end(chars, sign + 1, end, "._-"), i
    # Without a letter after the sign it is a price: 10@2.50
    for i in range(sign + 1, last):
        if character(chars[i]).kind == CASED:
            return last
    return at


cdef int tag_end(const uint32_t* chars, int at, int end) noexcept nogil:
    """#1 and @5pm are no tags."""
    if chars[at] not in (c'#', c'@') or at + 1 == end:
        return at
    cdef int last = at + 1
    while last < end and (is_name_part(chars[last]) or chars[last] == c'_'):
        last += 1
    cdef int digits_end = at + 1
    while digits_end < last and character(chars[digits_end]).kind == DIGIT:
        digits_end += 1
    return last if last - digits_end > (2 if digits_end > at + 1 else 0) else at
