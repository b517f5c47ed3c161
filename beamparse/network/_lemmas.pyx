"""Choose each word's lemma, from its form, its tags and its place in the tree. docs/training.md gives the order."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..base._buffer cimport Buffer
from ._lemma_cues cimport CUE_COUNT, Surroundings
from ._lexicon cimport (
    AMBIGUOUS, COMMON, CUE, ENDING, FIRST_CAPITAL, FORM, INFLECTED, LATER_CAPITAL, LEMMA, LONGEST_ENDING, LOWER,
    NO_RULE, SHAPE, Lexicon, Text, entry_key, recase, shape_of, text_hash, write_plain,
)
from ..base._strings cimport Span, Strings, Writer, mix
from ..base._unicode cimport LONGEST_NORMALISED, NORMALISED_ROOM, to_lower
from ..kernels._dense cimport prefetch

import numpy as np

LEXICON_FORMAT = 2

cdef enum:
    MOST_COMMON_RULES = 16
    # A word's entries are fetched from memory this many words before its turn, unless it is unusually long.
    WORDS_AHEAD = 8
    LONGEST_FETCHED = 24


cdef struct Word:
    int index
    Span sentence
    Text form
    int tag
    int guess
    # The rest is derived: the plain form, the same in lower case, and whether the features are an inflected word's.
    Text plain
    Text lower
    uint64_t lower_hash
    bint is_inflected
    # Whether the lemma depends on the words around it.
    bint is_ambiguous


cdef inline uint32_t key_in_format_1(uint64_t text, int tag) noexcept nogil:
    return <uint32_t>mix(text, tag)


cdef inline int rule_in_format_1(Lexicon lexicon, const Word* word) noexcept nogil:
    return lexicon.entry(key_in_format_1(text_hash(word.form), word.tag))


cdef int write_in_format_1(Lexicon lexicon, const Word* word, uint32_t* scratch, uint32_t* out) noexcept nogil:
    """Its lexicon has a rule for each exact form and tag, and a casing for each pattern of capitals."""
    cdef int rule = rule_in_format_1(lexicon, word), casing_rule = rule, length = word.form.length, capitals
    if rule == NO_RULE:
        rule = word.guess
        capitals = shape_of(word.form) & (FIRST_CAPITAL | LATER_CAPITAL)
        casing_rule = lexicon.entry(<uint32_t>mix(mix(1, capitals + 2), word.tag))
    memcpy(scratch, word.form.chars, length * sizeof(uint32_t))
    length = recase(scratch, length, lexicon.casings[rule if casing_rule == NO_RULE else casing_rule])
    cdef int edited = lexicon.edit(rule, Text(scratch, length), scratch, out)
    if edited < 0:
        memcpy(out, scratch, length * sizeof(uint32_t))
    return length if edited < 0 else edited


cdef int listed_rule(Lexicon lexicon, const Word* word, Surroundings words) noexcept nogil:
    """The rule that training saw for this very form, in the setting most like this one."""
    cdef int kind, rule
    cdef uint64_t cue
    if word.is_ambiguous:
        for kind in range(CUE_COUNT):
            cue = words.cue(kind, word.index, word.sentence.start, word.sentence.end)
            rule = lexicon.entry(entry_key(CUE, word.lower_hash, word.tag, cue))
            if rule != NO_RULE:
                return rule
    return lexicon.find(FORM, word.lower_hash, word.tag, word.is_inflected)


cdef struct Choice:
    int first_fitting
    int checked


cdef bint consider(Lexicon lexicon, const Word* word, int rule, Choice* choice, uint32_t* scratch) noexcept nogil:
    """Note the rule if the form has its affixes, and tell whether it gives a lemma that the lexicon knows."""
    cdef int length = -1 if rule == NO_RULE else lexicon.edit(rule, word.lower, word.lower.chars, scratch)
    if length < 0:
        return False
    if choice.first_fitting == NO_RULE:
        choice.first_fitting = rule
    if lexicon.find(LEMMA, text_hash(Text(scratch, length)), word.tag, 0) != NO_RULE:
        choice.checked = rule
    return choice.checked != NO_RULE


cdef Choice by_ending(Lexicon lexicon, const Word* word, bint is_inflected, uint32_t* scratch) noexcept nogil:
    """Try the rules of the form's endings, longest first, and then the common rules."""
    cdef Choice choice = Choice(NO_RULE, NO_RULE)
    cdef int rule, size, rank
    cdef uint64_t ending
    for size in range(min(word.lower.length, LONGEST_ENDING), -1, -1):
        ending = text_hash(Text(word.lower.chars + word.lower.length - size, size)) if size else 0
        if consider(lexicon, word, lexicon.entry(entry_key(ENDING, ending, word.tag, is_inflected)), &choice, scratch):
            return choice
    # A common rule that gives no known lemma is no better than the network's guess.
    cdef Choice common = Choice(NO_RULE, NO_RULE)
    for rank in range(MOST_COMMON_RULES):
        rule = lexicon.entry(entry_key(COMMON, 0, word.tag, 2 * rank + is_inflected))
        if rule == NO_RULE or consider(lexicon, word, rule, &common, scratch):
            break
    return Choice(choice.first_fitting, common.checked)


