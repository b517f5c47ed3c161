"""Arc-standard parsing. A last action names the root's label, so n words take 2n actions."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from .._state cimport NONE, Given, Sentence, State, TransitionSystem, word_at

cdef enum:
    SHIFT, LEFT, RIGHT, ROOT

cdef enum:
    MOST_DISTANCE = 9
    MOST_VALENCY = 6
    LABEL_SETS = 1024

# Far more than any two analyses differ by.
cdef float PENALTY = 1000


# The children that are remembered on each side of a word.
cdef enum:
    OUTERMOST, NEXT_OUTERMOST, OUTERMOST_GRANDCHILD, CHILD_COUNT


# Words and labels are numbered from 1 here, so that zero means none.
cdef struct Side:
    int32_t words[CHILD_COUNT]
    int32_t labels[CHILD_COUNT]
    int32_t valency
    uint32_t label_set


cdef struct Item:
    int32_t word
    int32_t depth
    Side left
    Side right


cdef struct SideSymbols:
    int32_t labels[CHILD_COUNT]
    int32_t valency
    int32_t label_set


# What `describe` writes: the POSITIONS, then the symbols. Sides are in the order of SIDES.
cdef struct Atoms:
    int32_t s0, s1, s2
    int32_t queue[3]
    int32_t children[4][CHILD_COUNT]
    int32_t distance
    SideSymbols sides[4]


cdef inline Item* top(const State* state) noexcept nogil:
    return <Item*>state.data


cdef inline const State* under(const State* arena, const State* state) noexcept nogil:
    """The first state has an empty top item, and stands in for what lies under the stack."""
    return arena + max(state.stack, 0)


cdef inline void attach(Side* side, int child, int label, const Side* childs_side) noexcept nogil:
    side.words[NEXT_OUTERMOST], side.labels[NEXT_OUTERMOST] = side.words[OUTERMOST], side.labels[OUTERMOST]
    side.words[OUTERMOST_GRANDCHILD] = childs_side.words[OUTERMOST]
    side.labels[OUTERMOST_GRANDCHILD] = childs_side.labels[OUTERMOST]
    side.words[OUTERMOST], side.labels[OUTERMOST] = child, label + 1
    side.valency += 1
    side.label_set |= 1 << label % 31


cdef inline void describe_side(const Side* side, Atoms* atoms, int place) noexcept nogil:
    cdef int child
    for child in range(CHILD_COUNT):
        atoms.children[place][child] = side.words[child] - 1
        atoms.sides[place].labels[child] = side.labels[child]
    atoms.sides[place].valency = min(side.valency, MOST_VALENCY)
    # Hashed to one of LABEL_SETS.
    atoms.sides[place].label_set = side.label_set * 2654435761U >> 22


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
        super().__init__(actions, slots, symbols, sizes, sizeof(Item), steps_per_word=2)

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
        cdef Atoms* atoms = <Atoms*>out
        atoms.s0, atoms.s1, atoms.s2 = s0.word - 1, s1.word - 1, top(under(arena, second)).word - 1
        for i in range(3):
            atoms.queue[i] = word_at(sentence, state.position + i)
        atoms.distance = distance if distance < 6 else min(5 + distance // 5, MOST_DISTANCE)
        describe_side(&s0.left, atoms, 0)
        describe_side(&s0.right, atoms, 1)
        describe_side(&s1.left, atoms, 2)
        describe_side(&s1.right, atoms, 3)

    cdef void penalise(
        self, const State* arena, const State* state, const Sentence* sentence, float* scores
    ) noexcept nogil:
        cdef int s0 = top(state).word, s1 = top(under(arena, state)).word, action, child, head, kind, broken
        cdef Given given
        if s0 == 0:
            return
        for kind in range(LEFT if s1 else ROOT, ROOT + 1):
            child = s1 if kind == LEFT else s0
            head = s0 if kind == LEFT else s1 if kind == RIGHT else 0
            given = sentence.given[child - 1]
            broken = given.head != NONE and given.head != head
            # A word that leaves the stack can take no more children, so those still to come count too.
            broken += given.last_child > state.position
            broken += kind != ROOT and sentence.given[head - 1].head == child
            for action in range(self.kind_starts[kind], self.kind_starts[kind + 1]):
                scores[action] -= PENALTY * broken
                if given.label != NONE and given.label != self.labels[action]:
                    scores[action] -= PENALTY / 10
        # Shifting buries s0, which the next word must then rise above or hang below.
        head = sentence.given[state.position].head if state.position < sentence.length else NONE
        if s1 and NONE < head < s0 and NONE < sentence.given[s0 - 1].head < s0:
            scores[self.kind_starts[SHIFT]] -= PENALTY
