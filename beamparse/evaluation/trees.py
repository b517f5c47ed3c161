"""The CoNLL 2018 shared task's scores."""

from collections.abc import Callable, Sequence

from ..structures.example import Example
from .alignment import PlacedWord, align
from .measures import Scores, by_group, f1

CONTENT_LABELS = set(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith iobj "
    "list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp".split()
)


def _attached(gold: PlacedWord, system: PlacedWord) -> bool:
    if gold.head is None or system.head is None:
        return gold.head is system.head
    return system.head is not system and gold.head.partner is system.head


def _labelled(gold: PlacedWord, system: PlacedWord) -> bool:
    return _attached(gold, system) and gold.label == system.label


def _lemmatised(gold: PlacedWord, system: PlacedWord) -> bool:
    return gold.lemma in ("_", system.lemma)


def _inflected(gold: PlacedWord, system: PlacedWord) -> bool:
    return (gold.upos, gold.feats) == (system.upos, system.feats)


def _same_function_words(gold: PlacedWord, system: PlacedWord) -> bool:
    return [word.partner for word in gold.function_children] == system.function_children and all(
        right.label == found.label and _inflected(right, found)
        for right, found in zip(gold.function_children, system.function_children, strict=True)
    )


def score_trees(
    gold_examples: Sequence[Example], system_examples: Sequence[Example], punctuation: bool = True
) -> Scores:
    gold, system = align(gold_examples, system_examples)

    def score(
        right: Callable[[PlacedWord, PlacedWord], bool], counts: Callable[[PlacedWord], bool] = lambda _: True
    ) -> float:
        counted = [word for word in gold.words if counts(word)]
        hits = sum(word.partner is not None and right(word, word.partner) for word in counted)
        return f1(hits, len(counted), sum(map(counts, system.words)))

    def is_content(word: PlacedWord) -> bool:
        return word.label in CONTENT_LABELS

    left_out = set() if punctuation else {w for word in gold.words if word.is_punctuation for w in (word, word.partner)}
    return {
        "Tokens": f1(len(set(gold.tokens) & set(system.tokens)), len(gold.tokens), len(system.tokens)),
        "Sentences": f1(len(set(gold.sentences) & set(system.sentences)), len(gold.sentences), len(system.sentences)),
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


def _length_group(word: PlacedWord) -> str:
    groups = [(0, "root"), (1, "1"), (2, "2"), (4, "3-4"), (9, "5-9")]
    return next((name for most, name in groups if word.distance <= most), "10+")


def tree_breakdown(
    gold_examples: Sequence[Example], system_examples: Sequence[Example], by: str, punctuation: bool = True
) -> dict[str, Scores]:
    """Labelled attachment for each label or arc length."""
    gold, system = align(gold_examples, system_examples)
    group = _length_group if by == "length" else lambda word: word.label
    wanted = [word for word in gold.words if punctuation or not word.is_punctuation]
    found = [word for word in system.words if punctuation or not (word.partner and word.partner.is_punctuation)]
    right = [word for word in wanted if word.partner and _labelled(word, word.partner)]
    return by_group(map(group, right), map(group, wanted), map(group, found))
