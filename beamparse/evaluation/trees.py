"""The CoNLL 2018 shared task's scores."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from ..structures.example import Example
from .alignment import NO_PARTNER, ROOT, PlacedWords, align
from .measures import Scores, by_group, f1

CONTENT_LABELS = set(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith iobj "
    "list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp".split()
)
FUNCTION_LABELS = {"aux", "case", "cc", "clf", "cop", "det", "mark"}
UNIVERSAL_FEATURES = set(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite "
    "Poss PronType Reflex Tense VerbForm Voice".split()
)
# Gold tags of punctuation in the Penn Treebank and the Chinese Treebank.
PUNCTUATION_TAGS = {"``", "''", ":", ",", ".", "PU"}
# The longest arc of each group.
LENGTH_GROUPS = {0: "root", 1: "1", 2: "2", 4: "3-4", 9: "5-9", np.inf: "10+"}


class Both(NamedTuple):
    """A value for each word of each file."""

    gold: np.ndarray
    system: np.ndarray


class Comparison:
    """Two aligned files. Unless it is a Both, an answer has a value for each gold word."""

    def __init__(self, gold: Sequence[Example], system: Sequence[Example]) -> None:
        self.gold, self.system = align(gold, system)
        self.has_partner = self.gold.partners != NO_PARTNER
        self.partners = self.gold.partners.clip(0)
        self.numbers: dict[str, int] = {}
        self.upos, self.xpos = self.column("upos"), self.column("xpos")
        self.labels = self.column("deprel", lambda label: label.partition(":")[0])
        self.attached = self._attached()
        self.labelled = self.attached & self.same(self.labels)

    def column(self, name: str, reduce: Callable[[str], str] = str) -> Both:
        """A column's values as numbers."""

        def numbered(values: list[str]) -> np.ndarray:
            own = {value: self.numbers.setdefault(reduce(value), len(self.numbers)) for value in set(values)}
            return np.fromiter(map(own.__getitem__, values), np.int64, len(values))

        return Both(numbered(self.gold.column(name)), numbered(self.system.column(name)))

    def same(self, column: Both) -> np.ndarray:
        return self.has_partner & (column.gold == column.system[self.partners])

    def among(self, column: Both, values: Collection[str]) -> Both:
        numbers = [self.numbers[value] for value in values if value in self.numbers]
        return Both(np.isin(column.gold, numbers), np.isin(column.system, numbers))

    def counted(self, punctuation: bool) -> Both:
        """All the words, or all but the gold punctuation and its partners."""
        counted = Both(np.ones(len(self.gold.forms), bool), np.ones(len(self.system.forms), bool))
        if not punctuation:
            left_out = self.among(self.upos, ["PUNCT"]).gold | self.among(self.xpos, PUNCTUATION_TAGS).gold
            counted.gold[left_out] = counted.system[self.partners[left_out & self.has_partner]] = False
        return counted

    def same_function_words(self, inflected: np.ndarray) -> np.ndarray:
        def children(file: PlacedWords, chosen: np.ndarray) -> np.ndarray:
            return np.bincount(file.heads[chosen & (file.heads != ROOT)], minlength=len(chosen))

        is_function = self.among(self.labels, FUNCTION_LABELS)
        right = children(self.gold, is_function.gold & self.labelled & inflected)
        wanted, found = children(self.gold, is_function.gold), children(self.system, is_function.system)
        return (right == wanted) & (right == found[self.partners])

    def _attached(self) -> np.ndarray:
        wanted = np.where(self.gold.heads == ROOT, ROOT, self.gold.partners[self.gold.heads])
        found = self.system.heads[self.partners]
        return self.has_partner & (found == wanted) & (found != self.partners)


def _universal(feats: str) -> str:
    return "|".join(sorted(pair for pair in feats.split("|") if pair.partition("=")[0] in UNIVERSAL_FEATURES))


def _span_score(gold: np.ndarray, system: np.ndarray) -> float:
    is_found = system.searchsorted(gold) < system.searchsorted(gold, "right")
    return f1(int(is_found.sum()), len(gold), len(system))


def _score(right: np.ndarray, counted: Both) -> float:
    return f1(int((right & counted.gold).sum()), int(counted.gold.sum()), int(counted.system.sum()))


def score_trees(gold: Sequence[Example], system: Sequence[Example], punctuation: bool = True) -> Scores:
    files = Comparison(gold, system)
    upos, xpos, feats = map(files.same, (files.upos, files.xpos, files.column("feats", _universal)))
    lemmas = files.column("lemma")
    lemmatised = files.same(lemmas) | (files.has_partner & files.among(lemmas, ["_"]).gold)
    words, arcs, content = files.counted(True), files.counted(punctuation), files.among(files.labels, CONTENT_LABELS)
    return {
        "Tokens": _span_score(files.gold.tokens, files.system.tokens),
        "Sentences": _span_score(files.gold.sentences, files.system.sentences),
        "Words": _score(files.has_partner, words),
        "UPOS": _score(upos, words),
        "XPOS": _score(xpos, words),
        "UFeats": _score(feats, words),
        "AllTags": _score(upos & xpos & feats, words),
        "Lemmas": _score(lemmatised, words),
        "UAS": _score(files.attached, arcs),
        "LAS": _score(files.labelled, arcs),
        "CLAS": _score(files.labelled, content),
        "MLAS": _score(files.labelled & upos & feats & files.same_function_words(upos & feats), content),
        "BLEX": _score(files.labelled & lemmatised, content),
    }


def _length_groups(file: PlacedWords) -> np.ndarray:
    lengths = np.where(file.heads == ROOT, 0, np.abs(file.heads - np.arange(len(file.heads))))
    return np.searchsorted(list(LENGTH_GROUPS), lengths)


def tree_breakdown(
    gold: Sequence[Example], system: Sequence[Example], by: str, punctuation: bool = True
) -> dict[str, Scores]:
    """Labelled attachment for each label or arc length."""
    files = Comparison(gold, system)
    groups, names = files.labels, list(files.numbers)
    if by == "length":
        groups, names = Both(_length_groups(files.gold), _length_groups(files.system)), list(LENGTH_GROUPS.values())
    counted = files.counted(punctuation)
    parts = groups.gold[counted.gold & files.labelled], groups.gold[counted.gold], groups.system[counted.system]
    return by_group(*([names[group] for group in part.tolist()] for part in parts))
