"""States, and what every transition system shares."""

from libc.math cimport INFINITY
from libc.string cimport memset

from .base._strings cimport mix
from .base._buffer cimport keep

import numpy as np

# A sum of products hashes the features without waiting for one product before the next.
cdef uint64_t FACTORS[MOST_ATOMS]
for atom in range(MOST_ATOMS):
    FACTORS[atom] = mix(mix(1, atom + 2), 0) | 1


cdef void start_state(State* state) noexcept nogil:
    memset(state, 0, sizeof(State))
    state.previous = state.action = state.stack = state.word = NONE


cdef int check_size(str parts, size_t count, size_t most) except -1:
    if count > most:
        raise ValueError(f"a transition system has {count} {parts}, but _state.pxd makes room for {most}")
    return 0


cdef class TransitionSystem:
    """A subclass names its KINDS of action and its word POSITIONS, and passes the size of each symbol."""

    def __init__(self, actions, slots, symbols, dict all_symbols, size_t data_bytes, int steps_per_word=1):
        """`actions` are (kind, label number) pairs. `slots` and `symbols` name the features that are used.

        `data_bytes` is the size of what the system keeps in `State.data`.
        """
        check_size("kinds of action", len(self.KINDS), MOST_KINDS)
        check_size("positions and symbols", len(self.POSITIONS) + len(all_symbols), MOST_ATOMS)
        check_size("bytes of state", data_bytes, sizeof(int32_t) * DATA_SIZE)
        kinds = [self.KINDS.index(kind) for kind, _ in actions]
        if not kinds or kinds != sorted(kinds) or min([label for _, label in actions]) < 0:
            raise ValueError("the actions are out of order")
        names = [*self.POSITIONS, *all_symbols]
        chosen = [self.POSITIONS.index(name) for name in slots] + [names.index(name) for name in symbols]
        if not 0 < len(chosen) <= MOST_ATOMS:
            raise ValueError("too many or too few features")
        self.owned = []
        self.kinds = <const int32_t*>keep(self.owned, kinds, np.int32)
        self.labels = <const int32_t*>keep(self.owned, [label for _, label in actions], np.int32)
        self.action_count, self.kind_count = len(kinds), len(self.KINDS)
        self.slot_count, self.feature_count, self.steps_per_word = len(slots), len(chosen), steps_per_word
        self.symbol_sizes = [all_symbols[name] for name in symbols]
        for i, atom in enumerate(chosen):
            self.chosen[i] = atom
        for i, start in enumerate(np.searchsorted(kinds, range(self.kind_count + 1))):
            self.kind_starts[i] = start

    cdef unsigned legal(self, const State* state, const Sentence* sentence) noexcept nogil:
        return 0

    cdef void apply(self, const State* arena, const Sentence* sentence, State* new) noexcept nogil:
        pass

    cdef void describe(
        self, const State* arena, const State* state, const Sentence* sentence, int32_t* out
    ) noexcept nogil:
        pass

    cdef void penalise(
        self, const State* arena, const State* state, const Sentence* sentence, float* scores
    ) noexcept nogil:
        pass

    cdef void extend(self, State* arena, const Sentence* sentence, int parent, int action, int index) noexcept nogil:
        arena[index] = arena[parent]
        arena[index].previous, arena[index].action, arena[index].word = parent, action, NONE
        self.apply(arena, sentence, arena + index)

    cdef void features(self, State* arena, int index, const Sentence* sentence, int32_t* out) noexcept nogil:
        """Write the chosen features, and sign the state with them and with the stack beneath."""
        cdef int32_t atoms[MOST_ATOMS]
        cdef State* state = arena + index
        cdef uint64_t signature = 0
        cdef int i
        self.describe(arena, state, sentence, atoms)
        for i in range(self.feature_count):
            out[i] = atoms[self.chosen[i]]
            signature += <uint64_t>out[i] * FACTORS[i]
        signature = mix(signature, <uint64_t>state.position << MOST_KINDS | self.legal(state, sentence))
        state.signature = signature if state.stack == NONE else mix(signature, arena[state.stack].signature)

    cdef void forbid(self, const State* state, const Sentence* sentence, float* scores) noexcept nogil:
        cdef unsigned legal = self.legal(state, sentence)
        cdef int kind, action
        for kind in range(self.kind_count):
            if not legal >> kind & 1:
                for action in range(self.kind_starts[kind], self.kind_starts[kind + 1]):
                    scores[action] = -INFINITY
