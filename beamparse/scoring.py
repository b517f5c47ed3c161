"""Scores as percentages: the CoNLL 2018 shared task's for trees, conlleval's for chunks."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from . import chunks
from .errors import BeamparseError, InputError
from .example import Example

Scores = dict[str, float]

FUNCTION_LABELS = {"aux", "case", "cc", "clf", "cop", "det", "mark"}
CONTENT_LABELS = set(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith iobj "
    "list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp".split()
)
UNIVERSAL_FEATURES = set(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite "
    "Poss PronType Reflex Tense VerbForm Voice".split()
)
# Gold tags of punctuation in the Penn Treebank and the Chinese Treebank.
PUNCTUATION_TAGS = {"``", "''", ":", ",", ".", "PU"}


@dataclass(slots=True, eq=False)
class _Word:
    span: tuple[int, int]
    in_multiword: bool
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    label: str
    # None for a root, and the word itself where the file has no tree.
    head: "_Word | None" = None
    distance: int = 0
    function_children: list["_Word"] = field(default_factory=list)
    partner: "_Word | None" = None

    @property
    def is_punctuation(self) -> bool:
        return self.upos == "PUNCT" or self.xpos in PUNCTUATION_TAGS


class _Document:
    """A file's words, placed by the characters of its tokens without their spaces."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.words: list[_Word] = []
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
            _Word(span, in_multiword, form.lower(), lemma, upos, xpos, _universal(feats), label.partition(":")[0])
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


def _universal(feats: str) -> str:
    return "|".join(sorted(pair for pair in feats.split("|") if pair.partition("=")[0] in UNIVERSAL_FEATURES))


def _regions(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[list[_Word], list[_Word]]]:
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
        inside: tuple[list[_Word], list[_Word]] = ([], [])
        for side, words in enumerate((gold, system)):
            while positions[side] < len(words) and words[positions[side]].span[1] <= end:
                if words[positions[side]].span[0] >= start:
                    inside[side].append(words[positions[side]])
                positions[side] += 1
        yield inside


def _common_subsequence(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[_Word, _Word]]:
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


def _align(gold_examples: Sequence[Example], system_examples: Sequence[Example]) -> tuple[_Document, _Document]:
    """Give each word its partner in the other file: by place, or by form inside multiword tokens."""
    _check_not_empty(gold_examples, system_examples)
    gold, system = _Document(gold_examples), _Document(system_examples)
    if gold.characters != system.characters:
        at = _first_difference(gold.characters, system.characters)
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


def _attached(gold: _Word, system: _Word) -> bool:
    if gold.head is None or system.head is None:
        return gold.head is system.head
    return system.head is not system and gold.head.partner is system.head


def _labelled(gold: _Word, system: _Word) -> bool:
    return _attached(gold, system) and gold.label == system.label


def _lemmatised(gold: _Word, system: _Word) -> bool:
    return gold.lemma in ("_", system.lemma)


def _inflected(gold: _Word, system: _Word) -> bool:
    return (gold.upos, gold.feats) == (system.upos, system.feats)


def _same_function_words(gold: _Word, system: _Word) -> bool:
    return [word.partner for word in gold.function_children] == system.function_children and all(
        right.label == found.label and _inflected(right, found)
        for right, found in zip(gold.function_children, system.function_children, strict=True)
    )


def _f1(right: int, gold: int, system: int) -> float:
    return 200 * right / (gold + system) if gold + system else 0.0


