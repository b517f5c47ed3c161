"""Match the words of two files that may split one text differently, as the CoNLL 2018 shared task does."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..base.errors import InputError
from ..structures.example import Example
from .measures import check_not_empty, first_difference

# Unicode's category Zs.
SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# In place of a word's index.
ROOT, NO_PARTNER = -1, -2


class PlacedWords:
    """A file's words as columns, placed by the characters of its tokens without their spaces."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        tokens = list(chain.from_iterable(example.surface() for example in examples))
        pieces, sizes = [token.form for token in tokens], np.array([token.size for token in tokens])
        self.characters = "".join(pieces)
        if SPACES.search(self.characters):
            pieces = [piece if piece.isalnum() else SPACES.sub("", piece) for piece in pieces]
            self.characters = "".join(pieces)
        token_bounds = np.cumsum([0, *map(len, pieces)])
        self.starts, self.ends = token_bounds[:-1].repeat(sizes), token_bounds[1:].repeat(sizes)
        self.in_multiword = (sizes > 1).repeat(sizes)
        self.forms = list(chain.from_iterable(example.forms for example in examples))
        lengths = np.array([len(example.forms) for example in examples])
        firsts = lengths.cumsum() - lengths
        self.sentence_ends = self.ends[firsts + lengths - 1]
        self.tokens = _as_numbers(token_bounds[:-1], token_bounds[1:])
        self.sentences = _as_numbers(self.starts[firsts], self.sentence_ends)
        # Where the file has no tree, each word heads itself.
        ids = np.fromiter(chain.from_iterable(e.heads or range(1, len(e.forms) + 1) for e in examples), np.int64)
        self.heads = np.where(ids == 0, ROOT, firsts.repeat(lengths) + ids - 1)
        self.partners = np.full(len(self.forms), NO_PARTNER)

    def column(self, name: str) -> list[str]:
        return list(chain.from_iterable(e.columns.get(name) or ["_"] * len(e.forms) for e in self.examples))

    def place(self, character: int) -> tuple[str, int]:
        index = int(self.sentence_ends.searchsorted(character, "right"))
        example = self.examples[min(index, len(self.examples) - 1)]
        return example.source, example.line

    def inside(self, stretches: np.ndarray) -> Iterator[range]:
        firsts, ends = self.starts.searchsorted(stretches[:, 0]), self.ends.searchsorted(stretches[:, 1], "right")
        return map(range, firsts, ends, strict=True)


def _as_numbers(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """One number for each span, in the spans' order."""
    return starts.astype(np.int64) << 32 | ends


def _multiword_stretches(files: Sequence[PlacedWords]) -> np.ndarray:
    """The start and end of each stretch of text that overlapping multiword tokens cover."""
    spans = np.concatenate([np.column_stack([file.starts, file.ends])[file.in_multiword] for file in files])
    stretches: list[list[int]] = []
    for start, end in sorted(spans.tolist()):
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        else:
            stretches.append([start, end])
    return np.array(stretches, np.int64).reshape(-1, 2)


def _common_subsequence(gold: list[str], system: list[str]) -> Iterator[tuple[int, int]]:
    best = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for s in reversed(range(len(system))):
            best[g][s] = max(best[g + 1][s], best[g][s + 1], (gold[g] == system[s]) + best[g + 1][s + 1])
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g] == system[s]:
            yield g, s
            g, s = g + 1, s + 1
        elif best[g][s] == best[g + 1][s]:
            g += 1
        else:
            s += 1


def _pair_by_place(gold: PlacedWords, system: PlacedWords) -> None:
    gold_words, system_words = np.flatnonzero(~gold.in_multiword), np.flatnonzero(~system.in_multiword)
    gold_spans = _as_numbers(gold.starts, gold.ends)[gold_words]
    system_spans = _as_numbers(system.starts, system.ends)[system_words]
    _, in_gold, in_system = np.intersect1d(gold_spans, system_spans, return_indices=True)
    gold.partners[gold_words[in_gold]] = system_words[in_system]


def _pair_by_form(gold: PlacedWords, system: PlacedWords) -> None:
    stretches = _multiword_stretches([gold, system])
    for gold_words, system_words in zip(gold.inside(stretches), system.inside(stretches), strict=True):
        gold_forms = [gold.forms[word].lower() for word in gold_words]
        system_forms = [system.forms[word].lower() for word in system_words]
        for g, s in _common_subsequence(gold_forms, system_forms):
            gold.partners[gold_words[g]] = system_words[s]


def align(gold_examples: Sequence[Example], system_examples: Sequence[Example]) -> tuple[PlacedWords, PlacedWords]:
    """Give each gold word its partner in the other file: by place, or by form inside multiword tokens."""
    check_not_empty(gold_examples, system_examples)
    gold, system = PlacedWords(gold_examples), PlacedWords(system_examples)
    if gold.characters != system.characters:
        at = first_difference(gold.characters, system.characters)
        source, line = gold.place(at)
        found, wanted = system.characters[at : at + 20], gold.characters[at : at + 20]
        raise InputError(*system.place(at), f"the text reads {found!r} where {source}, line {line} has {wanted!r}")
    _pair_by_place(gold, system)
    _pair_by_form(gold, system)
    return gold, system
