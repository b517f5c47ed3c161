"""Encode a batch of sentences once, and run taggers and any number of searches over it, without the GIL."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t

from .._beam cimport Search
from .._state cimport NONE, Given, Sentence, State
from ..base._buffer cimport Buffer
from ..base._strings cimport Strings
from ..kernels._dense cimport Dense
from ..network._attributes cimport Attributes, check_batch
from ..network._encoder cimport Encoder
from ..network._slot_pool cimport SlotPool
from ..network._taggers cimport Taggers

import numpy as np

cdef enum:
    # Stands for "no rival was found".
    WIDEST_LEAD = 30
    # Sentences are encoded together up to this many words, which stay in the cache.
    GROUP_WORDS = 400

# The rows of an array of choices, which has a column for each word.
cdef enum:
    HEADS, ACTIONS, CHOICE_ROWS


# How far the best hypotheses trailed that disagree with a word's result, and that agree with it.
cdef struct Deficits:
    double rival
    double own


cdef bint breaks_given(
    const Sentence* sentence, const int32_t* heads, const int32_t* actions, const int32_t* action_labels
) noexcept nogil:
    cdef int word
    cdef Given given
    for word in range(sentence.length if sentence.given else 0):
        given = sentence.given[word]
        if given.head not in (NONE, heads[word]) or given.label not in (NONE, action_labels[actions[word]]):
            return True
    return False


@cython.final
cdef class HeadSearch:
    """One head's part in one call. `slots` turns a word's vector into its shares of the head's hidden layer."""
    cdef Search search, wider, rivals
    cdef Dense slots
    # For a long sentence: its word vectors, and the pool that computes their slots on demand.
    cdef const float* vectors
    cdef SlotPool pool
    cdef const int32_t[:, ::1] given
    cdef int32_t[:, ::1] choices
    cdef double[:, ::1] deficits
    cdef HeadSearch following

    def __init__(
        self, Search search not None, Dense slots, const int32_t[:, ::1] given=None, Search wider=None,
        Search rivals=None,
    ):
        """`wider` takes over where the search breaks what is given. `rivals` looks for the rivals of each choice."""
        if search.scorer.slot_width != (0 if slots is None else slots.outputs) or (
            slots is not None and slots.window != 1
        ):
            raise ValueError("the slots do not fit the scorer")
        cdef Search other
        for other in (wider, rivals):
            if other is not None and other.scorer is not search.scorer:
                raise ValueError("the searches have different scorers")
        self.search, self.slots, self.given, self.wider, self.rivals = search, slots, given, wider, rivals

    @property
    def leads(self):
        """For each word, how far the best hypothesis that agrees with its choice leads the best that does not."""
        rival, own = np.asarray(self.deficits).T
        return rival - own

    cdef int run(self, Search search, Sentence* sentence) except -1 nogil:
        if sentence.pool:
            sentence.slots = self.pool.start(self.vectors, sentence.length, search.width * search.system.slot_count)
        return search.run(sentence, NULL)

    cdef int choose(self, Sentence* sentence, int start) except -1 nogil:
        cdef int32_t* heads = &self.choices[<int>HEADS, start]
        cdef int32_t* actions = &self.choices[<int>ACTIONS, start]
        self.run(self.search, sentence)
        self.search.read_path(self.search.beam[0], heads, actions)
        if self.wider is not None and breaks_given(sentence, heads, actions, self.search.system.labels):
            self.run(self.wider, sentence)
            self.wider.read_path(self.wider.beam[0], heads, actions)
        return 0

    cdef int judge(self, Sentence* sentence, int start, Buffer scratch) except -1 nogil:
        self.run(self.rivals, sentence)
        return compare(
            self.rivals, &self.choices[<int>HEADS, start], &self.choices[<int>ACTIONS, start], scratch,
            <Deficits*>&self.deficits[start, 0],
        )


