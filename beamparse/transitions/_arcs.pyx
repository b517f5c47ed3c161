"""Arc-standard parsing. A last action names the root's label, so n words take 2n actions."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from .._state cimport NONE, Sentence, State, TransitionSystem, word_at

cdef enum:
    SHIFT, LEFT, RIGHT, ROOT

cdef enum:
    MOST_DISTANCE = 9
    MOST_VALENCY = 6
    LABEL_SETS = 1024

# Far more than any two analyses differ by.
cdef float PENALTY = 1000


# Words and labels are numbered from 1 here, so that zero means none.
cdef struct Side:
    int32_t words[3]  # the outermost child, the next one, and the outermost child's outermost child
    int32_t labels[3]
    int32_t valency
    uint32_t label_set


cdef struct Item:
    int32_t word
    int32_t depth
    Side left
    Side right


cdef inline Item* top(const State* state) noexcept nogil:
    return <Item*>state.data


cdef inline const State* under(const State* arena, const State* state) noexcept nogil:
    """The first state has an empty top item, and stands in for what lies under the stack."""
    return arena + max(state.stack, 0)


cdef inline void attach(Side* side, int child, int label, const Side* childs_side) noexcept nogil:
    side.words[1], side.labels[1] = side.words[0], side.labels[0]
    side.words[2], side.labels[2] = childs_side.words[0], childs_side.labels[0]
    side.words[0], side.labels[0] = child, label + 1
    side.valency += 1
    side.label_set |= 1 << label % 31


cdef inline void describe_side(const Side* side, int32_t* words, int32_t* symbols) noexcept nogil:
    cdef int i
    for i in range(3):
        words[i], symbols[i] = side.words[i] - 1, side.labels[i]
    symbols[3], symbols[4] = min(side.valency, MOST_VALENCY), side.label_set * 2654435761U >> 22


SIDES = ("s0.left", "s0.right", "s1.left", "s1.right")
CHILDREN = ("", "2", ".outer")


@cython.final
cdef class ArcStandard(TransitionSystem):
    KINDS = ("shift", "left", "right", "root")
    POSITIONS = ("s0", "s1", "s2", "q0", "q1", "q2", *[side + child for side in SIDES for child in CHILDREN])

    def __init__(self, actions, slots, symbols):
        kinds = {kind for kind, _ in actions}
        if not {"shift", "root"} < kinds:
            raise ValueError("a parser needs actions that shift, attach and finish")
        sizes, labels = {"distance": MOST_DISTANCE + 1}, max([label for _, label in actions]) + 1
        for side in SIDES:
            sizes.update(dict.fromkeys([f"{side}{child}.label" for child in CHILDREN], labels + 1))
            sizes.update({f"{side}.valency": MOST_VALENCY + 1, f"{side}.labels": LABEL_SETS})
        super().__init__(actions, slots, symbols, sizes, steps_per_word=2)

    cdef unsigned legal(self, const State* state, const Sentence* sentence) noexcept nogil:
        cdef unsigned arcs = 1 << LEFT | 1 << RIGHT if top(state).depth > 1 else 0
        return arcs | 1 << SHIFT if state.position < sentence.length else arcs or 1 << ROOT

    cdef void apply(self, const State* arena, const Sentence* sentence, State* new) noexcept nogil:
        cdef int kind = self.kinds[new.action], label = self.labels[new.action]
        cdef const State* second = under(arena, new)
        cdef const Item* s0 = top(arena + new.previous)
        cdef Item* item = top(new)
        if kind == SHIFT:
            new.position += 1
            new.stack = new.previous
            memset(item, 0, sizeof(Item))
            item.word, item.depth = new.position, s0.depth + 1
            return
        if kind == LEFT:
            attach(&item.left, top(second).word, label, &top(second).left)
            item.depth -= 1
            new.word = top(second).word - 1
        else:
            item[0] = top(second)[0]
            attach(&item.right, s0.word, label, &s0.right)
            new.word = s0.word - 1
        new.head, new.stack = item.word, second.stack

    cdef void describe(
        self, const State* arena, const State* state, const Sentence* sentence, int32_t* out
    ) noexcept nogil:
        cdef const State* second = under(arena, state)
        cdef const Item* s0 = top(state)
        cdef const Item* s1 = top(second)
        cdef int i, distance = s0.word - s1.word if s1.word else 0
        out[0], out[1], out[2] = s0.word - 1, s1.word - 1, top(under(arena, second)).word - 1
        for i in range(3):
            out[3 + i] = word_at(sentence, state.position + i)
        out[18] = distance if distance < 6 else min(5 + distance // 5, MOST_DISTANCE)
        describe_side(&s0.left, out + 6, out + 19)
        describe_side(&s0.right, out + 9, out + 24)
        describe_side(&s1.left, out + 12, out + 29)
        describe_side(&s1.right, out + 15, out + 34)

    cdef void penalise(
        self, const State* arena, const State* state, const Sentence* sentence, float* scores
    ) noexcept nogil:
        cdef int s0 = top(state).word, s1 = top(under(arena, state)).word, action, child, head, kind
        cdef const int32_t* given
        if s0 == 0:
            return
        for kind in range(LEFT if s1 else ROOT, ROOT + 1):
            child = s1 if kind == LEFT else s0
            head = s0 if kind == LEFT else s1 if kind == RIGHT else 0
            given = sentence.given + 3 * (child - 1)
            for action in range(self.kind_starts[kind], self.kind_starts[kind + 1]):
                # A word that leaves the stack can take no more children, so those still to come count too.
                scores[action] -= PENALTY * (
                    (given[0] != NONE and given[0] != head)
                    + (given[2] > state.position)
                    + (kind == RIGHT and sentence.given[3 * (s1 - 1)] == s0)
                    + (kind == LEFT and sentence.given[3 * (s0 - 1)] == s1)
                )
                if given[1] != NONE and given[1] != self.labels[action]:
                    scores[action] -= PENALTY / 10
        # Shifting buries s0, which the next word must then rise above or hang below.
        head = sentence.given[3 * state.position] if state.position < sentence.length else NONE
        if s1 and head != NONE and head < s0 and sentence.given[3 * (s0 - 1)] != NONE:
            if sentence.given[3 * (s0 - 1)] < s0:
                scores[0] -= PENALTY
