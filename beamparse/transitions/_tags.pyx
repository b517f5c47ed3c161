"""One label a word, left to right. Taggers use it, and so does the segmenter over its units."""

cimport cython
from libc.stdint cimport int32_t

from .._state cimport Sentence, State, TransitionSystem, word_at


@cython.final
cdef class Tagging(TransitionSystem):
    KINDS = ("tag",)
    POSITIONS = ("p2", "p1", "q0", "q1", "q2")

    def __init__(self, actions, slots, symbols):
        super().__init__(actions, slots, symbols, dict.fromkeys(["p1.action", "p2.action"], len(actions) + 1))

    cdef unsigned legal(self, const State* state, const Sentence* sentence) noexcept nogil:
        return 1

    cdef void apply(self, const State* arena, const Sentence* sentence, State* new) noexcept nogil:
        new.data[0], new.data[1] = new.action + 1, new.data[0]
        new.word = new.position
        new.position += 1

    cdef void describe(
        self, const State* arena, const State* state, const Sentence* sentence, int32_t* out
    ) noexcept nogil:
        cdef int i
        for i in range(5):
            out[i] = word_at(sentence, state.position - 2 + i)
        out[5], out[6] = state.data[0], state.data[1]
