"""From the features of states to the scores of actions: the work done once a step."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from .._state cimport MOST_ATOMS, NONE
from ..base._strings cimport mix
from ..kernels._dense cimport Dense, chosen_kernels, prefetch
from ..base._buffer cimport keep
from ._slot_pool cimport SlotPool

import numpy as np

cdef enum:
    MOST_TEMPLATES = 128
    TEMPLATE_PARTS = 4


cdef class Scorer:
    def __cinit__(self):
        self.steps = chosen_kernels().steps

    cdef float* score(
        self, const Sentence* sentence, const int32_t* features, int count, Buffer hidden, Buffer scratch, Buffer out
    ) except NULL nogil:
        with gil:
            raise NotImplementedError


def symbol_offsets(TransitionSystem system not None):
    """Where each symbol's rows start in a neural scorer's table, and its length. Missing words' rows come first."""
    return np.cumsum([system.slot_count, *system.symbol_sizes], dtype=np.int32)


@cython.final
cdef class NeuralScorer(Scorer):
    """The hidden layer is precomputed for each word and symbol, so a state only adds rows."""
    cdef const float* symbols
    cdef const int32_t* offsets
    cdef Dense output
    cdef list owned

    def __init__(self, TransitionSystem system not None, symbols, Dense output not None):
        offsets = symbol_offsets(system)
        if (*symbols.shape, output.window) != (offsets.max(), output.inputs, 1) or (
            output.outputs not in (system.action_count, 2 * system.action_count)
        ):
            raise ValueError("the scorer does not fit the transition system")
        self.system, self.output, self.owned = system, output, []
        self.stride, self.slot_width = output.matrix.columns, system.slot_count * output.inputs
        self.symbols = <const float*>keep(self.owned, symbols, np.float32)
        self.offsets = <const int32_t*>keep(self.owned, offsets, np.int32)

    cdef float* score(
        self, const Sentence* sentence, const int32_t* features, int count, Buffer hidden, Buffer scratch, Buffer out
    ) except NULL nogil:
        cdef size_t width = self.output.inputs
        cdef float* activations = <float*>hidden.reserve(sizeof(float) * count * width)
        cdef const float* rows[MOST_ATOMS]
        cdef const float* word_or_missing[2]
        cdef const float* symbols = self.symbols
        cdef const int32_t* offsets = self.offsets
        cdef int i, f, word, slots = self.system.slot_count, total = self.system.feature_count
        cdef const int32_t* places = NULL
        if sentence.pool:
            places = (<SlotPool>sentence.pool).provide(features, count, slots, total)
        word_or_missing[1] = symbols
        for i in range(count):
            for f in range(slots):
                # Without a branch: which words are missing is too hard for the processor to guess.
                word = max(features[f], 0)
                word_or_missing[0] = sentence.slots + (places[word] if places else word) * sentence.slot_stride
                rows[f] = word_or_missing[features[f] == NONE] + f * width
            for f in range(slots, total):
                rows[f] = symbols + (offsets[f - slots] + features[f]) * width
            self.steps.hidden(rows, total, width, activations + i * width)
            features += total
        cdef float* scores = self.output.apply(activations, count, scratch, out)
        cdef int actions = self.system.action_count
        # A second set of outputs corrects the rounding of the first.
        for i in range(count if self.output.outputs > actions else 0):
            self.steps.add(scores + i * self.stride, scores + i * self.stride + actions, actions)
        return scores


@cython.final
cdef class Perceptron(Scorer):
    """Each conjunction of features hashes to a stretch of one table, with a weight for every action."""
    cdef const float[::1] weights
    cdef const int32_t* parts
    cdef int templates
    cdef uint64_t starts
    cdef list owned

    def __init__(self, TransitionSystem system not None, templates, int attributes, const float[::1] weights not None):
        """A template lists (feature, attribute) pairs; a symbol's attribute is -1. The weights are not copied."""
        parts = np.full((len(templates), TEMPLATE_PARTS + 1, 2), NONE)
        for i, template in enumerate(templates):
            parts[i, :TEMPLATE_PARTS][:len(template)] = template
            for feature, attribute in template:
                is_word = 0 <= feature < system.slot_count and 0 <= attribute < attributes
                if not is_word and not (system.slot_count <= feature < system.feature_count and attribute == NONE):
                    raise ValueError("a template names no feature")
        if not 0 < len(templates) <= MOST_TEMPLATES or weights.shape[0] <= system.action_count:
            raise ValueError("the perceptron's table does not fit its templates")
        self.system, self.weights, self.attributes, self.owned = system, weights, attributes, []
        self.stride, self.templates = system.action_count, len(templates)
        self.starts = weights.shape[0] - system.action_count
        self.parts = <const int32_t*>keep(self.owned, parts, np.int32)

    cdef void locate(self, const int32_t* rows, const int32_t* features, int32_t* out) noexcept nogil:
        cdef const int32_t* part
        cdef uint64_t state
        cdef int t, value
        for t in range(self.templates):
            part, state = self.parts + t * (TEMPLATE_PARTS + 1) * 2, mix(1, t + 2)
            while part[0] != NONE:
                value = features[part[0]]
                if part[1] != NONE and value != NONE:
                    value = rows[<size_t>value * self.attributes + part[1]]
                state = mix(state, value + 2)
                part += 2
            out[t] = (state >> 32) * self.starts >> 32
            prefetch(&self.weights[out[t]])

    cdef float* score(
        self, const Sentence* sentence, const int32_t* features, int count, Buffer hidden, Buffer scratch, Buffer out
    ) except NULL nogil:
        cdef float* scores = <float*>out.reserve(sizeof(float) * count * self.stride)
        cdef float* row
        cdef int32_t starts[MOST_TEMPLATES]
        cdef int i, t, stride = self.stride
        memset(scores, 0, sizeof(float) * count * stride)
        for i in range(count):
            self.locate(sentence.rows, features + i * self.system.feature_count, starts)
            row = scores + i * stride
            for t in range(self.templates):
                self.steps.add(row, &self.weights[starts[t]], stride)
        return scores

    def stretches(self, const int32_t[:, ::1] rows not None, const int32_t[:, ::1] features not None):
        """Where each template's weights start, for each state."""
        words = np.asarray(features)[:, :self.system.slot_count]
        if rows.shape[1] != self.attributes or features.shape[1] != self.system.feature_count or (
            words.size and not NONE <= words.min() <= words.max() < rows.shape[0]
        ):
            raise ValueError("the features do not fit the words")
        starts = np.empty((features.shape[0], self.templates), np.int32)
        cdef int32_t[:, ::1] view = starts
        cdef Py_ssize_t i
        for i in range(features.shape[0]):
            self.locate(&rows[0, 0], &features[i, 0], &view[i, 0])
        return starts
