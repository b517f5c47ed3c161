from libc.stdint cimport int32_t


# A stretch of text that stands for `size` words. The white space from `before` and up to `after` belongs to it.
cdef struct Token:
    int32_t before
    int32_t start
    int32_t end
    int32_t after
    int32_t size
