"""Choose each word's lemma, from its form, its tags and its place in the tree. docs/training.md gives the order."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..base._buffer cimport Buffer
from ._lemma_cues cimport CUE_COUNT, Surroundings
from ._lexicon cimport (
    AMBIGUOUS, COMMON, CUE, ENDING, FIRST_CAPITAL, FORM, INFLECTED, LATER_CAPITAL, LEMMA, LONGEST_ENDING, LOWER,
    NO_RULE, SHAPE, Lexicon, Text, entry_key, recase, shape_of, text_hash, write_plain,
)
from ..base._strings cimport Span, Strings, Writer, mix
from ..base._unicode cimport LONGEST_NORMALISED, NORMALISED_ROOM, to_lower

import numpy as np

LEXICON_FORMAT = 2

cdef enum:
    MOST_COMMON_RULES = 16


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


cdef inline int rule_in_format_1(Lexicon lexicon, const Word* word) noexcept nogil:
    return lexicon.entry(<uint32_t>mix(text_hash(word.form), word.tag))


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
    if lexicon.entry(entry_key(AMBIGUOUS, word.lower_hash, word.tag, 0)) != NO_RULE:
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

    def __call__(self, Surroundings words not None, const int32_t[:] guesses not None):
        """The network's guess at each word's rule is the last resort."""
        cdef Strings forms = words.forms
        if guesses.shape[0] != forms.count:
            raise ValueError("the guesses do not fit the words")
        spans = np.empty((forms.count, 2), np.int32)
        cdef int32_t[:, ::1] view = spans
        cdef Writer out = Writer()
        cdef Buffer scratch = Buffer()
        cdef Word word
        cdef int sentence, i
        with nogil:
            for sentence in range(words.bounds.shape[0] - 1):
                word.sentence = Span(words.bounds[sentence], words.bounds[sentence + 1])
                for i in range(word.sentence.start, word.sentence.end):
                    word.form = Text(forms.chars + forms.span[i].start, forms.span[i].end - forms.span[i].start)
                    word.index, word.tag = i, words.tags[i]
                    word.guess = min(max(guesses[i], 0), self.lexicon.rule_count - 1)
                    view[i, 0] = out.length
                    self.write(&word, words, scratch, out)
                    view[i, 1] = out.length
        return Strings(out.text(), spans)
