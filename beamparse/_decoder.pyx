"""Run a network and the search over a batch of sentences, without the GIL."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t

from ._beam cimport Search
from ._buffer cimport Buffer
from ._state cimport NONE, Sentence, State
from ._strings cimport Strings
from .network._attributes cimport Attributes, check_batch
from .network._encoder cimport Encoder
from .network._slot_pool cimport SlotPool

import numpy as np

cdef enum:
    # Stands for "no rival was found".
    WIDEST_LEAD = 30
    GROUP_WORDS = 400


@cython.final
cdef class Decoder:
    """One call's view of a model. Its results have a row a word: head, action, then each tagger's choice."""
    cdef Attributes attributes
    cdef Encoder encoder
    cdef Search search
    cdef Strings words
    cdef const int32_t[::1] bounds, hints
    cdef const int32_t[:, ::1] given
    cdef SlotPool pool
    cdef Buffer rows, vectors, slots
    cdef const int32_t* first_hint
    cdef int columns
    # The first word that is encoded now, and the first sentence after those that are.
    cdef int group_start, group_end

    def __init__(
        self, Attributes attributes not None, Encoder encoder, Search search not None, Strings words not None,
        const int32_t[::1] bounds not None, const int32_t[::1] hints=None, const int32_t[:, ::1] given=None,
    ):
        check_batch(words, bounds, hints)
        if given is not None and (given.shape[0] != words.count or given.shape[1] != 3):
            raise ValueError("the constraints do not fit the words")
        if (
            search.scorer.attributes not in (0, attributes.count)
            or search.scorer.slot_width != (0 if encoder is None else encoder.slots.outputs)
            or encoder is not None and (encoder.rows != attributes.rows or encoder.attributes != attributes.count)
        ):
            raise ValueError("the attributes, encoder and scorer do not fit each other")
        self.attributes, self.encoder, self.search = attributes, encoder, search
        self.words, self.bounds, self.hints, self.given = words, bounds, hints, given
        if hints is not None and words.count:
            self.first_hint = &hints[0]
        if encoder is not None and words.count > GROUP_WORDS:
            self.pool = SlotPool(encoder.slots)
        self.rows, self.vectors, self.slots = Buffer(), Buffer(), Buffer()
        self.columns = 2 + (0 if encoder is None else encoder.tagger_count)

    cdef int encode_from(self, int first) except -1 nogil:
        """Encode a group of sentences, starting with one that has words."""
        cdef int start = self.bounds[first], count = self.attributes.count, index
        self.group_start, self.group_end = start, first + 1
        while self.group_end + 1 < self.bounds.shape[0] and self.bounds[self.group_end + 1] - start <= GROUP_WORDS:
            self.group_end += 1
        cdef int words = self.bounds[self.group_end] - start
        cdef uint32_t* rows = <uint32_t*>self.rows.reserve(sizeof(uint32_t) * words * count)
        for index in range(first, self.group_end):
            self.attributes.write_keys(
                self.words, self.bounds[index], self.bounds[index + 1], self.first_hint,
                rows + (self.bounds[index] - start) * count,
            )
        self.attributes.look_up(rows, words)
        if self.encoder is not None:
            # The slots' memory is free between sentences, and already in the cache.
            self.encoder.encode(
                <int32_t*>rows, &self.bounds[first], self.group_end - first, self.search.scratch, self.slots,
                self.vectors,
            )
        return 0

    cdef int decode(self, int index, int32_t* tags) except -1 nogil:
        """Search the next sentence that has words. Its tags go to `tags`, if given."""
        cdef int start = self.bounds[index], length = self.bounds[index + 1] - start
        if index >= self.group_end or start == 0:
            self.encode_from(index)
        cdef size_t place = start - self.group_start
        cdef int32_t* rows = <int32_t*>self.rows.data + place * self.attributes.count
        cdef Sentence sentence = Sentence(length, NULL, NULL, rows, NULL, 0, NULL)
        cdef const float* vectors
        if self.first_hint:
            sentence.hints = self.first_hint + start
        if self.given is not None:
            sentence.given = &self.given[start, 0]
        if self.encoder is not None:
            vectors = <float*>self.vectors.data + place * self.encoder.width
            if tags:
                self.encoder.tag(vectors, length, self.search.scratch, self.slots, tags, self.columns)
            if self.pool is None or length <= GROUP_WORDS:
                sentence.slots = self.encoder.slots.apply(vectors, length, self.search.scratch, self.slots)
            else:
                self.pool.start(vectors, length, self.search.width * self.search.system.slot_count)
                sentence.slots, sentence.pool = <float*>self.pool.table.data, <void*>self.pool
            sentence.slot_stride = self.encoder.slots.matrix.columns
        return self.search.run(&sentence, NULL)

    def best(self):
        result = np.empty((self.words.count, self.columns), np.int32)
        cdef int32_t[:, ::1] view = result
        cdef int32_t* out
        cdef int index
        with nogil:
            for index in range(self.bounds.shape[0] - 1):
                if self.bounds[index] < self.bounds[index + 1]:
                    out = &view[self.bounds[index], 0]
                    self.decode(index, out + 2)
                    self.search.read_path(self.search.beam[0], out, self.columns)
        return result

    def final_beam(self):
        """The scores and results of all the analyses that survive, best first, for a batch of one sentence."""
        if self.bounds.shape[0] != 2 or self.words.count == 0:
            raise ValueError("the batch must be one sentence")
        first = np.zeros((self.words.count, self.columns), np.int32)
        cdef int32_t[:, ::1] tags = first
        with nogil:
            self.decode(0, &tags[0, 0] + 2)
        results = np.repeat(first[None], self.search.beam_size, axis=0)
        cdef int32_t[:, :, ::1] view = results
        cdef int i
        for i in range(self.search.beam_size):
            self.search.read_path(self.search.beam[i], &view[i, 0, 0], self.columns)
        return np.array([self.search.arena[self.search.beam[i]].score for i in range(self.search.beam_size)]), results

    def leads(self, const int32_t[:, ::1] results not None):
        """For each word, how far the best hypothesis that agrees with its result leads the best that does not."""
        if results.shape[0] != self.words.count or results.shape[1] < 2:
            raise ValueError("the results do not fit the words")
        deficits = np.full((self.words.count, 2), WIDEST_LEAD, np.float64)
        cdef double[:, ::1] view = deficits
        cdef Buffer scratch = Buffer()
        cdef int index, start
        with nogil:
            for index in range(self.bounds.shape[0] - 1):
                start = self.bounds[index]
                if start < self.bounds[index + 1]:
                    self.decode(index, NULL)
                    compare_decisions(self.search, &results[start, 0], results.shape[1], scratch, &view[start, 0])
        return deficits[:, 0] - deficits[:, 1]


cdef int compare_decisions(
    Search search, const int32_t* results, size_t stride, Buffer scratch, double* least
) except -1 nogil:
    """Find each word's least deficit among states that disagree with its result, and among those that agree.

    A state's deficit is how far its best descendant trailed the winning path when it left the beam. Unlike shares
    of the final beam, that still sees the early choices in a long sentence.
    """
    cdef double* deficits = <double*>scratch.reserve(sizeof(double) * search.state_count)
    cdef const State* arena = search.arena
    cdef const int32_t* result
    cdef int index, winner = search.beam[0], place
    for index in range(search.state_count):
        deficits[index] = INFINITY
    cdef int* depths = <int*>search.hidden.reserve(sizeof(int) * search.state_count)
    depths[0] = 0
    for index in range(1, search.state_count):
        depths[index] = depths[arena[index].previous] + 1
    for index in range(search.state_count - 1, 0, -1):
        if depths[index] < depths[winner]:
            winner = arena[winner].previous
        if deficits[index] == INFINITY:
            deficits[index] = max(arena[winner].score - arena[index].score, 0)
        deficits[arena[index].previous] = min(deficits[arena[index].previous], deficits[index])
        if arena[index].word != NONE:
            result = results + arena[index].word * stride
            place = 2 * arena[index].word + (result[0] == arena[index].head and result[1] == arena[index].action)
            least[place] = min(least[place], deficits[index])
    return 0