def score_trees(
    gold_examples: Sequence[Example], system_examples: Sequence[Example], punctuation: bool = True
) -> Scores:
    gold, system = _align(gold_examples, system_examples)

    def score(right: Callable[[_Word, _Word], bool], counts: Callable[[_Word], bool] = lambda _: True) -> float:
        counted = [word for word in gold.words if counts(word)]
        hits = sum(word.partner is not None and right(word, word.partner) for word in counted)
        return _f1(hits, len(counted), sum(map(counts, system.words)))

    def is_content(word: _Word) -> bool:
        return word.label in CONTENT_LABELS

    left_out = set() if punctuation else {w for word in gold.words if word.is_punctuation for w in (word, word.partner)}
    return {
        "Tokens": _f1(len(set(gold.tokens) & set(system.tokens)), len(gold.tokens), len(system.tokens)),
        "Sentences": _f1(len(set(gold.sentences) & set(system.sentences)), len(gold.sentences), len(system.sentences)),
        "Words": score(lambda g, s: True),
        "UPOS": score(lambda g, s: g.upos == s.upos),
        "XPOS": score(lambda g, s: g.xpos == s.xpos),
        "UFeats": score(lambda g, s: g.feats == s.feats),
        "AllTags": score(lambda g, s: g.xpos == s.xpos and _inflected(g, s)),
        "Lemmas": score(_lemmatised),
        "UAS": score(_attached, lambda word: word not in left_out),
        "LAS": score(_labelled, lambda word: word not in left_out),
        "CLAS": score(_labelled, is_content),
        "MLAS": score(lambda g, s: _labelled(g, s) and _inflected(g, s) and _same_function_words(g, s), is_content),
        "BLEX": score(lambda g, s: _labelled(g, s) and _lemmatised(g, s), is_content),
    }


def _length_group(word: _Word) -> str:
    groups = [(0, "root"), (1, "1"), (2, "2"), (4, "3-4"), (9, "5-9")]
    return next((name for most, name in groups if word.distance <= most), "10+")


def tree_breakdown(
    gold_examples: Sequence[Example], system_examples: Sequence[Example], by: str, punctuation: bool = True
) -> dict[str, Scores]:
    """Labelled attachment for each label or arc length."""
    gold, system = _align(gold_examples, system_examples)
    group = _length_group if by == "length" else lambda word: word.label
    wanted = [word for word in gold.words if punctuation or not word.is_punctuation]
    found = [word for word in system.words if punctuation or not (word.partner and word.partner.is_punctuation)]
    right = [word for word in wanted if word.partner and _labelled(word, word.partner)]
    return _by_group(map(group, right), map(group, wanted), map(group, found))


def _chunk_sets(gold: Sequence[Example], system: Sequence[Example]) -> list[set[tuple[int, chunks.Chunk]]]:
    _check_not_empty(gold, system)
    for right, found in zip_longest(gold, system):
        if right is None or found is None:
            raise InputError((right or found).source, (right or found).line, "the other file ends before this sentence")
        if right.forms != found.forms:
            at = _first_difference(right.forms, found.forms)
            raise InputError(
                found.source, found.line + at, f"the word differs from {right.source}, line {right.line + at}"
            )
    return [
        {(number, chunk) for number, example in enumerate(file) for chunk in chunks.from_tags(example.columns["chunk"])}
        for file in (gold, system)
    ]


def score_chunks(gold: Sequence[Example], system: Sequence[Example]) -> Scores:
    wanted, found = _chunk_sets(gold, system)
    return _retrieval(len(wanted & found), len(wanted), len(found))


def chunk_breakdown(gold: Sequence[Example], system: Sequence[Example], by: str) -> dict[str, Scores]:
    wanted, found = _chunk_sets(gold, system)
    groups = (
        [str(chunk.end - chunk.start) if by == "length" else chunk.label for _, chunk in sorted(part)]
        for part in (wanted & found, wanted, found)
    )
    return _by_group(*groups)


def _retrieval(right: int, gold: int, system: int) -> Scores:
    return {
        "precision": 100 * right / (system or 1),
        "recall": 100 * right / (gold or 1),
        "F1": _f1(right, gold, system),
    }


def _by_group(right: Iterable[str], gold: Iterable[str], system: Iterable[str]) -> dict[str, Scores]:
    hits, wanted, found = Counter(right), Counter(gold), Counter(system)
    names = sorted(wanted | found, key=lambda name: -wanted[name])
    return {name: {"gold": wanted[name], **_retrieval(hits[name], wanted[name], found[name])} for name in names}


def _first_difference(one: Sequence[str], other: Sequence[str]) -> int:
    return next(place for place, (a, b) in enumerate(zip_longest(one, other)) if a != b)


def _check_not_empty(gold: Sequence[Example], system: Sequence[Example]) -> None:
    if not gold or not system:
        raise BeamparseError(f"the {'system' if gold else 'gold'} file has no sentences")
