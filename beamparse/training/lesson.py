"""Sentences with their answers, as the flat arrays that training runs on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..structures.batch import Arrays, Batch

# The answer where the data has none.
UNKNOWN = -1


class Answers(NamedTuple):
    """The network's input, and what each word should get."""

    batch: Batch
    tags: np.ndarray
    actions: Arrays
    is_vague: np.ndarray


@dataclass
class Lesson:
    bounds: np.ndarray
    # For each word: its attributes' rows of the embeddings, its hint, and its taggers' labels.
    rows: np.ndarray
    hints: np.ndarray
    tags: np.ndarray
    # By each head's column: the gold actions, a fixed number for each word. A sentence has all of them or none.
    actions: Arrays
    # Where any action of the gold one's group is as good.
    is_vague: np.ndarray

    @staticmethod
    def of(parts: Sequence[Answers], rows: np.ndarray) -> Lesson:
        lengths = np.concatenate([np.diff(part.batch.bounds) for part in parts])
        return Lesson(
            _bounds(lengths),
            rows,
            np.concatenate([np.asarray(part.batch.hints) for part in parts]),
            np.concatenate([part.tags for part in parts]),
            {column: np.concatenate([part.actions[column] for part in parts]) for column in parts[0].actions},
            np.concatenate([part.is_vague for part in parts]),
        )

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    def arrays(self) -> list[np.ndarray]:
        return [self.bounds, self.rows, self.hints, self.tags, *self.actions.values(), self.is_vague]

    def select(self, sentences: np.ndarray) -> Lesson:
        lengths = self.bounds[sentences + 1] - self.bounds[sentences]
        bounds = _bounds(lengths)
        words = np.arange(bounds[-1]) + np.repeat(self.bounds[sentences] - bounds[:-1], lengths)
        actions = {column: gold[words] for column, gold in self.actions.items()}
        return Lesson(bounds, self.rows[words], self.hints[words], self.tags[words], actions, self.is_vague[words])

    def answered(self, column: str) -> tuple[Lesson, np.ndarray | slice]:
        """The sentences that have gold actions for one head, and which of this lesson's words are theirs."""
        is_known = self.actions[column][:, 0] != UNKNOWN
        if is_known.all():
            return self, slice(None)
        return self.select(np.flatnonzero(is_known[self.bounds[:-1]])), np.flatnonzero(is_known)


def _bounds(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
