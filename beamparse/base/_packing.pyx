"""Copy strings and numbers out of a batch's arrays, so that keeping one sentence does not keep the batch."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int32_t, uint32_t

from ._strings cimport Strings, Writer


def packed_strings(Strings strings not None, list bounds not None):
    """For each stretch between two bounds, its strings as bytes: each one's length, then its characters."""
    cdef Writer out = Writer()
    cdef list packed = []
    cdef int group, i, start, end
    for group in range(len(bounds) - 1):
        start, end, out.length = bounds[group], bounds[group + 1], 0
        if not 0 <= start <= end <= strings.count:
            raise ValueError("the bounds do not fit the strings")
        for i in range(start, end):
            out.put_char(strings.span[i].end - strings.span[i].start)
            out.put(strings.chars, strings.span[i])
        packed.append(PyBytes_FromStringAndSize(<const char*>out.buffer.data, sizeof(uint32_t) * out.length))
    return packed


def unpacked_strings(bytes packed not None):
    cdef const uint32_t* values = <const uint32_t*><const char*>packed
    cdef size_t at = 0, end = len(packed) // sizeof(uint32_t)
    cdef list strings = []
    while at < end:
        if values[at] >= end - at:
            raise ValueError("the strings are cut short")
        strings.append(PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, values + at + 1, values[at]))
        at += values[at] + 1
    return strings


@cython.boundscheck(True)
def unpacked_column(bytes rows not None, int column, int width, tuple labels):
    """One column of rows of int32, as numbers or as the labels that they stand for."""
    if not 0 <= column < width:
        raise IndexError(column)
    cdef const int32_t* values = <const int32_t*><const char*>rows + column
    cdef size_t row, count = len(rows) // (sizeof(int32_t) * width)
    if labels is None:
        return [values[row * width] for row in range(count)]
    return [labels[values[row * width]] for row in range(count)]
