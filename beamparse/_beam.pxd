cimport cython
from libc.stdint cimport int32_t

from .base._buffer cimport Buffer
from ._state cimport Sentence, State, TransitionSystem
from .network._scorer cimport Scorer


cdef struct Candidate:
    double score
    int32_t parent
    int32_t action


# A comparison for training: the states from `start` to `end`, of which one is gold.
cdef struct Update:
    int32_t start
    int32_t end
    int32_t gold
    bint ends_search  # gold fell out of the beam, or the sentence ended


@cython.final
cdef class Search:
    # It owns scratch memory, so each call makes its own.
    cdef Scorer scorer
    cdef TransitionSystem system
    cdef int width
    cdef float margin
    cdef bint merge, normalise
    cdef Buffer states, ranking, passing, live, feature_rows, hidden, scratch, scores, update_log

    # After `run`: every state built, in order of step, and the last beam, best first.
    cdef State* arena
    cdef int state_count
    cdef int32_t* beam
    cdef int beam_size
    cdef int update_count

    # Search one sentence. Given `gold` actions, log an update for each step, and restart if they fall out.
    cdef int run(self, const Sentence* sentence, const int32_t* gold) except -1 nogil
    # Write the head and the action that the path to a state chose for each word.
    cdef void read_path(self, int state, int32_t* heads, int32_t* actions) noexcept nogil

    cdef float* score_beam(self, const Sentence* sentence) except NULL nogil
    cdef int rank(self, const float* scores, Candidate* best, int most) noexcept nogil
    cdef bint has_equal(self, int state) noexcept nogil
    cdef int add_state(self, const Sentence* sentence, Candidate candidate) noexcept nogil
    cdef int log_update(self, int start, int gold, bint ends_search) except -1 nogil
