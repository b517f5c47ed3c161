"""One label a word, left to right. Taggers use it, and so does the segmenter over its units."""

cimport cython
from libc.stdint cimport int32_t

from .._state cimport Sentence, State, TransitionSystem, word_at


# What a state remembers. Actions are numbered from 1 here, so that zero means none.
cdef struct History:
    int32_t last_action, action_before


# What `describe` writes: the POSITIONS, then the symbols.
cdef struct Atoms:
    int32_t window[5]
    History history


@cython.final
cdef class Tagging(TransitionSystem):
    KINDS = ("tag",)
    POSITIONS = ("p2", "p1", "q0", "q1", "q2")

    def __init__(self, actions, slots, symbols):
        symbol_sizes = dict.fromkeys(["p1.action", "p2.action"], len(actions) + 1)
        super().__init__(actions, slots, symbols, symbol_sizes, sizeof(History))

    cdef unsigned legal(self, const State* state, const Sentence* sentence) noexcept nogil:
        return 1

    cdef void apply(self, const State* arena, const Sentence* sentence, State* new) noexcept nogil:
        cdef History* history = <History*>new.data
        history[0] = History(new.action + 1, history.last_action)
        new.word = new.position
        new.position += 1

    cdef void describe(
        self, const State* arena, const State* state, const Sentence* sentence, int32_t* out
    ) noexcept nogil:
        cdef Atoms* atoms = <Atoms*>out
        cdef int i
        for i in range(5):
            atoms.window[i] = word_at(sentence, state.position - 2 + i)
        atoms.history = (<const History*>state.data)[0]
