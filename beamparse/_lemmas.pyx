"""Turn forms into lemmas by rules that change a word's case, its start and its end."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from murmurhash.mrmr cimport hash64

from ._strings cimport Span, Strings, Writer, mix, to_lower, to_upper
from .network._attributes cimport Attributes
from .network._dense cimport keep

import numpy as np

CASINGS = ("keep", "lower", "title")

cdef enum:
    KEEP, LOWER, TITLE

cdef enum:
    OLD_START, NEW_START, OLD_END, NEW_END, PARTS


cdef inline uint32_t lexicon_key(Strings forms, int index, int tag) noexcept nogil:
    cdef Span span = forms.span[index]
    return <uint32_t>mix(hash64(<void*>(forms.chars + span.start), (span.end - span.start) * sizeof(uint32_t), 0), tag)


cdef inline uint32_t casing_key(Strings forms, int index, int tag) noexcept nogil:
    """The same for all words of one tag that have a first capital or not, and later capitals or not."""
    cdef Span span = forms.span[index]
    cdef int i, capitals = 0
    for i in range(span.start, span.end):
        capitals |= (to_lower(forms.chars[i]) != forms.chars[i]) << (i > span.start)
    return <uint32_t>mix(mix(1, capitals + 2), tag)


def lexicon_keys(Strings forms not None, tags):
    """For each word, the key of its own entry, and that of the entry for the casing of words like it."""
    return [(lexicon_key(forms, i, tags[i]), casing_key(forms, i, tags[i])) for i in range(forms.count)]


cdef inline uint32_t recase(const uint32_t* word, int i, int casing) noexcept nogil:
    return word[i] if casing == KEEP else to_upper(word[i]) if casing == TITLE and i == 0 else to_lower(word[i])


@cython.final
cdef class Lemmatizer:
    """A lexicon gives the rule for a form and tag that training saw with one lemma.

    For other words the network guesses a rule, and the lexicon may say how words of that tag and shape are cased.
    """
    cdef Strings affixes
    cdef Attributes lexicon
    cdef const int32_t* casings
    cdef const int32_t* entries
    cdef int rule_count
    cdef list owned

    def __init__(self, rules, keys, entries):
        """A rule is (casing, old start, new start, old end, new end). `entries` holds each key's rule."""
        if {len(rule) for rule in rules} != {1 + PARTS} or keys.shape != entries.shape or keys.ndim != 1:
            raise ValueError("the lemma rules are malformed")
        if entries.size and not 0 <= entries.min() <= entries.max() < len(rules):
            raise ValueError("the lexicon names a missing rule")
        self.owned, self.rule_count = [], len(rules)
        self.affixes = Strings.of([affix for rule in rules for affix in rule[1:]])
        self.casings = <const int32_t*>keep(self.owned, [CASINGS.index(rule[0]) for rule in rules], np.int32)
        self.entries = <const int32_t*>keep(self.owned, entries, np.int32)
        self.lexicon = Attributes(["form"], keys)

    cdef int entry(self, uint32_t key, int otherwise) noexcept nogil:
        self.lexicon.look_up(&key, 1)
        return self.entries[key - 1] if key else otherwise

    cdef bint matches(self, const uint32_t* word, int at, int casing, Span affix) noexcept nogil:
        cdef int i
        for i in range(affix.end - affix.start):
            if recase(word, at + i, casing) != self.affixes.chars[affix.start + i]:
                return False
        return True

    cdef int rewrite(self, const uint32_t* word, int length, int rule, int casing, Writer out) except -1 nogil:
        """A rule whose affixes the word lacks changes only its case."""
        cdef const Span* parts = self.affixes.span + rule * PARTS
        cdef int i
        cdef int start = parts[OLD_START].end - parts[OLD_START].start
        cdef int end = length - (parts[OLD_END].end - parts[OLD_END].start)
        cdef bint adds = parts[NEW_START].start < parts[NEW_START].end or parts[NEW_END].start < parts[NEW_END].end
        cdef bint fits = (
            start < end + adds
            and self.matches(word, 0, casing, parts[OLD_START]) and self.matches(word, end, casing, parts[OLD_END])
        )
        if fits:
            out.put(self.affixes.chars, parts[NEW_START])
        else:
            start, end = 0, length
        cdef uint32_t* stem = out.extend(end - start)
        for i in range(start, end):
            stem[i - start] = recase(word, i, casing)
        return out.put(self.affixes.chars, parts[NEW_END]) if fits else 0

    def __call__(self, Strings forms not None, const int32_t[:] tags not None, const int32_t[:] guesses not None):
        if tags.shape[0] != forms.count or guesses.shape[0] != forms.count:
            raise ValueError("the tags do not fit the words")
        spans = np.empty((forms.count, 2), np.int32)
        cdef int32_t[:, ::1] view = spans
        cdef Writer out = Writer()
        cdef int i, rule, casing_rule
        with nogil:
            for i in range(forms.count):
                rule = casing_rule = self.entry(lexicon_key(forms, i, tags[i]), -1)
                if rule < 0:
                    rule = min(max(guesses[i], 0), self.rule_count - 1)
                    casing_rule = self.entry(casing_key(forms, i, tags[i]), rule)
                view[i, 0] = out.length
                self.rewrite(
                    forms.chars + forms.span[i].start, forms.span[i].end - forms.span[i].start,
                    rule, self.casings[casing_rule], out,
                )
                view[i, 1] = out.length
        return Strings(out.text(), spans)