@cython.final
cdef class Decoder:
    """One call's view of an encoder. A perceptron has none, and reads the attributes themselves."""
    cdef Attributes attributes
    cdef Encoder encoder
    cdef Strings words
    cdef const int32_t[::1] bounds, hints
    cdef const int32_t* first_hint
    cdef Buffer rows, vectors, scratch, outputs
    # The first word that is encoded now, and the first sentence after those that are.
    cdef int group_start, group_end
    cdef readonly size_t words_encoded

    def __init__(
        self, Attributes attributes not None, Encoder encoder, Strings words not None,
        const int32_t[::1] bounds not None, const int32_t[::1] hints=None,
    ):
        check_batch(words, bounds, hints)
        if encoder is not None and (encoder.rows != attributes.rows or encoder.attributes != attributes.count):
            raise ValueError("the attributes do not fit the encoder")
        self.attributes, self.encoder = attributes, encoder
        self.words, self.bounds, self.hints = words, bounds, hints
        if hints is not None and words.count:
            self.first_hint = &hints[0]
        self.rows, self.vectors, self.scratch, self.outputs = Buffer(), Buffer(), Buffer(), Buffer()

    cdef int check_reader(self, Dense layer) except -1:
        if layer is not None and (self.encoder is None or layer.inputs != self.encoder.width):
            raise ValueError("a layer does not fit the encoder")
        return 0

    cdef int prepare(self, HeadSearch head) except -1:
        if head is None or head.search is None or head.search.scorer.attributes not in (0, self.attributes.count):
            raise ValueError("the scorer does not fit the attributes")
        self.check_reader(head.slots)
        if head.given is not None and (
            head.given.shape[0] != self.words.count or head.given.shape[1] * sizeof(int32_t) != sizeof(Given)
        ):
            raise ValueError("the constraints do not fit the words")
        if head.slots is not None and self.words.count > GROUP_WORDS:
            head.pool = SlotPool(head.slots)
        if head.rivals is not None:
            head.deficits = np.full((self.words.count, 2), WIDEST_LEAD, np.float64)
        return 0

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
            self.encoder.encode(
                <int32_t*>rows, &self.bounds[first], self.group_end - first, self.scratch, self.outputs, self.vectors
            )
        self.words_encoded += words
        return 0

    cdef bint reach(self, int index) except -1 nogil:
        """Encode a sentence unless its group is, and return whether it has words. Sentences come in order."""
        if self.bounds[index] == self.bounds[index + 1]:
            return False
        if index >= self.group_end or self.bounds[index] == 0:
            self.encode_from(index)
        return True

    cdef const float* vector_of(self, int word) noexcept nogil:
        return <float*>self.vectors.data + <size_t>(word - self.group_start) * self.encoder.width

    cdef int describe(self, HeadSearch head, int index, Sentence* sentence) except -1 nogil:
        """Fill in an encoded sentence as one head reads it."""
        cdef int start = self.bounds[index], length = self.bounds[index + 1] - start
        cdef int32_t* rows = <int32_t*>self.rows.data + <size_t>(start - self.group_start) * self.attributes.count
        sentence[0] = Sentence(length, NULL, NULL, rows, NULL, 0, NULL)
        if self.first_hint:
            sentence.hints = self.first_hint + start
        if head.given is not None:
            sentence.given = <const Given*>&head.given[start, 0]
        if head.slots is None:
            return 0
        sentence.slot_stride = head.slots.matrix.columns
        if length <= GROUP_WORDS:
            sentence.slots = head.slots.apply(self.vector_of(start), length, self.scratch, self.outputs)
        else:
            head.vectors, sentence.pool = self.vector_of(start), <void*>head.pool
        return 0

    cdef int search_all(self, HeadSearch head, int index) except -1 nogil:
        """Run a head and those that follow it, and note their best choices."""
        if head is None:
            return 0
        cdef int start = self.bounds[index]
        cdef Sentence sentence
        self.describe(head, index, &sentence)
        head.choose(&sentence, start)
        if head.rivals is not None:
            head.judge(&sentence, start, self.scratch)
        return self.search_all(head.following, index)

    def best(self, list heads not None, Taggers taggers=None):
        """For each head, the words' heads and actions. Then a row of labels for each tagger."""
        cdef HeadSearch head, first = None
        cdef int index, start, count = self.words.count
        choices = [np.empty((CHOICE_ROWS, count), np.int32) for _ in heads]
        for index in range(len(heads) - 1, -1, -1):
            head = heads[index]
            self.prepare(head)
            head.choices, head.following = choices[index], first
            first = head
        if taggers is not None:
            self.check_reader(taggers.layer)
        tags = np.empty((0 if taggers is None else taggers.count, count), np.int32)
        cdef int32_t[:, ::1] tag_view = tags
        with nogil:
            for index in range(self.bounds.shape[0] - 1):
                if not self.reach(index):
                    continue
                if taggers is not None:
                    start = self.bounds[index]
                    taggers.tag(
                        self.vector_of(start), self.bounds[index + 1] - start, self.scratch, self.outputs,
                        &tag_view[0, start], count,
                    )
                self.search_all(first, index)
        return choices, tags

    def final_beam(self, HeadSearch head):
        """The scores and choices of all the analyses that survive, best first, for a batch of one sentence."""
        if self.bounds.shape[0] != 2 or self.words.count == 0:
            raise ValueError("the batch must be one sentence")
        self.prepare(head)
        cdef Sentence sentence
        with nogil:
            self.reach(0)
            self.describe(head, 0, &sentence)
            head.run(head.search, &sentence)
        cdef Search search = head.search
        choices = np.zeros((search.beam_size, CHOICE_ROWS, self.words.count), np.int32)
        cdef int32_t[:, :, ::1] view = choices
        cdef int i
        for i in range(search.beam_size):
            search.read_path(search.beam[i], &view[i, <int>HEADS, 0], &view[i, <int>ACTIONS, 0])
        return np.array([search.arena[search.beam[i]].score for i in range(search.beam_size)]), choices

    def judge(self, HeadSearch head, int32_t[:, ::1] choices not None):
        """Find the leads of other choices than the search's best."""
        self.prepare(head)
        if head.rivals is None or choices.shape[0] != CHOICE_ROWS or choices.shape[1] != self.words.count:
            raise ValueError("the choices do not fit the words")
        head.choices = choices
        cdef Sentence sentence
        cdef int index
        with nogil:
            for index in range(self.bounds.shape[0] - 1):
                if self.reach(index):
                    self.describe(head, index, &sentence)
                    head.judge(&sentence, self.bounds[index], self.scratch)


