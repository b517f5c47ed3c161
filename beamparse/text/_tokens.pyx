"""Join units into tokens and sentences, as the segmenter has labelled them."""

from libc.stdint cimport int32_t

from ..base._buffer cimport Buffer
from ..base._strings cimport Strings, int_rows
from ..network._attributes cimport SPACE_AFTER, check_batch
from ..structures._token cimport Token

# What ends with a unit.
cdef enum:
    JOIN, WORD, MULTIWORD, LAST_WORD, LAST_MULTIWORD

LABELS = ("join", "word", "multiword", "last word", "last multiword")


def join_units(
    Strings units not None, const int32_t[::1] bounds not None, const int32_t[::1] hints not None,
    const int32_t[::1] labels not None, Strings passages not None, list unsplit not None, bint spaced_words,
):
    """The tokens, each sentence's first token, each passage's first sentence, and the tokens of several words.

    The two lists of firsts end with the total. An `unsplit` passage is one sentence.
    """
    check_batch(units, bounds, hints)
    if labels.shape[0] != units.count or not passages.count == len(unsplit) == bounds.shape[0] - 1:
        raise ValueError("the labels and passages do not fit the units")
    cdef Buffer memory = Buffer()
    cdef Token* tokens = <Token*>memory.reserve(sizeof(Token) * units.count)
    cdef list token_bounds = [0], passage_bounds = [0], multiword = []
    cdef int passage, unit, first, label, start, count = 0
    cdef bint may_split, is_last
    for passage in range(passages.count):
        first, may_split = bounds[passage], not unsplit[passage]
        for unit in range(bounds[passage], bounds[passage + 1]):
            label, is_last = labels[unit], unit + 1 == bounds[passage + 1]
            if label == JOIN and not is_last and (spaced_words or not hints[unit] & SPACE_AFTER):
                continue
            start = units.span[first].start
            tokens[count] = Token(
                before=passages.span[passage].start if first == bounds[passage] else start,
                start=start,
                end=units.span[unit].end,
                after=passages.span[passage].end if is_last else units.span[unit + 1].start,
                size=1,
            )
            if label == MULTIWORD or label == LAST_MULTIWORD:
                multiword.append(count)
            first, count = unit + 1, count + 1
            if is_last or (may_split and label >= LAST_WORD):
                token_bounds.append(count)
        passage_bounds.append(len(token_bounds) - 1)
    rows = int_rows(tokens, sizeof(Token) * count, sizeof(Token) // sizeof(int32_t)).copy()
    return rows, token_bounds, passage_bounds, multiword
