"""What the trainer needs to know of a task. docs/architecture.md has the steps for adding one."""

import math
from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from ...base import limits
from ...base.errors import BeamparseError, InputError
from ...base.streams import PathLike, source_name
from ...evaluation.measures import Scores
from ...formats.corpus import read_treebank
from ...pipeline.component import Component
from ...pipeline.spec import HeadSpec, Spec
from ...pipeline.tasks import TASKS
from ...structures.analysis import Analysis
from ...structures.example import Example
from ..data import Data
from ..lesson import UNKNOWN
from ..plan import Plan, check_label_count
from ..settings import Settings
from . import templates

Action = tuple[str, str]
# The search for rivals, in a model whose scores can be pruned. A choice with no rival this near is nearly always right.
RIVAL_BEAM, RIVAL_MARGIN = 16, 5.5


class Task:
    """Turns examples into one head's gold actions, and scores what the head finds."""

    name: ClassVar[str]
    default: ClassVar[Settings]
    # What `--preset paper` and `--scorer perceptron` use, where the task has them.
    paper: ClassVar[Settings | None] = None
    conjunctions: ClassVar[list[str]] = []
    # Changes to the settings where a teacher has labelled text, and how many of its words go with each gold one.
    distilling: ClassVar[dict[str, Any]] = {}
    labelled_words_per_gold: ClassVar[float] = math.inf
    has_confidence: ClassVar[bool] = False
    # A number for each action, if some answers are vague.
    action_groups: ClassVar[np.ndarray | None] = None
    plan: ClassVar[type[Plan]] = Plan
    # The score that picks the best epoch.
    goal: str

    def __init__(self, data: Data, settings: Settings, column: str, earlier: HeadSpec | None = None) -> None:
        """`earlier` is the head that training starts from. Its actions stay available."""
        self.settings, self.column, self.earlier = settings, column, earlier
        self.spec = HeadSpec(
            self.name, column, [], settings.slots, settings.symbols, settings.objective, settings.beam, settings.margin
        )
        if settings.margin:
            self.spec.rival_beam, self.spec.rival_margin = RIVAL_BEAM, RIVAL_MARGIN
        if settings.templates:
            self.spec.templates, self.spec.table_size = templates.numbered(settings.templates), 1 << 24
        known = [(kind, label) for kind, label in earlier.actions] if earlier else []
        seen = set(self.actions(list(filter(self.is_annotated, data.examples))))
        # Within a kind the earlier actions keep their order, which a lexicon's keys depend on.
        kinds = resolve_name(TASKS[self.name].system).KINDS
        self.spec.actions = sorted(known + sorted(seen - set(known)), key=lambda action: kinds.index(action[0]))
        if not self.spec.actions:
            raise BeamparseError(f"no training sentence has {column}")
        check_label_count(list({label for _, label in self.spec.actions}), column)

    @classmethod
    def read(cls, path: PathLike) -> Iterable[Example]:
        return read_treebank(path)

    @classmethod
    def usual_column(cls, data: Data) -> str:
        return TASKS[cls.name].columns[0]

    @classmethod
    def epochs(cls, for_parsing: int) -> int:
        """How many local epochs the task needs on data for which a parser needs so many."""
        return max(4, for_parsing // 2)

    def actions(self, examples: Sequence[Example]) -> Iterable[Action]:
        """The actions that the head will choose among."""
        return (action for example in examples for action in self.oracle(example))

    def complete(self, spec: Spec, start: Component | None) -> None:
        """Set what depends on the whole network, once that is described."""

    def is_annotated(self, example: Example) -> bool:
        return self.column in example.columns

    def check(self, example: Example) -> None:
        """Refuse now what would fail or mislead in the middle of training."""
        if 2 * len(example.forms) * self.settings.beam > limits.SEARCH_STATES:
            cause = f"the sentence is too long for a beam of {self.settings.beam:,}"
            raise InputError(example.source, example.line, cause)

    def oracle(self, example: Example) -> Iterable[Action]:
        """The actions that build the example's annotation."""
        raise NotImplementedError

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        raise NotImplementedError

    def hits(self, gold: Sequence[Example], analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        """A word for each decision that gets a confidence, and whether the decision is right."""
        raise NotImplementedError

    def gold_actions(self, examples: Sequence[Example]) -> np.ndarray:
        """A row of actions for each word."""
        numbers = {action: number for number, action in enumerate(self.spec.actions)}
        steps = self.spec.system().steps_per_word
        gold: list[int] = []
        for example in examples:
            if self.is_annotated(example):
                gold += map(numbers.__getitem__, self.oracle(example))
            else:
                gold += [UNKNOWN] * (steps * len(example.forms))
        return np.array(gold, np.int32).reshape(-1, steps)


def task_named(name: str) -> type[Task]:
    return resolve_name(TASKS[name].training)


def read_examples(name: str, path: PathLike) -> list[Example]:
    examples = list(task_named(name).read(path))
    if not examples:
        raise BeamparseError(f"{source_name(path)} has no sentences")
    return examples


def read_data(name: str, train: PathLike, dev: PathLike | None = None) -> Data:
    return Data(read_examples(name, train), read_examples(name, dev) if dev else ())