cdef bint is_for_names(Lexicon lexicon, int tag) noexcept nogil:
    cdef int rule = lexicon.entry(entry_key(SHAPE, 0, tag, FIRST_CAPITAL))
    return rule != NO_RULE and lexicon.casings[rule] != LOWER


cdef int inferred_rule(Lexicon lexicon, const Word* word, uint32_t* scratch) noexcept nogil:
    """The rule for a form without an entry, or NO_RULE if it is its own lemma."""
    cdef bint is_lemma = lexicon.find(LEMMA, word.lower_hash, word.tag, 0) != NO_RULE
    cdef int rule
    if not word.is_inflected:
        if is_lemma:
            return NO_RULE
        # The tagger may have missed that a rare form is inflected. But Williams is not William.
        rule = lexicon.find(FORM, word.lower_hash, word.tag, True)
        if rule == NO_RULE and not is_for_names(lexicon, word.tag):
            rule = by_ending(lexicon, word, True, scratch).checked
        if rule != NO_RULE:
            return rule
    cdef Choice choice = by_ending(lexicon, word, word.is_inflected, scratch)
    if choice.checked != NO_RULE or is_lemma:
        return choice.checked
    return word.guess if choice.first_fitting == NO_RULE else choice.first_fitting


cdef int write_lemma(Lexicon lexicon, Word* word, Surroundings words, uint32_t* scratch, uint32_t* out) noexcept nogil:
    cdef uint32_t plain[NORMALISED_ROOM]
    cdef uint32_t lower[NORMALISED_ROOM]
    cdef int i, length = write_plain(word.form, plain)
    for i in range(length):
        lower[i] = to_lower(plain[i])
    word.plain, word.lower = Text(&plain[0], length), Text(&lower[0], length)
    word.lower_hash = text_hash(word.lower)
    word.is_inflected = lexicon.entry(entry_key(INFLECTED, 0, word.tag, words.features[word.index])) != NO_RULE
    word.is_ambiguous = lexicon.entry(entry_key(AMBIGUOUS, word.lower_hash, word.tag, 0)) != NO_RULE
    cdef int rule = listed_rule(lexicon, word, words)
    if rule == NO_RULE:
        # A model that was fine-tuned from one of format 1 still has that one's entries.
        if rule_in_format_1(lexicon, word) != NO_RULE:
            return write_in_format_1(lexicon, word, scratch, out)
        rule = inferred_rule(lexicon, word, scratch)
    length = -1 if rule == NO_RULE else lexicon.edit(rule, word.lower, plain, out)
    if length < 0:
        length = word.plain.length
        memcpy(out, plain, length * sizeof(uint32_t))
    for i in range(length):
        scratch[i] = to_lower(out[i])
    cdef int casing_rule = lexicon.find(LEMMA, text_hash(Text(scratch, length)), word.tag, 0)
    if casing_rule == NO_RULE:
        casing_rule = lexicon.entry(entry_key(SHAPE, 0, word.tag, shape_of(word.plain)))
    return recase(out, length, lexicon.casings[word.guess if casing_rule == NO_RULE else casing_rule])


cdef inline Text form_at(Strings forms, int index) noexcept nogil:
    return Text(forms.chars + forms.span[index].start, forms.span[index].end - forms.span[index].start)


