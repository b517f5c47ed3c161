"""The one search loop: for every task, in training and inference. Greedy search is width 1."""

cimport cython
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, expf, logf
from libc.string cimport memcpy

from ._state cimport NONE, start_state

from .base import limits
from .base.errors import ModelError, SearchLimitError

cdef size_t MOST_STATES = limits.SEARCH_STATES


cdef int too_wide(int words, int width) except -1 with gil:
    cause = f"a sentence of {words:,} words is too long for a beam of {width:,}"
    raise SearchLimitError(f"{cause}: use a narrower beam, or ask for fewer alternatives")


cdef int no_action() except -1 with gil:
    raise ModelError("the model's scores are not finite numbers")


cdef void log_softmax(float* scores, int count, float best) noexcept nogil:
    cdef float total = 0
    cdef int i
    for i in range(count):
        if scores[i] > best - 16:
            total += expf(scores[i] - best)
    best += logf(total)
    for i in range(count):
        scores[i] -= best


@cython.final
cdef class Search:
    def __init__(self, Scorer scorer not None, width, float margin=INFINITY, bint merge=False, bint normalise=False):
        """States more than `margin` below the best are pruned. `merge` keeps only the best of like states.

        `normalise` sums log-probabilities, as a locally trained model needs.
        """
        limits.check_count("beam", width, limits.BEAM)
        self.scorer, self.system, self.width = scorer, scorer.system, width
        self.margin, self.merge, self.normalise = margin, merge and width > 1, normalise and width > 1
        self.states, self.ranking, self.live, self.feature_rows = Buffer(), Buffer(), Buffer(), Buffer()
        self.hidden, self.scratch, self.scores, self.update_log = Buffer(), Buffer(), Buffer(), Buffer()
        self.passing = Buffer()

    cdef int run(self, const Sentence* sentence, const int32_t* gold) except -1 nogil:
        cdef int steps = sentence.length * self.system.steps_per_word, size = self.system.feature_count
        if <size_t>steps * self.width > MOST_STATES:
            too_wide(sentence.length, self.width)
        # Merged states free their places for the candidates next in line.
        cdef int most = self.width + self.width // 2 if self.merge else self.width
        cdef Candidate* best = <Candidate*>self.ranking.reserve(most * sizeof(Candidate))
        cdef int32_t* features = <int32_t*>self.feature_rows.reserve(sizeof(int32_t) * (self.width + 1) * size)
        cdef const float* scores
        cdef int step, count, i, index, start, gold_place = 0, gold_state = 0
        cdef Candidate gold_candidate = Candidate(0, NONE, NONE)

        self.passing.reserve(sizeof(int32_t) * self.system.action_count)
        self.beam = <int32_t*>self.live.reserve(sizeof(int32_t) * (self.width + 1))
        self.arena = <State*>self.states.reserve(sizeof(State))
        start_state(self.arena)
        self.system.features(self.arena, 0, sentence, features)
        self.beam[0], self.beam_size, self.state_count, self.update_count = 0, 1, 1, 0

        for step in range(steps):
            scores = self.score_beam(sentence)
            count = self.rank(scores, best, most)
            if count == 0:
                no_action()
            if gold:
                gold_candidate = Candidate(
                    self.arena[gold_state].score + scores[gold_place * self.scorer.stride + gold[step]],
                    gold_state, gold[step],
                )
            self.arena = <State*>self.states.reserve(sizeof(State) * (self.state_count + count + 1))
            start, self.beam_size, gold_place = self.state_count, 0, NONE
            for i in range(count):
                index = self.add_state(sentence, best[i])
                if self.merge and self.has_equal(index):
                    continue
                if best[i].parent == gold_candidate.parent and best[i].action == gold_candidate.action:
                    gold_place, gold_state = self.beam_size, index
                self.beam[self.beam_size] = index
                self.beam_size += 1
                if self.beam_size == self.width:
                    break
            if gold and gold_place == NONE:
                # Early update. Gold takes the spare place, and the search goes on from it alone.
                gold_state = self.add_state(sentence, gold_candidate)
                self.log_update(start, gold_state, True)
                memcpy(features, features + self.beam_size * size, sizeof(int32_t) * size)
                self.beam[0], self.beam_size, gold_place = gold_state, 1, 0
            elif gold:
                self.log_update(start, gold_state, step == steps - 1)
        return 0

    cdef float* score_beam(self, const Sentence* sentence) except NULL nogil:
        cdef float* scores = self.scorer.score(
            sentence, <int32_t*>self.feature_rows.data, self.beam_size, self.hidden, self.scratch, self.scores
        )
        cdef float* row
        cdef int i
        for i in range(self.beam_size):
            row = scores + i * self.scorer.stride
            self.system.forbid(self.arena + self.beam[i], sentence, row)
            if self.normalise:
                log_softmax(row, self.system.action_count, self.scorer.steps.largest(row, self.system.action_count))
            if sentence.given:
                self.system.penalise(self.arena, self.arena + self.beam[i], sentence, row)
        return scores

    cdef int rank(self, const float* scores, Candidate* best, int most) noexcept nogil:
        """Sort the best continuations into `best` before any is built. Of equal scores the earlier wins."""
        cdef int actions = self.system.action_count, count = 0, i, j, action, place
        cdef int32_t* passing = <int32_t*>self.passing.data
        cdef double base, score, floor = -INFINITY
        cdef const float* row
        cdef float top, threshold
        for i in range(self.beam_size):
            row, base = scores + i * self.scorer.stride, self.arena[self.beam[i]].score
            top = self.scorer.steps.largest(row, actions)
            if base + top < floor:
                continue
            floor = max(floor, base + top - (self.margin if most > 1 else 0))
            threshold = max(min(<float>max(floor - base, -FLT_MAX), top), -FLT_MAX)
            for j in range(self.scorer.steps.at_least(row, actions, threshold, passing)):
                action = passing[j]
                score = base + row[action]
                if count == most and not score > best[most - 1].score:
                    continue
                count = min(count + 1, most)
                place = count - 1
                while place and best[place - 1].score < score:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = Candidate(score, self.beam[i], action)
                if count == most:
                    floor = max(floor, best[most - 1].score)
        while count > 1 and best[count - 1].score < best[0].score - self.margin:
            count -= 1
        return count

    cdef bint has_equal(self, int state) noexcept nogil:
        cdef int i
        for i in range(self.beam_size):
            if self.arena[self.beam[i]].signature == self.arena[state].signature:
                return True
        return False

    cdef int add_state(self, const Sentence* sentence, Candidate candidate) noexcept nogil:
        """Build a state, with its features in the beam's next place."""
        cdef int index = self.state_count
        self.state_count += 1
        self.system.extend(self.arena, sentence, candidate.parent, candidate.action, index)
        self.arena[index].score = candidate.score
        self.system.features(
            self.arena, index, sentence, <int32_t*>self.feature_rows.data + self.beam_size * self.system.feature_count
        )
        return index

    cdef int log_update(self, int start, int gold, bint ends_search) except -1 nogil:
        cdef Update* updates = <Update*>self.update_log.reserve((self.update_count + 1) * sizeof(Update))
        updates[self.update_count] = Update(start, self.state_count, gold, ends_search)
        self.update_count += 1
        return 0

    cdef void read_path(self, int state, int32_t* heads, int32_t* actions) noexcept nogil:
        cdef const State* step
        while state:
            step = self.arena + state
            if step.word != NONE:
                heads[step.word], actions[step.word] = step.head, step.action
            state = step.previous
