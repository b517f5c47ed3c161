"""Precision, recall and F1 as percentages, and the checks that all scoring shares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from ..base.errors import BeamparseError
from ..structures.example import Example

Scores = dict[str, float]


def f1(right: int, gold: int, system: int) -> float:
    return 200 * right / (gold + system) if gold + system else 0.0


def retrieval(right: int, gold: int, system: int) -> Scores:
    return {
        "precision": 100 * right / (system or 1),
        "recall": 100 * right / (gold or 1),
        "F1": f1(right, gold, system),
    }


def by_group(right: Iterable[str], gold: Iterable[str], system: Iterable[str]) -> dict[str, Scores]:
    hits, wanted, found = Counter(right), Counter(gold), Counter(system)
    names = sorted(wanted | found, key=lambda name: -wanted[name])
    return {name: {"gold": wanted[name], **retrieval(hits[name], wanted[name], found[name])} for name in names}


def first_difference(one: Sequence[str], other: Sequence[str]) -> int:
    return next(place for place, (a, b) in enumerate(zip_longest(one, other)) if a != b)


def check_not_empty(gold: Sequence[Example], system: Sequence[Example]) -> None:
    if not gold or not system:
        raise BeamparseError(f"the {'system' if gold else 'gold'} file has no sentences")
