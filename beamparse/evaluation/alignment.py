"""Match the words of two files that may split one text differently, as the CoNLL 2018 shared task does."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..base.errors import InputError
from ..structures.example import Example
from .measures import check_not_empty, first_difference

FUNCTION_LABELS = {"aux", "case", "cc", "clf", "cop", "det", "mark"}
UNIVERSAL_FEATURES = set(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite "
    "Poss PronType Reflex Tense VerbForm Voice".split()
)
# Gold tags of punctuation in the Penn Treebank and the Chinese Treebank.
PUNCTUATION_TAGS = {"``", "''", ":", ",", ".", "PU"}


@dataclass(slots=True, eq=False)
class PlacedWord:
    span: tuple[int, int]
    in_multiword: bool
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    label: str
    # None for a root, and the word itself where the file has no tree.
    head: "PlacedWord | None" = None
    distance: int = 0
    function_children: list["PlacedWord"] = field(default_factory=list)
    partner: "PlacedWord | None" = None

    @property
    def is_punctuation(self) -> bool:
        return self.upos == "PUNCT" or self.xpos in PUNCTUATION_TAGS


class PlacedWords:
    """A file's words, placed by the characters of its tokens without their spaces."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.words: list[PlacedWord] = []
        self.tokens: list[tuple[int, int]] = []
        self.sentences: list[tuple[int, int]] = []
        pieces, at = [], 0
        for example in examples:
            places, start = [], at
            for token in example.surface():
                form = token.form
                pieces.append(form if form.isalnum() else "".join(c for c in form if unicodedata.category(c) != "Zs"))
                self.tokens.append((at, at := at + len(pieces[-1])))
                places += [(self.tokens[-1], token.size > 1)] * token.size
            self.sentences.append((start, at))
            self._add_words(example, places)
        self.characters = "".join(pieces)

    def _add_words(self, example: Example, places: list[tuple[tuple[int, int], bool]]) -> None:
        blank = ["_"] * len(places)
        columns = (example.columns.get(name, blank) for name in ("lemma", "upos", "xpos", "feats", "deprel"))
        words = [
            PlacedWord(span, in_multiword, form.lower(), lemma, upos, xpos, _universal(feats), label.partition(":")[0])
            for (span, in_multiword), form, (lemma, upos, xpos, feats, label) in zip(
                places, example.forms, zip(*columns, strict=True), strict=True
            )
        ]
        for number, word in enumerate(words, 1):
            head = example.heads[number - 1] if example.heads else number
            if head:
                word.head, word.distance = words[head - 1], abs(head - number)
                if word.label in FUNCTION_LABELS:
                    word.head.function_children.append(word)
        self.words += words

    def place(self, character: int) -> tuple[str, int]:
        sentences = zip(self.examples, self.sentences, strict=True)
        example = next((example for example, (_, end) in sentences if character < end), self.examples[-1])
        return example.source, example.line


@lru_cache(4096)
def _universal(feats: str) -> str:
    return "|".join(sorted(pair for pair in feats.split("|") if pair.partition("=")[0] in UNIVERSAL_FEATURES))


def _regions(gold: list[PlacedWord], system: list[PlacedWord]) -> Iterator[tuple[list[PlacedWord], list[PlacedWord]]]:
    """The words of each file in every stretch of text that overlapping multiword tokens cover."""
    marked = sorted(word.span for word in (*gold, *system) if word.in_multiword)
    stretches: list[list[int]] = []
    for start, end in marked:
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        else:
            stretches.append([start, end])
    positions = [0, 0]
    for start, end in stretches:
        inside: tuple[list[PlacedWord], list[PlacedWord]] = ([], [])
        for side, words in enumerate((gold, system)):
            while positions[side] < len(words) and words[positions[side]].span[1] <= end:
                if words[positions[side]].span[0] >= start:
                    inside[side].append(words[positions[side]])
                positions[side] += 1
        yield inside


def _common_subsequence(gold: list[PlacedWord], system: list[PlacedWord]) -> Iterator[tuple[PlacedWord, PlacedWord]]:
    best = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for s in reversed(range(len(system))):
            best[g][s] = max(best[g + 1][s], best[g][s + 1], (gold[g].form == system[s].form) + best[g + 1][s + 1])
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].form == system[s].form:
            yield gold[g], system[s]
            g, s = g + 1, s + 1
        elif best[g][s] == best[g + 1][s]:
            g += 1
        else:
            s += 1


def align(gold_examples: Sequence[Example], system_examples: Sequence[Example]) -> tuple[PlacedWords, PlacedWords]:
    """Give each word its partner in the other file: by place, or by form inside multiword tokens."""
    check_not_empty(gold_examples, system_examples)
    gold, system = PlacedWords(gold_examples), PlacedWords(system_examples)
    if gold.characters != system.characters:
        at = first_difference(gold.characters, system.characters)
        source, line = gold.place(at)
        found, wanted = system.characters[at : at + 20], gold.characters[at : at + 20]
        raise InputError(*system.place(at), f"the text reads {found!r} where {source}, line {line} has {wanted!r}")
    plain = {word.span: word for word in system.words if not word.in_multiword}
    pairs = [(word, plain[word.span]) for word in gold.words if not word.in_multiword and word.span in plain]
    for region in _regions(gold.words, system.words):
        pairs += _common_subsequence(*region)
    for right, found_word in pairs:
        right.partner, found_word.partner = found_word, right
    return gold, system
