from libc.stdint cimport int32_t, uint32_t

from ..base._buffer cimport Buffer
from ..base._strings cimport Span

# What a line end says about a sentence's end.
cdef enum:
    WRAPPED   # nothing: the line is full, in text that is wrapped
    FULL      # little: the line is full, but its neighbours are not
    ODD       # more: nobody wraps at this width, or the next line starts like an item of a list
    EARLY     # much: the next line's first word would have fitted


cdef struct Unit:
    int32_t start
    int32_t end
    int32_t hints


# Add to the hints of the last unit in each line of a passage, which starts at `column` of its first line.
cdef int judge_line_ends(
    const uint32_t* chars, Span passage, int column, Unit* units, int count, Buffer scratch
) except -1 nogil
