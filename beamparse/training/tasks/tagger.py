"""Tagging as a training task. The search chooses one column, and the encoder predicts the others."""

from collections.abc import Iterator, Sequence

from ...base.errors import InputError
from ...evaluation.measures import Scores
from ...evaluation.trees import score_trees
from ...pipeline.spec import HeadSpec
from ...structures.analysis import Analysis, as_examples
from ...structures.example import Example
from ..data import Data
from ..plan import given_tag_column
from ..settings import WORD_ATTRIBUTES, Settings, summed
from . import templates
from .task import Action, Task


class Tagging(Task):
    name = "tagger"
    default = Settings(
        summed(WORD_ATTRIBUTES, 96),
        slots=["q0"],
        symbols=["p1.action", "p2.action"],
        layers=["conv", "scan", "conv"],
        predicts_tags=True,
        beam=4,
        margin=5.0,
    )
    conjunctions = templates.TAGGER

    def __init__(self, data: Data, settings: Settings, column: str, earlier: HeadSpec | None = None) -> None:
        super().__init__(data, settings, column, earlier)
        self.goal = column.upper()

    @classmethod
    def usual_column(cls, data: Data) -> str:
        return "upos" if any("upos" in example.columns for example in data.gold) else given_tag_column(data.gold)

    def is_annotated(self, example: Example) -> bool:
        """All are, but those that came with spans alone: `check` refuses a treebank's untagged sentences."""
        return not example.spans_only

    def check(self, example: Example) -> None:
        super().check(example)
        if "_" in example.columns.get(self.spec.column, "_"):
            raise InputError(example.source, example.line, f"a word of this sentence has no {self.goal}")

    def oracle(self, example: Example) -> Iterator[Action]:
        return (("tag", tag) for tag in example.columns.get(self.spec.column) or ["_"] * len(example.forms))

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        return {self.goal: score_trees(gold, as_examples(gold, analysis))[self.goal]}
