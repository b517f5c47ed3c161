"""The table that lemmas come from. It holds hashes of words, and rules that change a word's case, start and end."""

cimport cython

from ..base._strings cimport Span
from ..base._unicode cimport DIGIT, NORMALISED_ROOM, character, is_apostrophe, normalise, to_lower, to_upper
from ..base._buffer cimport keep

import numpy as np

CASINGS = ("keep", "lower", "title", "upper", "as name", "ungrouped")
KINDS = ("ambiguous", "cue", "form", "lemma", "ending", "common", "inflected", "shape", "untagged")
ANY_TAG_NUMBER, LONGEST_KEYED_ENDING = <int>ANY_TAG, <int>LONGEST_ENDING

cdef enum:
    OLD_START, NEW_START, OLD_END, NEW_END, PARTS


cdef int write_plain(Text form, uint32_t* out) noexcept nogil:
    cdef int i, length = normalise(form.chars, form.length, out)
    if length > 1:
        for i in range(length):
            if is_apostrophe(out[i]):
                out[i] = c'\''
    return length


cdef int recase(uint32_t* word, int length, int casing) noexcept nogil:
    cdef int i, kept = 0
    for i in range(length):
        if casing == UPPER or (i == 0 and casing in (TITLE, AS_NAME)):
            word[i] = to_upper(word[i])
        elif casing in (LOWER, TITLE):
            word[i] = to_lower(word[i])
        if not (casing == UNGROUPED and word[i] == c',' and 0 < i < length - 1):
            word[kept] = word[i]
            kept += 1
    return kept


cdef int shape_of(Text word) noexcept nogil:
    cdef int i, shape = FIRST_DIGIT * (word.length > 0 and character(word.chars[0]).kind == DIGIT)
    for i in range(word.length):
        if to_lower(word.chars[i]) != word.chars[i]:
            shape |= LATER_CAPITAL if i else FIRST_CAPITAL
    return shape


cdef inline Text whole(Strings strings):
    return Text(strings.chars, len(strings.text))


def key(str kind, str text, int tag, uint64_t number=0):
    cdef Strings strings = Strings(text)
    return entry_key(KINDS.index(kind), text_hash(whole(strings)) if text else 0, tag, number)


def plain(str form):
    """A form without invisible characters, in NFC, and with straight apostrophes."""
    if form.isascii() and "`" not in form:
        return form
    cdef Strings strings = Strings(form)
    cdef uint32_t out[NORMALISED_ROOM]
    return "".join([chr(out[i]) for i in range(write_plain(whole(strings), out))])


def recased(str word, str casing):
    cdef uint32_t[::1] letters = np.frombuffer(f"{word} ".encode("utf-32-le"), np.uint32).copy()
    return "".join([chr(letters[i]) for i in range(recase(&letters[0], len(word), CASINGS.index(casing)))])


def shape(str word):
    cdef Strings strings = Strings(word)
    return shape_of(whole(strings))


@cython.final
cdef class Lexicon:
    def __init__(self, rules, keys, entries):
        """A rule is (casing, old start, new start, old end, new end). `entries` holds each key's rule."""
        if {len(rule) for rule in rules} != {1 + PARTS} or keys.shape != entries.shape or keys.ndim != 1:
            raise ValueError("the lemma rules are malformed")
        if entries.size and not 0 <= entries.min() <= entries.max() < len(rules):
            raise ValueError("the lexicon names a missing rule")
        self.owned, self.rule_count = [], len(rules)
        self.affixes = Strings.of([affix for rule in rules for affix in rule[1:]])
        self.most_added = max([len(rule[1 + NEW_START]) + len(rule[1 + NEW_END]) for rule in rules])
        self.casings = <const int32_t*>keep(self.owned, [CASINGS.index(rule[0]) for rule in rules], np.int32)
        self.table = KeyTable(np.ascontiguousarray(keys, np.uint32), entries.astype(np.uint32) + 1)
        self.has_untagged = self.entry(entry_key(UNTAGGED, 0, ANY_TAG, 0)) != NO_RULE

    cdef int edit(self, int rule, Text compared, const uint32_t* word, uint32_t* out) noexcept nogil:
        cdef const Span* parts = self.affixes.span + rule * PARTS
        cdef const uint32_t* affixes = self.affixes.chars
        cdef Span stem = Span(size(parts[OLD_START]), compared.length - size(parts[OLD_END]))
        cdef bint adds = size(parts[NEW_START]) + size(parts[NEW_END]) > 0
        if size(stem) < (0 if adds else 1):
            return -1
        if not matches(compared.chars, affixes, parts[OLD_START]):
            return -1
        if not matches(compared.chars + stem.end, affixes, parts[OLD_END]):
            return -1
        cdef int length = copy(affixes, parts[NEW_START], out)
        length += copy(word, stem, out + length)
        return length + copy(affixes, parts[NEW_END], out + length)


cdef inline int size(Span span) noexcept nogil:
    return span.end - span.start


cdef inline bint matches(const uint32_t* word, const uint32_t* affixes, Span affix) noexcept nogil:
    cdef int i
    for i in range(size(affix)):
        if word[i] != affixes[affix.start + i]:
            return False
    return True


cdef inline int copy(const uint32_t* chars, Span span, uint32_t* out) noexcept nogil:
    cdef int i
    for i in range(size(span)):
        out[i] = chars[span.start + i]
    return size(span)
