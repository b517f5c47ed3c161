"""Given heads and labels. The search is steered towards them, and its tree is then made to keep every one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..base.errors import BeamparseError
from ..structures import trees
from ..structures.analysis import Analysis
from ..structures.batch import Column
from .head import Head

FREE = -1


class ConstraintError(BeamparseError):
    def __init__(self, word: int, cause: str) -> None:
        super().__init__(word, cause)
        self.word, self.cause = word, cause

    def __str__(self) -> str:
        return f"no tree fits the given arcs: {self.cause}"


class Constraints:
    """One sentence's heads and labels, None where the parser is free."""

    def __init__(self, parser: Head, heads: Sequence[int | None], labels: Sequence[str | None]) -> None:
        self.label_numbers, self.heads, self.labels = parser.label_numbers, list(heads), list(labels)
        root_labels = {label.lower() for label in parser.kind_labels["root"]}
        arc_labels = parser.kind_labels["left"] | parser.kind_labels["right"]
        fits_root = [label is None or label.lower() in root_labels for label in labels]
        for word, label in enumerate(labels, 1):
            if label and fits_root[word - 1] and label not in arc_labels:
                if self.heads[word - 1]:
                    raise ConstraintError(word, f"word {word} is labelled {label} but has head {heads[word - 1]}")
                self.heads[word - 1] = 0
        if found := trees.fault(self.heads):
            raise ConstraintError(*found)
        free = [word for word, head in enumerate(self.heads, 1) if head is None]
        # A label that the model does not know may be another scheme's name for the root.
        self.possible_roots = (
            [word for word, head in enumerate(self.heads, 1) if head == 0]
            or [word for word in free if fits_root[word - 1]]
            or [word for word in free if labels[word - 1] not in arc_labels]
        )
        if heads and not self.possible_roots:
            raise ConstraintError(1, "every word has a head or a dependent's label, so none can be the root")

    def table(self) -> np.ndarray:
        """A row for each word, as `Given` in _state.pxd."""
        numbers = self.label_numbers
        last_children = {head: word for word, head in enumerate(self.heads, 1)}
        rows = [
            (FREE if head is None else head, numbers.get(label, FREE) if label else FREE, last_children.get(word, FREE))
            for word, (head, label) in enumerate(zip(self.heads, self.labels, strict=True), 1)
        ]
        return np.array(rows, np.int32).reshape(-1, 3)

    def impose(self, heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
        """The tree with all that is given. This changes it only where arcs cross or the search met a dead end."""
        found_root = heads.index(0) + 1
        heads = [found if given is None else given for found, given in zip(heads, self.heads, strict=True)]
        root = found_root
        while head := self.heads[root - 1]:
            root = head
        if root not in self.possible_roots:
            root = self.possible_roots[0]
        heads = [0 if word == root else head or root for word, head in enumerate(heads, 1)]
        for cycle in list(trees.cycles(heads)):
            heads[next(word for word in cycle if self.heads[word - 1] is None) - 1] = root
        if root != found_root:
            labels = list(labels)
            labels[root - 1], labels[found_root - 1] = labels[found_root - 1], labels[root - 1]
        return heads, [given or found for found, given in zip(labels, self.labels, strict=True)]


def impose_all(analysis: Analysis, constraints: Sequence[Constraints]) -> None:
    heads, labels = analysis.heads, analysis.columns["deprel"].take()
    assert heads is not None
    for given, (start, end) in zip(constraints, pairwise(analysis.batch.bounds.tolist()), strict=True):
        heads[start:end], labels[start:end] = given.impose(heads[start:end].tolist(), labels[start:end])
        if analysis.confidence is not None:
            arcs = zip(given.heads, given.labels, strict=True)
            certain = [head == 0 or (head is not None and bool(label)) for head, label in arcs]
            analysis.confidence[start:end][certain] = 1
    analysis.columns["deprel"] = Column.of(labels)
