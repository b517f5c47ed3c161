"""Parsing as a training task."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...base.streams import PathLike
from ...evaluation.measures import Scores
from ...evaluation.trees import score_trees
from ...formats.corpus import read_treebank
from ...pipeline.component import Component
from ...pipeline.spec import Spec
from ...structures import trees
from ...structures.analysis import Analysis, as_examples
from ...structures.example import Example, column_values
from ...structures.trees import LIFT
from ..settings import PAPER_TRAINING, WORD_ATTRIBUTES, Settings, overlapping, side_by_side, summed
from . import templates
from .task import Action, Task

OUTERMOST = ["s0.left", "s0.right", "s1.left", "s1.right"]
CHILDREN = [side + child for side in OUTERMOST for child in ("", "2", ".outer")]
# Each lifted label is one more action to score, so rare ones train as plain labels and stay lifted.
MOST_LIFTED_ACTIONS = 96
WORDS_PER_LIFT = 15_000


class Parsing(Task):
    name, goal, has_confidence = "parser", "LAS", True
    default = Settings(
        summed(WORD_ATTRIBUTES, 160),
        slots=["s0", "s1", "s2", "q0", *OUTERMOST],
        symbols=["distance", *(f"{child}.label" for child in [*OUTERMOST, "s0.left2", "s1.left2", "s1.right2"])],
        layers=["conv", "scan", "conv", "scan", "conv"],
        predicts_tags=True,
        beam=4,
        margin=3.0,
        most_rows=64_000,
    )
    paper = Settings(
        side_by_side(lower=50, hint=50),
        slots=["s0", "s1", "s2", "q0", "q1", "q2", *CHILDREN],
        symbols=[f"{child}.label" for child in CHILDREN],
        global_rate=0.01,
        global_batch_words=2000,
        **PAPER_TRAINING,
    )
    conjunctions = templates.PARSER
    distilling: ClassVar[dict[str, Any]] = {
        "attributes": overlapping(WORD_ATTRIBUTES, 112, 160),
        "most_rows": 88_000,
        "margin": 2.5,
        "local_epochs": 8,
        "global_epochs": 2,
        "embedding_rate": 0.15,
        "upos_weight": 2.0,
    }
    labelled_words_per_gold = 10

    @classmethod
    def read(cls, path: PathLike) -> Iterable[Example]:
        return read_treebank(path, need_trees=True)

    @classmethod
    def epochs(cls, for_parsing: int) -> int:
        return for_parsing

    def actions(self, examples: Sequence[Example]) -> Iterable[Action]:
        counts = Counter(action for example in examples for action in _derive(example))
        least = max(2, counts["shift", ""] // WORDS_PER_LIFT)
        lifts = [action for action, count in counts.most_common() if LIFT in action[1] and count >= least]
        actions = {(kind, label.partition(LIFT)[0]) for kind, label in counts} | set(lifts[:MOST_LIFTED_ACTIONS])
        # Sentences of one word show no arc, but the parser must be able to join any words.
        if not any(kind in ("left", "right") for kind, _ in actions):
            actions.add(("right", "dep"))
        return actions

    @cached_property
    def known(self) -> set[Action]:
        return set(self.spec.actions)

    def complete(self, spec: Spec, start: Component | None) -> None:
        spec.lowers_headlines = start.spec.lowers_headlines if start else self.settings.informal_share > 0

    def oracle(self, example: Example) -> Iterator[Action]:
        for action in _derive(example):
            yield action if action in self.known else (action[0], action[1].partition(LIFT)[0])

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        scores = score_trees(gold, as_examples(gold, analysis))
        shown = {"upos": "UPOS", "xpos": "XPOS", "feats": "UFeats", "lemma": "Lemmas"}
        return {name: scores[name] for name in ["UAS", "LAS", *(shown[c] for c in shown if c in analysis.columns)]}

    def hits(self, gold: Sequence[Example], analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        labels = np.array(list(column_values(gold, "deprel"))) == analysis.columns["deprel"].take()
        right = labels & (np.concatenate([example.heads for example in gold]) == analysis.heads)
        return np.arange(len(right)), right


def _derive(example: Example) -> Iterator[Action]:
    heads, labels = example.heads, example.columns["deprel"]
    while (steps := trees.derivation(heads)) is None:
        heads, labels = trees.lift(heads, labels)
    for word in steps:
        if word == trees.SHIFT:
            yield "shift", ""
        else:
            yield "left" if heads[word] > word else "right" if heads[word] else "root", labels[word]
