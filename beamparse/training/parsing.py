"""Parsing as a training task."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from .. import trees
from ..analysis import Analysis
from ..component import Component
from ..example import Example
from ..scoring import Scores, score_trees
from ..spec import LIFT
from ..transitions._arcs import ArcStandard
from .settings import Settings
from .task import Action, Data, Task, as_examples, column_values

# Each lifted label is one more action to score, so rare ones train as plain labels and stay lifted.
MOST_LIFTED_ACTIONS = 96
WORDS_PER_LIFT = 15_000


class Parsing(Task):
    name, goal, has_confidence = "parser", "LAS", True

    def __init__(self, data: Data, settings: Settings, start: Component | None = None) -> None:
        examples = data.examples
        super().__init__(examples, settings, "deprel", start)
        self.spec.lowers_headlines = start.spec.lowers_headlines if start else settings.informal_share > 0
        counts = Counter(action for example in examples for action in _derive(example))
        least = max(2, counts["shift", ""] // WORDS_PER_LIFT)
        lifts = [action for action, count in counts.most_common() if LIFT in action[1] and count >= least]
        actions = {(kind, label.partition(LIFT)[0]) for kind, label in counts} | set(lifts[:MOST_LIFTED_ACTIONS])
        # Sentences of one word show no arc, but the parser must be able to join any words.
        if not any(kind in ("left", "right") for kind, _ in actions):
            actions.add(("right", "dep"))
        self.set_actions(actions, ArcStandard.KINDS)
        self.known = set(self.spec.actions)
        self.learn_lemmas(examples, data.dictionary)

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
