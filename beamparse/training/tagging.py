"""Tagging as a training task. The search chooses one column, and the encoder predicts the others."""

from collections.abc import Iterator, Sequence

from ..analysis import Analysis
from ..component import Component
from ..errors import InputError
from ..example import Example
from ..scoring import Scores, score_trees
from .settings import Settings
from .task import Action, Data, Task, as_examples, given_tag_column


class Tagging(Task):
    name = "tagger"

    def __init__(self, data: Data, settings: Settings, start: Component | None = None, column: str = "") -> None:
        examples = data.examples
        if start:
            column = start.spec.column
        elif not column:
            column = "upos" if any("upos" in example.columns for example in examples) else given_tag_column(examples)
        super().__init__(examples, settings, column, start)
        self.goal = column.upper()
        self.set_actions((action for example in examples for action in self.oracle(example)), ["tag"])
        self.learn_lemmas(examples, data.dictionary)

    def check(self, example: Example) -> None:
        super().check(example)
        if "_" in example.columns.get(self.spec.column, "_"):
            raise InputError(example.source, example.line, f"a word of this sentence has no {self.goal}")

    def oracle(self, example: Example) -> Iterator[Action]:
        return (("tag", tag) for tag in example.columns.get(self.spec.column) or ["_"] * len(example.forms))

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        return {self.goal: score_trees(gold, as_examples(gold, analysis))[self.goal]}
