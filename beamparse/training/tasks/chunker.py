"""Chunking as a training task."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from ...base.errors import BeamparseError
from ...base.streams import PathLike
from ...evaluation.chunks import score_chunks
from ...evaluation.measures import Scores
from ...formats.corpus import read_chunked
from ...pipeline.component import Component
from ...pipeline.spec import Spec
from ...structures import chunks
from ...structures.analysis import Analysis, as_examples
from ...structures.example import Example, column_values
from ..settings import PAPER_TRAINING, WORD_ATTRIBUTES, Settings, side_by_side, summed
from . import templates
from .head_rules import head_ranks
from .task import Action, Task

CLOSED_CHUNKS = [f"{chunk}.{word}" for chunk in ("c1", "c2") for word in ("first", "last", "head")]
AFFIXES = [f"{end}{length}" for end in ("prefix", "suffix") for length in (1, 2, 3)]


class Chunking(Task):
    name, goal, has_confidence = "chunker", "F1", True
    default = Settings(
        summed(WORD_ATTRIBUTES, 128),
        slots=["q0", "q1", "c0.first", "c1.last"],
        symbols=["p1.action", "c1.action"],
        layers=["conv", "scan", "conv", "scan"],
        hidden=64,
        predicts_tags=True,
        beam=4,
        margin=3.0,
        most_rows=32_000,
    )
    paper = Settings(
        side_by_side(lower=50, hint=50, capitals=5, hint_pair=50, **dict.fromkeys(AFFIXES, 20)),
        slots=[*templates.WINDOW, "c0.first", *CLOSED_CHUNKS],
        symbols=["p2.action", "p1.action", "c0.action", "c1.action", "c2.action"],
        slot_attributes={
            **{slot: ["lower", "hint", "capitals", "hint_pair"] for slot in ("p2", "p1", "q1")},
            "q0": ["lower", "hint", "capitals", "hint_pair", *AFFIXES],
            "q2": ["lower", "hint", "capitals"],
            **{slot: ["hint"] for slot in ["c0.first", *CLOSED_CHUNKS]},
        },
        global_rate=0.05,
        global_epochs=10,
        global_noise=2.5,
        global_batch_words=6000,
        **PAPER_TRAINING,
    )
    conjunctions = templates.CHUNKER
    distilling: ClassVar[dict[str, Any]] = {"local_epochs": 5, "global_epochs": 1, "dropout": 0.05, "word_dropout": 0.1}
    labelled_words_per_gold = 5

    @classmethod
    def read(cls, path: PathLike) -> Iterable[Example]:
        return read_chunked(path)

    def actions(self, examples: Sequence[Example]) -> Iterable[Action]:
        labels = {tag[2:] for tag in column_values(examples, self.column)} - {""}
        if not labels:
            raise BeamparseError(f"{examples[0].source} has no chunks: every tag is O")
        return [("B", ""), ("I", ""), ("O", ""), *((kind, label) for kind in "ES" for label in labels)]

    def complete(self, spec: Spec, start: Component | None) -> None:
        if spec.hint_column:
            self.spec.options = {"head_ranks": head_ranks(list(self.spec.label_numbers()), spec.hint_labels)}

    def oracle(self, example: Example) -> list[Action]:
        actions = [("O", "")] * len(example.forms)
        for label, start, end, _ in chunks.from_tags(example.columns[self.column]):
            inside = [("I", "")] * (end - start - 2)
            actions[start:end] = [("B", ""), *inside, ("E", label)] if end - start > 1 else [("S", label)]
        return actions

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        return score_chunks(gold, as_examples(gold, analysis), self.column)

    def hits(self, gold: Sequence[Example], analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        wanted = set(chunks.from_tags(list(column_values(gold, self.column))))
        found = analysis.spans[self.column].chunks()
        return np.array([chunk.start for chunk in found], int), np.array([chunk in wanted for chunk in found], bool)
