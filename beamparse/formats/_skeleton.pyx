"""Write tokens and words as CoNLL-U rows that hold no analysis yet."""

from libc.stdint cimport int32_t, uint32_t

from .._strings cimport Span, Strings, Writer, is_space

import numpy as np

# A token lies between START and END, and stands for SIZE words. The white space from BEFORE and up to AFTER is its.
cdef enum:
    BEFORE, START, END, AFTER, SIZE

TOKEN_COLUMNS = (<int>BEFORE, <int>START, <int>END, <int>AFTER, <int>SIZE)

cdef const char* HEX = "0123456789ABCDEF"


cdef int put_escaped(Writer out, const uint32_t* chars, int start, int end) except -1 nogil:
    cdef int i, shift
    cdef uint32_t c
    for i in range(start, end):
        c = chars[i]
        out.put_char(c'\\')
        if c == c' ' or c == c'\t' or c == c'\r' or c == c'\n':
            out.put_char(c's' if c == c' ' else c't' if c == c'\t' else c'r' if c == c'\r' else c'n')
        elif c == c'|' or c == c'\\':
            out.put_char(c'p' if c == c'|' else c)
        elif not is_space(c):
            out.length -= 1
            out.put_char(c)
        else:
            out.put_char(c'u')
            for shift in range(12, -4, -4):
                out.put_char(HEX[c >> shift & 15])
    return 0


cdef int put_key(Writer out, size_t field_start, const char* key) except -1 nogil:
    if out.length > field_start:
        out.put_char(c'|')
    return out.put_ascii(key)


cdef int put_spacing(Writer out, const uint32_t* chars, const int32_t* token) except -1 nogil:
    cdef size_t start = out.length
    cdef int i
    if token[END] == token[AFTER]:
        put_key(out, start, "SpaceAfter=No")
    elif token[AFTER] - token[END] > 1 or chars[token[END]] != c' ':
        put_key(out, start, "SpacesAfter=")
        put_escaped(out, chars, token[END], token[AFTER])
    if token[BEFORE] < token[START]:
        put_key(out, start, "SpacesBefore=")
        put_escaped(out, chars, token[BEFORE], token[START])
    for i in range(token[START] + 1, token[END]):
        if is_space(chars[i]) and (chars[i] != c' ' or is_space(chars[i - 1])):
            put_key(out, start, "SpacesInToken=")
            put_escaped(out, chars, token[START], token[END])
            break
    return out.put_char(c'_') if out.length == start else 0


cdef int put_row(Writer out, int first, int last, const uint32_t* chars, Span form) except -1 nogil:
    out.put_number(first)
    if last > first:
        out.put_char(c'-')
        out.put_number(last)
    out.put_char(c'\t')
    out.put_field(chars, form)
    return out.put_ascii("\t_\t_\t_\t_\t_\t_\t_\t")


def skeleton(
    Strings words not None, const int32_t[:, ::1] tokens not None, const int32_t[::1] bounds not None,
    Strings headers, bint spacing,
):
    """`bounds` cuts the tokens into sentences. Each header is the comments that precede a sentence's `# text`."""
    table, cuts = np.asarray(tokens), np.asarray(bounds)
    if tokens.shape[0] == 0:
        return ""
    if (
        tokens.shape[1] != 5 or table.min() < 0 or table[:, AFTER].max() > len(words.text)
        or np.diff(table[:, :SIZE]).min() < 0 or table[:, SIZE].min() < 1 or table[:, SIZE].sum() != words.count
        or cuts[0] != 0 or cuts.max() != len(table) or np.diff(cuts).min() < 1
        or (headers is not None and headers.count != len(cuts) - 1)
    ):
        raise ValueError("the tokens do not fit the words")
    cdef Writer out = Writer()
    cdef const int32_t* token
    cdef int sentence, t, number, word = 0, _
    with nogil:
        for sentence in range(bounds.shape[0] - 1):
            if headers is not None:
                out.put(headers.chars, headers.span[sentence])
                out.put_ascii("# text = ")
                for t in range(bounds[sentence], bounds[sentence + 1]):
                    # A gap may hold only invisible characters, and the text must still have a space there.
                    if t > bounds[sentence] and tokens[t, START] > tokens[t - 1, END]:
                        out.put_char(c' ')
                    out.put_field(words.chars, Span(tokens[t, START], tokens[t, END]))
                out.put_char(c'\n')
            number = 1
            for t in range(bounds[sentence], bounds[sentence + 1]):
                token = &tokens[t, 0]
                put_row(out, number, number + token[SIZE] - 1, words.chars, Span(token[START], token[END]))
                if spacing:
                    put_spacing(out, words.chars, token)
                out.put_ascii("\n" if spacing else "_\n")
                if token[SIZE] > 1:
                    for _ in range(token[SIZE]):
                        put_row(out, number, number, words.chars, words.span[word])
                        out.put_ascii("_\n")
                        number, word = number + 1, word + 1
                else:
                    number, word = number + 1, word + 1
            out.put_char(c'\n')
    return out.text()
