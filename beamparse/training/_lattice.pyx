"""What training needs from the search: the states along gold, or a gradient for each edge of the lattice."""

from libc.math cimport exp, fabs, log
from libc.stdint cimport int32_t
from libc.string cimport memset

from .._beam cimport Search, Update
from ..base._buffer cimport Buffer
from .._state cimport NONE, Sentence, State, TransitionSystem, start_state
from ..base._strings cimport int_rows

import numpy as np

# Edges whose coefficients cancel, or nearly so, are left out of the backward pass.
cdef double NEGLIGIBLE = 1e-4


cdef int check_gold(
    TransitionSystem system, const int32_t[::1] bounds, const int32_t[::1] hints, const int32_t[::1] gold
) except -1:
    words, actions = np.asarray(bounds), np.asarray(gold)
    if (
        len(words) < 2 or words[0] != 0 or np.diff(words).min() < 1 or hints.shape[0] != words.max()
        or len(actions) != words.max() * system.steps_per_word
        or not 0 <= actions.min() <= actions.max() < system.action_count
    ):
        raise ValueError("the gold actions do not fit the sentences")
    return 0


cdef void write_features(
    TransitionSystem system, State* arena, int index, const Sentence* sentence, int start, int32_t* out
) noexcept nogil:
    """Features with words numbered through the whole batch."""
    cdef int f
    system.features(arena, index, sentence, out)
    for f in range(system.slot_count):
        if out[f] != NONE:
            out[f] += start


cdef int check_system(TransitionSystem system, bounds, features, decided) except -1:
    """The search trusts what a transition system writes, so a new one's faults must show here, along gold."""
    starts = np.repeat(bounds[:len(bounds) - 1], np.diff(bounds) * system.steps_per_word)[:, None]
    ends = np.repeat(bounds[1:], np.diff(bounds) * system.steps_per_word)[:, None]
    words, symbols = features[:, :system.slot_count], features[:, system.slot_count:]
    if ((words != NONE) & ((words < starts) | (words >= ends))).any():
        raise ValueError("the transition system describes a word outside the sentence")
    if ((symbols < 0) | (symbols >= system.symbol_sizes)).any():
        raise ValueError("the transition system describes a symbol outside its size")
    if not np.array_equal(np.sort((decided + starts[:, 0])[decided != NONE]), np.arange(ends.max())):
        raise ValueError("the transition system does not decide each word once")
    return 0


def follow_gold(
    TransitionSystem system not None, const int32_t[::1] bounds not None, const int32_t[::1] hints not None,
    const int32_t[::1] gold not None,
):
    """The features of each state on the gold paths, and scores of 0 for its legal actions and -inf for the rest."""
    check_gold(system, bounds, hints, gold)
    features = np.empty((gold.shape[0], system.feature_count), np.int32)
    masks = np.zeros((gold.shape[0], system.action_count), np.float32)
    cdef int32_t[:, ::1] feature_view = features
    cdef float[:, ::1] mask_view = masks
    cdef int32_t[::1] decided = np.empty(gold.shape[0], np.int32)
    cdef Buffer states = Buffer()
    cdef State* arena
    cdef Sentence sentence
    cdef int index, step, row = 0
    for index in range(bounds.shape[0] - 1):
        sentence = Sentence(bounds[index + 1] - bounds[index], &hints[bounds[index]], NULL, NULL, NULL, 0, NULL)
        arena = <State*>states.reserve(sizeof(State) * (sentence.length * system.steps_per_word + 1))
        start_state(arena)
        for step in range(sentence.length * system.steps_per_word):
            write_features(system, arena, step, &sentence, bounds[index], &feature_view[row, 0])
            system.forbid(arena + step, &sentence, &mask_view[row, 0])
            if mask_view[row, gold[row]] != 0:
                raise ValueError("a gold action is not legal")
            system.extend(arena, &sentence, step, gold[row], step + 1)
            decided[row] = arena[step + 1].word
            row += 1
    check_system(system, np.asarray(bounds), features, np.asarray(decided))
    return features, masks


