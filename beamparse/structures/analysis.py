"""What a model's heads say about a batch of words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from . import chunks
from .batch import Batch, Column
from .example import Example


class Spans(NamedTuple):
    """One span head's action for each word, such as "E-NP". All the words of a span share its confidence."""

    actions: Column
    confidence: np.ndarray | None = None

    def chunks(self, start: int = 0, end: int | None = None) -> list[chunks.Chunk]:
        confidence = None if self.confidence is None else self.confidence[start:end].tolist()
        return chunks.from_actions(self.actions.take(start, end), confidence)


@dataclass(slots=True)
class Analysis:
    batch: Batch
    # Lemmas, tags and the labels of arcs.
    columns: dict[str, Column] = field(default_factory=dict)
    # Each word's head in its sentence's tree, and the chance that its arc is right.
    heads: np.ndarray | None = None
    confidence: np.ndarray | None = None
    spans: dict[str, Spans] = field(default_factory=dict)


def as_examples(gold: Sequence[Example], analysis: Analysis) -> list[Example]:
    """The analysis of these examples' words."""
    columns = {name: column.take() for name, column in analysis.columns.items()}
    for name, spans in analysis.spans.items():
        columns[name] = chunks.to_iob2(spans.chunks(), len(analysis.batch.words))
    heads = [] if analysis.heads is None else analysis.heads.tolist()
    examples = []
    for example, (start, end) in zip(gold, pairwise(analysis.batch.bounds.tolist()), strict=True):
        own = {name: values[start:end] for name, values in columns.items()}
        examples.append(Example(example.forms, own, heads[start:end], example.tokens))
    return examples
