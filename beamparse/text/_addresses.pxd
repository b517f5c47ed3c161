from libc.stdint cimport uint32_t

# Each returns where the thing that starts at `at` ends, without the punctuation after it, or `at` if there is none.
cdef int web_address_end(const uint32_t* chars, int at, int end, bint any_scheme) noexcept nogil
cdef int mail_address_end(const uint32_t* chars, int at, int end) noexcept nogil
cdef int tag_end(const uint32_t* chars, int at, int end) noexcept nogil