cdef void fetch_entries(Lexicon lexicon, Text form, int tag) noexcept nogil:
    """Start to load what most words look up. Waiting for it would be most of a lemma's time."""
    cdef uint32_t lower[LONGEST_FETCHED]
    cdef int i, length = min(form.length, LONGEST_FETCHED)
    for i in range(length):
        lower[i] = to_lower(form.chars[i])
    cdef uint64_t text = text_hash(Text(&lower[0], length))
    prefetch(lexicon.table.bucket_of(entry_key(AMBIGUOUS, text, tag, 0)))
    prefetch(lexicon.table.bucket_of(entry_key(FORM, text, tag, False)))
    prefetch(lexicon.table.bucket_of(entry_key(FORM, text, tag, True)))
    prefetch(lexicon.table.bucket_of(entry_key(LEMMA, text, tag, 0)))
    prefetch(lexicon.table.bucket_of(key_in_format_1(text, tag)))


@cython.final
cdef class Lemmatizer:
    cdef Lexicon lexicon
    cdef int lexicon_format

    def __init__(self, Lexicon lexicon not None, int lexicon_format=LEXICON_FORMAT):
        if not 1 <= lexicon_format <= LEXICON_FORMAT:
            raise ValueError("the lexicon has an unknown format")
        self.lexicon, self.lexicon_format = lexicon, lexicon_format

    cdef int write(self, Word* word, Surroundings words, Buffer scratch, Writer out) except -1 nogil:
        cdef size_t room = 3 * <size_t>word.form.length + self.lexicon.most_added
        cdef uint32_t* spare = <uint32_t*>scratch.reserve(room * sizeof(uint32_t))
        cdef uint32_t* lemma = out.extend(room)
        out.length -= room
        if self.lexicon_format == 1:
            out.length += write_in_format_1(self.lexicon, word, spare, lemma)
        elif word.form.length > LONGEST_NORMALISED:
            out.put(word.form.chars, Span(0, word.form.length))
        else:
            out.length += write_lemma(self.lexicon, word, words, spare, lemma)
        return 0

    def __call__(self, Surroundings words not None, const int32_t[::1] guesses not None):
        """The network's guess at each word's rule is the last resort."""
        cdef Strings forms = words.forms
        if guesses.shape[0] != forms.count:
            raise ValueError("the guesses do not fit the words")
        spans = np.empty((forms.count, 2), np.int32)
        cdef int32_t[:, ::1] view = spans
        cdef const int32_t[::1] twins = earlier_twins(words, guesses)
        cdef uint8_t[::1] is_settled = np.zeros(forms.count, np.uint8)
        cdef Writer out = Writer()
        cdef Buffer scratch = Buffer()
        cdef Word word
        cdef int sentence, i, ahead
        with nogil:
            for sentence in range(words.bounds.shape[0] - 1):
                word.sentence = Span(words.bounds[sentence], words.bounds[sentence + 1])
                for i in range(word.sentence.start, word.sentence.end):
                    ahead = i + WORDS_AHEAD
                    if ahead < forms.count and twins[ahead] == ahead:
                        fetch_entries(self.lexicon, form_at(forms, ahead), words.tags[ahead])
                    if is_settled[twins[i]]:
                        view[i, 0], view[i, 1] = view[twins[i], 0], view[twins[i], 1]
                        continue
                    word.form, word.index, word.tag, word.is_ambiguous = form_at(forms, i), i, words.tags[i], False
                    word.guess = min(max(guesses[i], 0), self.lexicon.rule_count - 1)
                    view[i, 0] = out.length
                    self.write(&word, words, scratch, out)
                    view[i, 1], is_settled[i] = out.length, not word.is_ambiguous
        return Strings(out.text(), spans)


cdef earlier_twins(Surroundings words, const int32_t[::1] guesses):
    """For each word, the first with the same form, tags and guess: itself, if there is none before it."""
    cdef Strings forms = words.forms
    cdef size_t size = 4 * <size_t>forms.count, place
    cdef int32_t[::1] twins = np.arange(forms.count, dtype=np.int32), seen = np.full(size, -1, np.int32)
    cdef uint64_t[::1] hashes = np.empty(forms.count, np.uint64)
    cdef int i, at
    cdef uint64_t value
    with nogil:
        for i in range(forms.count):
            value = mix(mix(mix(1, words.tags[i] + 2), words.features[i] + 2), guesses[i] + 2)
            for at in range(forms.span[i].start, forms.span[i].end):
                value = mix(value, forms.chars[at])
            hashes[i], place = value, (value >> 32) * size >> 32
            # A word whose place is taken by another has no twin, which only costs time.
            if seen[place] >= 0 and hashes[seen[place]] == value:
                twins[i] = seen[place]
            else:
                seen[place] = i
    return twins
