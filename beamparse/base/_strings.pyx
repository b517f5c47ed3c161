"""Many strings as spans of one text, so that C code needs no object per word."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.string cimport strlen

import numpy as np


@cython.final
cdef class Strings:
    def __init__(self, str text not None, spans=None):
        if len(text) >= 1 << 30:
            raise MemoryError("too much text at once")
        self.text = text
        self.utf32 = text.encode("utf-32-le")
        self.chars = <const uint32_t*><const char*>self.utf32
        if spans is not None:
            self.point_at(spans)

    cdef int point_at(self, spans) except -1:
        self.spans = np.ascontiguousarray(spans, np.int32).reshape(-1, 2)
        cdef const int32_t[:, ::1] view = self.spans
        cdef Py_ssize_t i, length = len(self.text)
        for i in range(view.shape[0]):
            if not 0 <= view[i, 0] <= view[i, 1] <= length:
                raise ValueError("a span lies outside its text")
        self.count = view.shape[0]
        self.span = <const Span*>&view[0, 0] if self.count else NULL
        return 0

    @staticmethod
    def of(list items not None):
        """The given strings, joined by spaces."""
        cdef Strings strings = Strings(" ".join(items))
        spans = np.empty((len(items), 2), np.int32)
        cdef int32_t[:, ::1] view = spans
        cdef Py_ssize_t i, start = 0
        for i in range(view.shape[0]):
            view[i, 0] = start
            view[i, 1] = start + len(<str>items[i])
            start = view[i, 1] + 1
        strings.point_at(spans)
        return strings

    def at(self, spans):
        """Other spans of the same text."""
        cdef Strings other = Strings.__new__(Strings)
        other.text, other.utf32, other.chars = self.text, self.utf32, self.chars
        other.point_at(spans)
        return other

    def take(self, const int32_t[:] ids=None, Py_ssize_t start=0, end=None):
        """The strings with the indices ids[start:end]. Without ids, those from start to end."""
        cdef Py_ssize_t i, index, count = self.count if ids is None else ids.shape[0]
        cdef list items = []
        for i in range(max(start, 0), count if end is None else min(count, <Py_ssize_t>end)):
            index = i if ids is None else ids[i]
            if not 0 <= index < self.count:
                raise IndexError(index)
            items.append(self.text[self.span[index].start:self.span[index].end])
        return items

    @property
    def items(self):
        """All the strings. They are made once, so that every word with one label shares its string."""
        if self.cached_items is None:
            self.cached_items = tuple(self.take())
        return self.cached_items

    def has_empty(self):
        cdef int i
        for i in range(self.count):
            if self.span[i].start == self.span[i].end:
                return True
        return False

    def __len__(self):
        return self.count

    def __reduce__(self):
        return Strings, (self.text, self.spans)


@cython.final
cdef class Writer:
    def __cinit__(self):
        self.buffer = Buffer()

    cdef uint32_t* extend(self, size_t count) except NULL nogil:
        cdef uint32_t* chars = <uint32_t*>self.buffer.reserve((self.length + count) * sizeof(uint32_t))
        self.length += count
        return chars + self.length - count

    cdef int put(self, const uint32_t* chars, Span span) except -1 nogil:
        cdef uint32_t* out = self.extend(span.end - span.start)
        cdef int i
        for i in range(span.start, span.end):
            out[i - span.start] = chars[i]
        return 0

    cdef int put_field(self, const uint32_t* chars, Span span) except -1 nogil:
        """Write a span so that it stays one CoNLL field: white space as single inner spaces, and never nothing."""
        cdef uint32_t* out = self.extend(span.end - span.start + 1)
        cdef int i, used = 0
        for i in range(span.start, span.end):
            if not is_space(chars[i]):
                if used and is_space(chars[i - 1]):
                    out[used] = c' '
                    used += 1
                out[used] = chars[i]
                used += 1
        if used == 0:
            out[0] = c'_'
            used = 1
        self.length -= span.end - span.start + 1 - used
        return 0

    cdef int put_char(self, uint32_t c) except -1 nogil:
        self.extend(1)[0] = c
        return 0

    cdef int put_ascii(self, const char* text) except -1 nogil:
        cdef size_t i, count = strlen(text)
        cdef uint32_t* out = self.extend(count)
        for i in range(count):
            out[i] = text[i]
        return 0

    cdef int put_number(self, size_t number) except -1 nogil:
        if number >= 10:
            self.put_number(number // 10)
        return self.put_char(c'0' + number % 10)

    cdef str text(self):
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, self.buffer.data, self.length) if self.length else ""


cdef object int_rows(const void* data, size_t size, int columns):
    return np.frombuffer(PyBytes_FromStringAndSize(<const char*>data, size), np.int32).reshape(-1, columns)
