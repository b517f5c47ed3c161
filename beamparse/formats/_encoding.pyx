"""Columns of words as JSON or as UTF-8, without a Python object for each word."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint32_t

from ..base._buffer cimport Buffer, keep
from ..base._strings cimport Span, Strings, Writer

import numpy as np

cdef const char* HEX = "0123456789abcdef"


cdef struct Field:
    const char* key  # with its quotes and colon
    const int64_t* numbers  # NULL for a field of strings
    const uint32_t* chars
    const Span* spans
    bint is_quoted


cdef const Span* spans_of(list owner, Strings values, ids, int count) except NULL:
    """The span of each word's value."""
    spans = values.spans if ids is None else values.spans.take(ids, axis=0)
    if len(spans) != count:
        raise ValueError("a column does not fit the words")
    return <const Span*>keep(owner, spans, np.int32)


cdef int put_string(Writer out, const uint32_t* chars, Span span) except -1 nogil:
    cdef int i
    cdef uint32_t c
    out.put_char(c'"')
    for i in range(span.start, span.end):
        c = chars[i]
        if c == c'"' or c == c'\\':
            out.put_char(c'\\')
        # Some readers end a line at the last three.
        if c < 0x20 or c == 0x85 or c == 0x2028 or c == 0x2029:
            put_escape(out, c)
        else:
            out.put_char(c)
    return out.put_char(c'"')


cdef int put_escape(Writer out, uint32_t c) except -1 nogil:
    cdef int shift
    if c == c'\n':
        return out.put_ascii("\\n")
    out.put_ascii("\\u")
    for shift in range(12, -4, -4):
        out.put_char(HEX[c >> shift & 15])
    return 0


cdef int put_members(Writer out, const Field* fields, int count, int row) except -1 nogil:
    cdef int i
    for i in range(count):
        if i:
            out.put_ascii(", ")
        out.put_ascii(fields[i].key)
        if fields[i].numbers:
            out.put_number(fields[i].numbers[row])
        elif fields[i].is_quoted:
            put_string(out, fields[i].chars, fields[i].spans[row])
        else:
            out.put(fields[i].chars, fields[i].spans[row])
    return 0


cdef Field field_of(list owner, str name, column, int count) except *:
    cdef Field field = Field(NULL, NULL, NULL, NULL, True)
    cdef Strings values
    key = f'"{name}": '.encode()
    field.key = key
    owner.append(key)
    if not isinstance(column, np.ndarray):
        values, ids = column
    elif column.dtype.kind == "f":
        values, ids, field.is_quoted = Strings.of(list(map(repr, column.tolist()))), None, False
    else:
        if len(column) != count:
            raise ValueError("a column does not fit the words")
        field.numbers = <const int64_t*>keep(owner, column, np.int64)
        return field
    owner.append(values)
    field.chars, field.spans = values.chars, spans_of(owner, values, ids, count)
    return field


def json_objects(dict columns not None, list bounds not None):
    """For each stretch of rows between two bounds, an object for each row, with commas between them.

    A column is a Column of strings, an array of floats, or an array of whole numbers from 0.
    """
    cdef int count = max(bounds), width = len(columns), row, start, end
    cdef list owner = [], written = []
    cdef Buffer memory = Buffer()
    cdef Field* fields = <Field*>memory.reserve(sizeof(Field) * width)
    for row, (name, column) in enumerate(columns.items()):
        fields[row] = field_of(owner, name, column, count)
    cdef Writer out = Writer()
    for start, end in zip(bounds, bounds[1:]):
        out.length = 0
        for row in range(max(start, 0), end):
            out.put_ascii(", {" if row > start else "{")
            put_members(out, fields, width, row)
            out.put_char(c'}')
        written.append(out.text())
    return written


def json_strings(Strings strings not None):
    cdef Writer out = Writer()
    cdef list written = []
    cdef int i
    for i in range(strings.count):
        out.length = 0
        put_string(out, strings.chars, strings.span[i])
        written.append(out.text())
    return written


cdef inline int put_utf8(uint8_t* out, uint32_t c) noexcept nogil:
    if c < 0x80:
        out[0] = c
        return 1
    cdef int i, size = 2 if c < 0x800 else 3 if c < 0x10000 else 4
    for i in range(size - 1, 0, -1):
        out[i] = 0x80 | (c & 0x3F)
        c >>= 6
    # The first byte starts with a 1 for each byte.
    out[0] = <uint8_t>(0xFF00 >> size) | c
    return size


def utf8(Strings values not None, ids=None):
    """A Column as Arrow holds strings: where each starts, and the bytes of all."""
    cdef list owner = []
    cdef int count = values.count if ids is None else len(ids), row, i
    cdef const Span* spans = spans_of(owner, values, ids, count)
    offsets = np.zeros(count + 1, np.int32)
    cdef int32_t[::1] ends = offsets[1:]
    cdef Buffer memory = Buffer()
    cdef uint8_t* data = <uint8_t*>memory.reserve(0)
    cdef size_t size = 0
    with nogil:
        for row in range(count):
            data = <uint8_t*>memory.reserve(size + 4 * <size_t>(spans[row].end - spans[row].start))
            for i in range(spans[row].start, spans[row].end):
                size += put_utf8(data + size, values.chars[i])
            if size > INT32_MAX:
                raise MemoryError("too much text at once")
            ends[row] = size
    return offsets, PyBytes_FromStringAndSize(<const char*>data, size)
