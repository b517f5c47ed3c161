"""Write tokens and words as CoNLL-U rows that hold no analysis yet."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..base._strings cimport Span, Strings, Writer, is_space
from ..structures._token cimport Token

import numpy as np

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


cdef int put_spacing(Writer out, const uint32_t* chars, Token token, bint ends_document) except -1 nogil:
    cdef size_t start = out.length
    cdef int i
    if token.end == token.after:
        # It would join this document to the next.
        if not ends_document:
            put_key(out, start, "SpaceAfter=No")
    elif token.after - token.end > 1 or chars[token.end] != c' ':
        put_key(out, start, "SpacesAfter=")
        put_escaped(out, chars, token.end, token.after)
    if token.before < token.start:
        put_key(out, start, "SpacesBefore=")
        put_escaped(out, chars, token.before, token.start)
    for i in range(token.start + 1, token.end):
        if is_space(chars[i]) and (chars[i] != c' ' or is_space(chars[i - 1])):
            put_key(out, start, "SpacesInToken=")
            put_escaped(out, chars, token.start, token.end)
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


cdef int put_text(Writer out, const uint32_t* chars, const Token* tokens, int count) except -1 nogil:
    cdef int i
    out.put_ascii("# text = ")
    for i in range(count):
        # A gap may hold only invisible characters, and the text must still have a space there.
        if i and tokens[i].start > tokens[i - 1].end:
            out.put_char(c' ')
        out.put_field(chars, Span(tokens[i].start, tokens[i].end))
    return out.put_char(c'\n')


cdef int check_tokens(Strings text, Strings words, table, bounds) except -1:
    before, start, end, after, size = table.T
    in_order = (0 <= before) & (before <= start) & (start <= end) & (end <= after) & (after <= len(text.text))
    if not in_order.all() or size.min() < 1 or size.sum() != words.count:
        raise ValueError("the tokens do not fit the words")
    if bounds[0] != 0 or bounds.max() != len(table) or np.diff(bounds).min() < 1:
        raise ValueError("the sentences do not fit the tokens")
    return 0


def skeleton(
    Strings text not None, Strings words not None, const int32_t[:, ::1] table not None,
    const int32_t[::1] bounds not None, Strings headers, const uint8_t[::1] ends_document,
):
    """`bounds` cuts the table of tokens into sentences. Each header is the comments before a sentence's `# text`.

    Spacing is written if `ends_document` is given, with a flag for each sentence.
    """
    if table.shape[0] == 0:
        return ""
    check_tokens(text, words, np.asarray(table), np.asarray(bounds))
    cdef int sentences = bounds.shape[0] - 1, sentence, i, end, number, word = 0, part
    if (headers is not None and headers.count != sentences) or (
        ends_document is not None and ends_document.shape[0] != sentences
    ):
        raise ValueError("the headers do not fit the sentences")
    cdef Writer out = Writer()
    cdef const Token* tokens = <const Token*>&table[0, 0]
    with nogil:
        for sentence in range(sentences):
            number, end = 1, bounds[sentence + 1]
            if headers is not None:
                out.put(headers.chars, headers.span[sentence])
                put_text(out, text.chars, tokens + bounds[sentence], end - bounds[sentence])
            for i in range(bounds[sentence], end):
                put_row(out, number, number + tokens[i].size - 1, text.chars, Span(tokens[i].start, tokens[i].end))
                if ends_document is None:
                    out.put_char(c'_')
                else:
                    put_spacing(out, text.chars, tokens[i], i + 1 == end and ends_document[sentence])
                out.put_char(c'\n')
                if tokens[i].size > 1:
                    for part in range(tokens[i].size):
                        put_row(out, number + part, number + part, words.chars, words.span[word + part])
                        out.put_ascii("_\n")
                number, word = number + tokens[i].size, word + tokens[i].size
            out.put_char(c'\n')
    return out.text()
