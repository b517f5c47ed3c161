from libc.stdint cimport int32_t, uint64_t

cdef enum:
    NONE = -1  # no word, or no state
    MOST_ATOMS = 48  # word positions and symbols that a transition system describes
    MOST_KINDS = 8
    DATA_SIZE = 18


# States never change once built, and link by index into the search's arena.
cdef struct State:
    double score
    uint64_t signature  # equal for states that every continuation would score alike
    int32_t previous
    int32_t action
    int32_t position    # the next word to read
    int32_t stack       # the state that describes the item under the top one
    int32_t word        # the word whose analysis the action decided, or NONE
    int32_t head        # the head that it was given: an id from 1, or 0
    int32_t data[DATA_SIZE]  # the transition system's own; zero in the first state


# What a caller has fixed about one word. Each part is NONE where it is free.
cdef struct Given:
    int32_t head
    int32_t label
    int32_t last_child


cdef struct Sentence:
    int length
    const int32_t* hints  # a number for each word, such as its given tag; may be NULL
    const Given* given    # one for each word; may be NULL
    const int32_t* rows   # each word's attributes
    const float* slots    # each word's share of the hidden layer, for every slot
    size_t slot_stride
    void* pool            # the SlotPool that fills `slots` on demand, or NULL if they are all there


cdef class TransitionSystem:
    # An action is a kind and a label. Actions are numbered in order of kind.
    cdef readonly int action_count, kind_count, slot_count, feature_count, steps_per_word
    cdef readonly list symbol_sizes
    cdef int32_t kind_starts[MOST_KINDS + 1]
    cdef int32_t chosen[MOST_ATOMS]
    cdef const int32_t* kinds
    cdef const int32_t* labels
    cdef list owned

    # What a task defines.
    # A bit for each kind of action that leads on to a whole analysis.
    cdef unsigned legal(self, const State* state, const Sentence* sentence) noexcept nogil
    # Finish `new`, a copy of its parent with `previous` and `action` set and `word` cleared.
    cdef void apply(self, const State* arena, const Sentence* sentence, State* new) noexcept nogil
    # All that a scorer may look at: word positions or NONE, then symbols, in the order of the names.
    cdef void describe(
        self, const State* arena, const State* state, const Sentence* sentence, int32_t* out
    ) noexcept nogil
    # Lower the scores of the actions that go against `sentence.given`.
    cdef void penalise(
        self, const State* arena, const State* state, const Sentence* sentence, float* scores
    ) noexcept nogil

    # What the search calls.
    cdef void extend(self, State* arena, const Sentence* sentence, int parent, int action, int index) noexcept nogil
    cdef void features(self, State* arena, int index, const Sentence* sentence, int32_t* out) noexcept nogil
    cdef void forbid(self, const State* state, const Sentence* sentence, float* scores) noexcept nogil


cdef void start_state(State* state) noexcept nogil


cdef inline int32_t word_at(const Sentence* sentence, int position) noexcept nogil:
    return position if 0 <= position < sentence.length else NONE