cdef struct Standing:
    double deficit
    int depth


cdef int compare(
    Search search, const int32_t* heads, const int32_t* actions, Buffer scratch, Deficits* least
) except -1 nogil:
    """Find each word's least deficit among states that disagree with its choice, and among those that agree.

    A state's deficit is how far its best descendant trailed the winning path when it left the beam. Unlike shares
    of the final beam, that still sees the early choices in a long sentence.
    """
    cdef Standing* standings = <Standing*>scratch.reserve(sizeof(Standing) * search.state_count)
    cdef const State* arena = search.arena
    cdef const State* state
    cdef int index, winner = search.beam[0]
    cdef double deficit
    standings[0] = Standing(INFINITY, 0)
    for index in range(1, search.state_count):
        standings[index] = Standing(INFINITY, standings[arena[index].previous].depth + 1)
    for index in range(search.state_count - 1, 0, -1):
        state, deficit = arena + index, standings[index].deficit
        if standings[index].depth < standings[winner].depth:
            winner = arena[winner].previous
        if deficit == INFINITY:
            deficit = max(arena[winner].score - state.score, 0)
        standings[state.previous].deficit = min(standings[state.previous].deficit, deficit)
        if state.word == NONE:
            continue
        if heads[state.word] == state.head and actions[state.word] == state.action:
            least[state.word].own = min(least[state.word].own, deficit)
        else:
            least[state.word].rival = min(least[state.word].rival, deficit)
    return 0
