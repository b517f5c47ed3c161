"""The description of one trained network, as a model file stores it."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import limits
from ._state import TransitionSystem
from .network._attributes import Attributes
from .transitions._arcs import ArcStandard
from .transitions._chunks import Chunking
from .transitions._tags import Tagging

TAG_COLUMNS = ("lemma", "upos", "xpos", "feats")
WINDOWS = {"conv": 3, "scan": 1}
# Joins a lifted arc's label to that of its true head. No field can hold a tab.
LIFT = "\t"


@dataclass
class Spec:
    task: str
    # The column that the actions' labels fill.
    column: str
    # (kind, label), in the order of the transition system's kinds.
    actions: list[tuple[str, str]]
    # (name, offset, width): where each attribute's embedding is added into a word's vector.
    attributes: list[tuple[str, int, int]]
    slots: list[str]
    symbols: list[str]
    objective: str = "global"
    beam: int = 8
    # Hypotheses further than this below the best are pruned. None keeps all.
    margin: float | None = None
    layers: list[str] = field(default_factory=list)
    activation: str = "relu"
    # The labels of each column that is predicted straight from the encoder, lemmas aside.
    taggers: dict[str, list[str]] = field(default_factory=dict)
    # The network chooses among the first `lemma_guesses` rules. The lexicon uses all.
    lemma_rules: list[list[str]] = field(default_factory=list)
    lemma_guesses: int = 0
    # A network that reads given tags names their column and lists them.
    hint_column: str = ""
    hint_labels: list[str] = field(default_factory=list)
    head_ranks: list[list[int]] = field(default_factory=list)
    # A perceptron's conjunctions of (feature, attribute) numbers, and the length of its table.
    templates: list[list[tuple[int, int]]] = field(default_factory=list)
    table_size: int = 0
    # (lead over the best rival, share of right answers on dev data), rising.
    calibration: list[tuple[float, float]] = field(default_factory=list)
    # What a segmenter knows beside its network: see text/segmenter.py.
    segmenting: dict[str, Any] = field(default_factory=dict)
    # How words are hashed, and what the lexicon holds. Files of format 1 name neither.
    key_format: int = 1
    lexicon_format: int = 1
    # A network that has learnt from lower-case text reads headlines that way, since their capitals tell it nothing.
    lowers_headlines: bool = False

    def word_attributes(self, known_keys: np.ndarray) -> Attributes:
        names = [name for name, _, _ in self.attributes]
        return Attributes(names, known_keys, self.key_format, self.lowers_headlines)

    def labels(self) -> list[str]:
        """Each action's label, as users see it."""
        return [label.partition(LIFT)[0] for _, label in self.actions]

    def label_numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(sorted(set(self.labels())))}

    def tagger_sizes(self) -> list[int]:
        return [len(labels) for labels in self.taggers.values()] + [self.lemma_guesses] * bool(self.lemma_guesses)

    def system(self) -> TransitionSystem:
        numbers = self.label_numbers()
        actions = [(kind, numbers[label]) for (kind, _), label in zip(self.actions, self.labels(), strict=True)]
        if self.task == "chunker":
            ranks = np.array(self.head_ranks, np.int32) if self.head_ranks else None
            return Chunking(actions, self.slots, self.symbols, ranks)
        system = {"parser": ArcStandard, "tagger": Tagging, "segmenter": Tagging}[self.task]
        return system(actions, self.slots, self.symbols)

    def check(self) -> None:
        """Refuse values that building the network would let through."""
        columns = {"parser": ["deprel"], "chunker": ["chunk"], "segmenter": ["token"], "tagger": TAG_COLUMNS[1:]}
        sound = (
            self.column in columns[self.task]
            and set(self.taggers) <= set(TAG_COLUMNS[1:])
            and self.hint_column in ("", *TAG_COLUMNS[1:])
            and len(self.actions) <= 2 * limits.LABELS
            and len(self.layers) <= 64
            and 0 <= self.table_size <= 1 << 26
            and type(self.beam) is int
            and 1 <= self.beam <= limits.BEAM
            and (self.margin is None or self.margin > 0)
            and all(math.isfinite(lead) and 0 <= share <= 1 for lead, share in self.calibration)
        )
        if not sound:
            raise ValueError("a setting is out of range")
