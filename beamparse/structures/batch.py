"""Words in bulk, without a Python object for each."""

from typing import NamedTuple

import numpy as np

from ..base._strings import Strings

Arrays = dict[str, np.ndarray]


def part_of(arrays: Arrays, prefix: str) -> Arrays:
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def prefixed(arrays: Arrays, prefix: str) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


class Batch(NamedTuple):
    """Words, with the index at which each sentence starts and, last, their number."""

    words: Strings
    bounds: np.ndarray
    # A number for each word that a network reads beside its characters: a given tag, or a unit's surroundings.
    hints: np.ndarray | None = None

    @staticmethod
    def of(sentences: list[list[str]]) -> Batch:
        words: list[str] = []
        bounds = [0]
        for sentence in sentences:
            words += sentence
            bounds.append(len(words))
        return Batch(Strings.of(words), np.array(bounds, np.int32))

    def sentence(self, index: int) -> Batch:
        start, end = self.bounds[index : index + 2]
        return Batch(self.words.at(self.words.spans[start:end]), np.array([0, end - start], np.int32))


class Column(NamedTuple):
    """Word i has the label values[ids[i]]. Without ids it has a value of its own, values[i]."""

    values: Strings
    ids: np.ndarray | None = None

    @staticmethod
    def of(values: list[str]) -> Column:
        return Column(Strings.of(values))

    def take(self, start: int = 0, end: int | None = None) -> list[str]:
        return self.values.take(self.ids, start, end)
