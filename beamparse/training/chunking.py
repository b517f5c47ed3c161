"""Chunking as a training task."""

from collections.abc import Sequence

import numpy as np

from .. import chunks
from ..analysis import Analysis
from ..component import Component
from ..errors import BeamparseError
from ..example import Example
from ..scoring import Scores, score_chunks
from ..transitions._chunks import Chunking as System
from .head_rules import head_ranks
from .settings import Settings
from .task import Action, Data, Task, as_examples, column_values


class Chunking(Task):
    name, goal, has_confidence = "chunker", "F1", True

    def __init__(self, data: Data, settings: Settings, start: Component | None = None) -> None:
        examples = data.examples
        super().__init__(examples, settings, "chunk", start)
        labels = {tag[2:] for tag in column_values(examples, "chunk")} - {""}
        if not labels:
            raise BeamparseError(f"{examples[0].source} has no chunks: every tag is O")
        self.set_actions(
            [("B", ""), ("I", ""), ("O", ""), *((k, label) for k in "ES" for label in labels)], System.KINDS
        )
        if settings.reads_tags:
            self.spec.head_ranks = head_ranks(list(self.spec.label_numbers()), self.spec.hint_labels)

    def oracle(self, example: Example) -> list[Action]:
        actions = [("O", "")] * len(example.forms)
        for label, start, end, _ in chunks.from_tags(example.columns["chunk"]):
            inside = [("I", "")] * (end - start - 2)
            actions[start:end] = [("B", ""), *inside, ("E", label)] if end - start > 1 else [("S", label)]
        return actions

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        return score_chunks(gold, as_examples(gold, analysis))

    def hits(self, gold: Sequence[Example], analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        wanted = set(chunks.from_tags(list(column_values(gold, "chunk"))))
        found = analysis.chunks(0, len(analysis.batch.words))
        return np.array([chunk.start for chunk in found], int), np.array([chunk in wanted for chunk in found], bool)
