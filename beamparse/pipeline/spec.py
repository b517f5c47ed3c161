"""The description of one trained network, as a model file stores it: an encoder, and the heads that read it."""

import math
import re
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

import numpy as np

from .._state import TransitionSystem
from ..base import limits
from ..network._attributes import Attributes
from ..structures.example import TAG_COLUMNS
from ..structures.result import WORD_FIELDS
from ..structures.trees import LIFT
from .tasks import TASKS, Output

WINDOWS = {"conv": 3, "scan": 1}
PREDICTED_TAGS = tuple(column for column in TAG_COLUMNS if column != "lemma")


def may_fill(task: str, column: str) -> bool:
    if column in TASKS[task].columns:
        return True
    is_taken = column in WORD_FIELDS or any(column in other.columns for other in TASKS.values())
    return TASKS[task].output is Output.SPANS and not is_taken and bool(re.fullmatch("[a-z][a-z0-9_]{0,39}", column))


@dataclass
class HeadSpec:
    """A beam search over one task's actions."""

    task: str
    # The column that the actions' labels fill. No two heads of a network share one.
    column: str
    # (kind, label), in the order of the transition system's kinds.
    actions: list[tuple[str, str]]
    # The word positions and the other features of a state that its scorer reads.
    slots: list[str]
    symbols: list[str]
    objective: str = "global"
    beam: int = 8
    # Hypotheses further than this below the best are pruned. None keeps all.
    margin: float | None = None
    # Further arguments of the transition system.
    options: dict[str, Any] = field(default_factory=dict)
    # A perceptron's conjunctions of (feature, attribute) numbers, and the length of its table.
    templates: list[list[tuple[int, int]]] = field(default_factory=list)
    table_size: int = 0
    # The search for the rivals of each choice, which confidence is calibrated for. These are format 1's.
    rival_beam: int = 32
    rival_margin: float | None = None
    # (lead over the best rival, share of right answers on dev data), rising.
    calibration: list[tuple[float, float]] = field(default_factory=list)

    @property
    def output(self) -> Output:
        return TASKS[self.task].output

    def labels(self) -> list[str]:
        """Each action's label, as users see it."""
        return [label.partition(LIFT)[0] for _, label in self.actions]

    def label_numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(sorted(set(self.labels())))}

    def system(self) -> TransitionSystem:
        numbers = self.label_numbers()
        actions = [(kind, numbers[label]) for (kind, _), label in zip(self.actions, self.labels(), strict=True)]
        return resolve_name(TASKS[self.task].system)(actions, self.slots, self.symbols, **self.options)

    def is_sound(self) -> bool:
        return (
            may_fill(self.task, self.column)
            and len(self.actions) <= 2 * limits.LABELS
            and 0 <= self.table_size <= 1 << 26
            and all(type(beam) is int and 1 <= beam <= limits.BEAM for beam in (self.beam, self.rival_beam))
            and all(margin is None or margin > 0 for margin in (self.margin, self.rival_margin))
            and all(math.isfinite(lead) and 0 <= share <= 1 for lead, share in self.calibration)
        )


@dataclass
class Spec:
    # (name, offset, width): where each attribute's embedding is added into a word's vector.
    attributes: list[tuple[str, int, int]]
    layers: list[str] = field(default_factory=list)
    # The network is named for the task of the first.
    heads: list[HeadSpec] = field(default_factory=list)
    # The labels of each column that is predicted straight from the encoder, lemmas aside.
    taggers: dict[str, list[str]] = field(default_factory=dict)
    # The network chooses among the first `lemma_guesses` rules. The lexicon uses all.
    lemma_rules: list[list[str]] = field(default_factory=list)
    lemma_guesses: int = 0
    # A network that reads given tags names their column and lists them.
    hint_column: str = ""
    hint_labels: list[str] = field(default_factory=list)
    # What a segmenter knows beside its network: see text/segmenter.py.
    segmenting: dict[str, Any] = field(default_factory=dict)
    # How words are hashed, and what the lexicon holds. Files of format 1 name neither.
    key_format: int = 1
    lexicon_format: int = 1
    # A network that has learnt from lower-case text reads headlines that way, since their capitals tell it nothing.
    lowers_headlines: bool = False

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Spec:
        spec = Spec(**fields)
        spec.heads = [HeadSpec(**head) for head in fields["heads"]]
        return spec

    @property
    def name(self) -> str:
        return self.heads[0].task

    @property
    def is_perceptron(self) -> bool:
        return bool(self.heads[0].templates)

    def word_attributes(self, known_keys: np.ndarray) -> Attributes:
        names = [name for name, _, _ in self.attributes]
        return Attributes(names, known_keys, self.key_format, self.lowers_headlines)

    def tagger_sizes(self) -> list[int]:
        sizes = [len(labels) for labels in self.taggers.values()]
        return [*sizes, self.lemma_guesses] if self.lemma_guesses else sizes

    def check(self) -> None:
        """Refuse values that building the network would let through."""
        # A perceptron has no encoder to share, and a segmenter's encoder reads no words.
        stands_alone = any(head.templates or head.output is Output.TOKENS for head in self.heads)
        sound = (
            1 <= len(self.heads) <= (1 if stands_alone else limits.HEADS)
            and len({head.column for head in self.heads}) == len(self.heads)
            and all(head.is_sound() for head in self.heads)
            and set(self.taggers) <= set(PREDICTED_TAGS)
            and self.hint_column in ("", *PREDICTED_TAGS)
            and len(self.layers) <= 64
        )
        if not sound:
            raise ValueError("a setting is out of range")