cdef double weigh(const State* arena, Update update, bint soft, double weight, double* coefficients) noexcept nogil:
    """Add each sequence's probability, less 1 for gold, and return the loss. The best sequence comes first."""
    cdef double best = arena[update.start].score, total = 0
    cdef int index, end = update.end if soft else update.start + 1
    for index in range(update.start, end):
        total += exp(arena[index].score - best)
    for index in range(update.start, end):
        coefficients[index] += weight * exp(arena[index].score - best) / total
    coefficients[update.gold] -= weight
    return weight * (best + log(total) - arena[update.gold].score)


def contrast(
    Search search not None, const int32_t[::1] bounds not None, const int32_t[::1] hints not None,
    const int32_t[::1] gold not None, const int32_t[:, ::1] rows not None, const float[:, ::1] slots, bint soft=True,
    double step_weight=0,
):
    """Search along legal gold actions. Return the loss, states' features, (state, action) edges and their gradients.

    Without `soft`, all the weight goes to the best sequence, as the perceptron has it. A `step_weight` adds the
    same loss at every other step too. `slots` needs 64 spare floats after its last word.
    """
    cdef TransitionSystem system = search.system
    check_gold(system, bounds, hints, gold)
    if rows.shape[0] != hints.shape[0] or search.scorer.attributes not in (0, rows.shape[1]) or (
        search.scorer.slot_width and (
            slots is None or slots.shape[1] != search.scorer.slot_width
            or (slots.shape[0] - rows.shape[0]) * slots.shape[1] < 64
        )
    ):
        raise ValueError("the words do not fit the scorer")
    cdef Buffer weights = Buffer(), places = Buffer(), features = Buffer(), edges = Buffer(), gradients = Buffer()
    cdef size_t state_count = 0, edge_count = 0, size = sizeof(int32_t) * system.feature_count
    cdef double loss = 0
    cdef double* coefficients
    cdef int32_t* place
    cdef int32_t* edge
    cdef Sentence sentence
    cdef Update update
    cdef int index, start, i, parent
    with nogil:
        for index in range(bounds.shape[0] - 1):
            start = bounds[index]
            sentence = Sentence(bounds[index + 1] - start, &hints[start], NULL, &rows[start, 0], NULL, 0, NULL)
            if search.scorer.slot_width:
                sentence.slots, sentence.slot_stride = &slots[start, 0], slots.shape[1]
            search.run(&sentence, &gold[start * system.steps_per_word])
            coefficients = <double*>weights.reserve(sizeof(double) * search.state_count)
            place = <int32_t*>places.reserve(sizeof(int32_t) * search.state_count)
            memset(coefficients, 0, sizeof(double) * search.state_count)
            memset(place, NONE, sizeof(int32_t) * search.state_count)
            for i in range(search.update_count):
                update = (<Update*>search.update_log.data)[i]
                if update.ends_search or step_weight:
                    loss += weigh(search.arena, update, soft, 1 if update.ends_search else step_weight, coefficients)
            # Coefficients flow along the back pointers, and cancel on shared prefixes.
            for i in range(search.state_count - 1, 0, -1):
                parent = search.arena[i].previous
                coefficients[parent] += coefficients[i]
                if fabs(coefficients[i]) < NEGLIGIBLE:
                    continue
                if place[parent] == NONE:
                    place[parent] = state_count
                    state_count += 1
                    write_features(
                        system, search.arena, parent, &sentence, start,
                        <int32_t*>features.reserve(state_count * size) + place[parent] * system.feature_count,
                    )
                edge = <int32_t*>edges.reserve(2 * sizeof(int32_t) * (edge_count + 1)) + 2 * edge_count
                edge[0], edge[1] = place[parent], search.arena[i].action
                (<float*>gradients.reserve(sizeof(float) * (edge_count + 1)))[edge_count] = coefficients[i]
                edge_count += 1
    return (
        loss,
        int_rows(features.data, state_count * size, system.feature_count),
        int_rows(edges.data, 2 * sizeof(int32_t) * edge_count, 2),
        int_rows(gradients.data, sizeof(float) * edge_count, 1).ravel().view(np.float32),
    )
