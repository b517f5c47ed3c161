"""Chunking with B, I, E-label, S-label and O. The label is chosen at the chunk's end."""

cimport cython
from libc.stdint cimport int32_t

from .._state cimport Sentence, State, TransitionSystem, word_at
from ..base._buffer cimport keep

import numpy as np

cdef enum:
    BEGIN, INSIDE, END, SINGLE, OUTSIDE

cdef enum:
    # A head is sought among a chunk's last words only, so that an action takes constant time.
    HEAD_REACH = 32


# Words and actions are numbered from 1 here, so that zero means none.
cdef struct Chunk:
    int32_t first
    int32_t last
    int32_t head
    int32_t action


cdef struct History:
    Chunk open
    Chunk closed[2]
    int32_t actions[2]


cdef struct ChunkWords:
    int32_t first, last, head


# What `describe` writes: the POSITIONS, then the symbols.
cdef struct Atoms:
    int32_t window[5]
    int32_t open_first
    ChunkWords closed[2]
    int32_t actions[2]
    int32_t open_action
    int32_t closed_actions[2]


@cython.final
cdef class Chunking(TransitionSystem):
    KINDS = ("B", "I", "E", "S", "O")
    POSITIONS = (
        "p2", "p1", "q0", "q1", "q2", "c0.first", "c1.first", "c1.last", "c1.head", "c2.first", "c2.last", "c2.head"
    )
    cdef const int32_t* head_ranks
    cdef int hint_count

    def __init__(self, actions, slots, symbols, head_ranks=None):
        """`head_ranks[label, hint]` says how fit a word is to head a chunk. On a tie, odd ranks go left."""
        kinds = {kind for kind, _ in actions}
        if not kinds >= {"B", "I", "E", "S"}:
            raise ValueError("a chunker needs B, I, E and S actions")
        names = ["p1.action", "p2.action", "c0.action", "c1.action", "c2.action"]
        super().__init__(actions, slots, symbols, dict.fromkeys(names, len(actions) + 1), sizeof(History))
        if head_ranks is not None:
            head_ranks = np.array(head_ranks, np.int32)
            if len(head_ranks) <= max([label for _, label in actions]):
                raise ValueError("the head rules do not cover the labels")
            _, self.hint_count = head_ranks.shape
            self.head_ranks = <const int32_t*>keep(self.owned, head_ranks, np.int32)

    cdef unsigned legal(self, const State* state, const Sentence* sentence) noexcept nogil:
        cdef bint more = state.position + 1 < sentence.length
        if (<const History*>state.data).open.first:
            return 1 << END | more << INSIDE
        return 1 << SINGLE | 1 << OUTSIDE | more << BEGIN

    cdef int find_head(self, const Sentence* sentence, int first, int last, int label) noexcept nogil:
        cdef int word, hint, rank, head = last, best = -1
        if self.head_ranks == NULL or sentence.hints == NULL:
            return last
        for word in range(max(first, last - HEAD_REACH + 1), last + 1):
            hint = sentence.hints[word - 1]
            rank = self.head_ranks[label * self.hint_count + hint] if 0 <= hint < self.hint_count else 0
            if rank > best or (rank == best and rank % 2 == 0):
                head, best = word, rank
        return head

    cdef void apply(self, const State* arena, const Sentence* sentence, State* new) noexcept nogil:
        cdef History* history = <History*>new.data
        cdef int kind = self.kinds[new.action], first
        new.word = new.position
        new.position += 1
        history.actions[0], history.actions[1] = new.action + 1, history.actions[0]
        if kind == BEGIN:
            history.open.first, history.open.action = new.position, new.action + 1
        elif kind == END or kind == SINGLE:
            first = history.open.first or new.position
            history.closed[1] = history.closed[0]
            history.closed[0] = Chunk(
                first, new.position, self.find_head(sentence, first, new.position, self.labels[new.action]),
                new.action + 1,
            )
            history.open.first = history.open.action = 0

    cdef void describe(
        self, const State* arena, const State* state, const Sentence* sentence, int32_t* out
    ) noexcept nogil:
        cdef const History* history = <const History*>state.data
        cdef Atoms* atoms = <Atoms*>out
        cdef Chunk chunk
        cdef int i
        for i in range(5):
            atoms.window[i] = word_at(sentence, state.position - 2 + i)
        atoms.open_first, atoms.open_action = history.open.first - 1, history.open.action
        for i in range(2):
            chunk = history.closed[i]
            atoms.closed[i] = ChunkWords(chunk.first - 1, chunk.last - 1, chunk.head - 1)
            atoms.actions[i], atoms.closed_actions[i] = history.actions[i], chunk.action
