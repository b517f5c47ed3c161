"""One head of a network: its scorer, its search, and the meaning of the actions that it chooses."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .._beam import Search
from ..base._strings import Strings
from ..kernels._dense import Dense
from ..network._scorer import NeuralScorer, Perceptron, Scorer
from ..structures import chunks, trees
from ..structures.batch import Arrays
from ._decoder import HeadSearch
from .spec import HeadSpec
from .tasks import Output

# Alternatives and constraints need more of the search space than the best analysis does.
WIDE_BEAM = 32
GIVEN_MARGIN_FACTOR = 3


class Choices(NamedTuple):
    """For each word, the action that decided it, and in a tree the head that this gave it."""

    heads: np.ndarray
    actions: np.ndarray


def dense(arrays: Arrays, name: str, window: int = 1) -> Dense:
    quantisation = (arrays.get(f"{name}.{part}") for part in ("scale", "input_step", "input_zero"))
    return Dense(arrays[name], arrays[f"{name}.bias"], window, *quantisation)


class Head:
    def __init__(self, spec: HeadSpec, arrays: Arrays, attribute_count: int) -> None:
        self.spec, self.column, self.output = spec, spec.column, spec.output
        self.slots: Dense | None = None
        self.scorer: Scorer
        if spec.templates:
            weights = np.zeros(spec.table_size, np.float32)
            weights[arrays["places"]] = arrays["weights"]
            self.scorer = Perceptron(spec.system(), spec.templates, attribute_count, weights)
        else:
            self.slots = dense(arrays, "slots")
            self.scorer = NeuralScorer(spec.system(), arrays["symbols"], dense(arrays, "output"))
        # A span's label comes at its end, so each word shows its kind of action too.
        names = [f"{kind}-{label}" for kind, label in spec.actions] if self.output is Output.SPANS else spec.labels()
        self.action_names = Strings.of(names)
        self.label_numbers = spec.label_numbers()
        self.action_labels = np.array([self.label_numbers[label] for label in spec.labels()], np.int32)
        self.kind_labels: dict[str, set[str]] = defaultdict(set)
        for kind, label in spec.actions:
            self.kind_labels[kind].add(label)
        self.is_lifted = np.array([trees.LIFT in label for _, label in spec.actions])

    def search(self, beam: int | None = None, given: np.ndarray | None = None, with_rivals: bool = False) -> HeadSearch:
        spec, width = self.spec, self.spec.beam if beam is None else beam
        if given is None:
            rivals = self.beam(max(width, spec.rival_beam), spec.rival_margin) if with_rivals else None
            return HeadSearch(self.beam(width, spec.margin), self.slots, rivals=rivals)
        width = max(width, WIDE_BEAM)
        # A pruned search may meet a given arc when the hypotheses that could keep it are gone.
        first, wider = self.beam(width, spec.margin and spec.margin * GIVEN_MARGIN_FACTOR), self.beam(width)
        return HeadSearch(first, self.slots, given, wider, wider if with_rivals else None)

    def wide_search(self, beam: int, given: np.ndarray | None = None) -> HeadSearch:
        """One that neither prunes nor merges, and so ends with the most alternatives."""
        return HeadSearch(self.beam(beam, merge=False), self.slots, given)

    def beam(self, width: int, margin: float | None = None, merge: bool = True) -> Search:
        normalise = self.spec.objective == "local" and not self.spec.templates
        return Search(self.scorer, width, margin or math.inf, merge, normalise)

    def leads(self, search: HeadSearch, choices: Choices) -> np.ndarray:
        """How far each word's choice leads its best rival. All the words of a span take their least lead."""
        leads = search.leads
        if self.output is Output.SPANS:
            for _, start, end, _ in chunks.from_actions(self.action_names.take(choices.actions)):
                leads[start:end] = leads[start:end].min()
        return leads

    def confidence(self, search: HeadSearch, choices: Choices) -> np.ndarray:
        leads, shares = np.transpose(self.spec.calibration)
        return np.interp(self.leads(search, choices), leads, shares)

    def tree(self, bounds: np.ndarray, choices: Choices) -> np.ndarray:
        """Each word's head, with lifted arcs lowered again."""
        heads = choices.heads.copy()
        lifted_words = self.is_lifted.take(choices.actions).nonzero()[0]
        if len(lifted_words):
            for index in set(bounds.searchsorted(lifted_words, "right").tolist()):
                words = slice(bounds[index - 1], bounds[index])
                tree = heads[words].tolist()
                trees.restore(tree, [self.spec.actions[action][1] for action in choices.actions[words].tolist()])
                heads[words] = tree
        return heads
