"""What the trainer needs from a task, and the arrays that it trains on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from .. import chunks, limits
from .._lemmas import LEXICON_FORMAT
from ..analysis import Analyser, Analysis, Request
from ..component import Arrays, Batch, Component
from ..errors import BeamparseError, InputError
from ..example import Example
from ..formats.dictionary import Entry
from ..network._attributes import KEY_FORMAT
from ..scoring import Scores
from ..spec import TAG_COLUMNS, Spec
from ..text.usage import Usage
from . import lemma_rules, templates
from .lemma_rules import UNCHANGED, Rule
from .lexicon import LexiconLearner, as_arrays
from .settings import Settings
from .vocabulary import Vectors

Action = tuple[str, str]
UNKNOWN = -1


@dataclass
class Data:
    gold: Sequence[Example]
    dev: Sequence[Example] = ()
    model_labelled: Sequence[Example] = ()
    vectors: Vectors | None = None
    dictionary: Sequence[Entry] = ()
    # How raw text uses each word. Without it a segmenter counts in the gold data.
    usages: dict[str, Usage] = field(default_factory=dict)

    @property
    def examples(self) -> list[Example]:
        return [*self.gold, *self.model_labelled]


class Answers(NamedTuple):
    """The network's input, and what each word should get."""

    batch: Batch
    tags: np.ndarray
    actions: np.ndarray
    # Where any action of the gold one's group is as good.
    is_vague: np.ndarray


@dataclass
class Lesson:
    """Sentences with their answers, as flat arrays."""

    bounds: np.ndarray
    # For each word: its attributes' keys (later their rows), its hint, and its taggers' labels or UNKNOWN.
    rows: np.ndarray
    hints: np.ndarray
    tags: np.ndarray
    # The gold actions, a fixed number for each word.
    gold: np.ndarray
    is_vague: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    def select(self, sentences: np.ndarray) -> "Lesson":
        lengths = self.bounds[sentences + 1] - self.bounds[sentences]
        bounds = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
        words = np.arange(bounds[-1]) + np.repeat(self.bounds[sentences] - bounds[:-1], lengths)
        return Lesson(
            bounds, self.rows[words], self.hints[words], self.tags[words], self.gold[words], self.is_vague[words]
        )


class Task:
    """Turns examples into a transition system's gold actions, and scores a trained component."""

    name: ClassVar[str]
    # The score that picks the best epoch.
    goal: str
    has_confidence: ClassVar[bool] = False
    # A number for each action, if some answers are vague.
    action_groups: ClassVar[np.ndarray | None] = None

    def __init__(self, examples: Sequence[Example], settings: Settings, column: str, start: Component | None) -> None:
        """The labels of the component that training starts from stay available."""
        self.settings, self.start = settings, start
        self.earlier = earlier = start.spec if start and start.spec.task == self.name else None
        self.extras: Arrays = {}
        self.spec = Spec(
            self.name, column, [], settings.attributes, settings.slots, settings.symbols, settings.objective,
            settings.beam, settings.margin, settings.layers, settings.activation,
        )  # fmt: skip
        self.spec.key_format = start.spec.key_format if start else KEY_FORMAT
        if settings.templates:
            self.spec.templates, self.spec.table_size = templates.numbered(settings.templates), 1 << 24
        if settings.reads_tags:
            self.spec.hint_column = earlier.hint_column if earlier else given_tag_column(examples)
            known = earlier.hint_labels if earlier else []
            self.spec.hint_labels = known + sorted(set(column_values(examples, self.spec.hint_column)) - set(known))
        if settings.predicts_tags:
            self._add_taggers(examples)

    def _add_taggers(self, examples: Sequence[Example]) -> None:
        for column in TAG_COLUMNS[1:]:
            known = self.earlier.taggers.get(column, []) if self.earlier else []
            seen = set(column_values(examples, column))
            # A word may well have no features, but a missing tag is only a gap in the data.
            seen = seen | {"_"} if column == "feats" and seen else seen - {"_"}
            if column != self.spec.column and (labels := known + sorted(seen - set(known))):
                self.spec.taggers[column] = check_label_count(labels, column)

    def set_actions(self, actions: Iterable[Action], kinds: Sequence[str]) -> None:
        known = [(kind, label) for kind, label in self.earlier.actions] if self.earlier else []
        # Within a kind the earlier actions keep their order, which a lexicon's keys depend on.
        ordered = known + sorted(set(actions) - set(known))
        self.spec.actions = sorted(ordered, key=lambda action: kinds.index(action[0]))
        check_label_count(list({label for _, label in self.spec.actions}), self.spec.column)

    def learn_lemmas(self, examples: Sequence[Example], dictionary: Sequence[Entry]) -> None:
        if not self.settings.predicts_tags:
            return
        guessed, entries = lemma_rules.rules_to_guess(examples), {}
        if self.start and self.start.lemmatizer:
            old = [Rule(*rule) for rule in self.start.spec.lemma_rules]
            guessed = list(dict.fromkeys(old[: self.start.spec.lemma_guesses] + guessed))
            keys, numbers = (self.start.arrays[f"lexicon.{part}"].tolist() for part in ("keys", "rules"))
            entries = {key: old[number] for key, number in zip(keys, numbers, strict=True)}
        if not guessed and not dictionary:
            return
        guessed = guessed or [UNCHANGED]
        entries = LexiconLearner(self.spec, entries).learn(examples, dictionary)
        rules, self.extras = as_arrays(guessed, entries)
        self.spec.lemma_rules, self.spec.lemma_guesses = [list(rule) for rule in rules], len(guessed)
        self.spec.lexicon_format = LEXICON_FORMAT

    def check(self, example: Example) -> None:
        """Refuse now what would fail or mislead in the middle of training."""
        if 2 * len(example.forms) * self.settings.beam > limits.SEARCH_STATES:
            cause = f"the sentence is too long for a beam of {self.settings.beam:,}"
            raise InputError(example.source, example.line, cause)

    def oracle(self, example: Example) -> Iterable[Action]:
        """Define this and `compare` for a task over given words, or else `answers` and `score`."""
        raise NotImplementedError

    def compare(self, gold: Sequence[Example], analysis: Analysis) -> Scores:
        raise NotImplementedError

    def hits(self, gold: Sequence[Example], analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        """A word for each decision that gets a confidence, and whether the decision is right."""
        raise NotImplementedError

    def batch(self, examples: Sequence[Example]) -> Batch:
        batch = Batch.of([example.forms for example in examples])
        return batch._replace(hints=_numbers(examples, self.spec.hint_column, self.spec.hint_labels))

    def answers(self, examples: Sequence[Example]) -> Answers:
        batch = self.batch(examples)
        numbers = {(kind, label): number for number, (kind, label) in enumerate(self.spec.actions)}
        gold = np.fromiter((numbers[action] for example in examples for action in self.oracle(example)), np.int32)
        tags = [_numbers(examples, column, labels) for column, labels in self.spec.taggers.items()]
        if self.spec.lemma_guesses:
            rules = {
                tuple(rule): number for number, rule in enumerate(self.spec.lemma_rules[: self.spec.lemma_guesses])
            }
            found = (rule for example in examples for rule in lemma_rules.rules_of(example))
            tags.append(np.fromiter((rules.get(rule or (), UNKNOWN) for rule in found), np.int32))
        words = len(batch.words)
        by_word = np.array(tags, np.int32).reshape(len(tags), words).T
        return Answers(batch, by_word, gold.reshape(words, -1), np.zeros(words, bool))

    def score(self, component: Component, gold: Sequence[Example], beam: int | None = None) -> Scores:
        return self.compare(gold, Analyser(component).best(self.batch(gold), Request(beam)))


def column_values(examples: Iterable[Example], column: str) -> Iterator[str]:
    return (value for example in examples for value in example.columns.get(column, ()))


def given_tag_column(examples: Sequence[Example]) -> str:
    for column in ("xpos", "upos"):
        if 2 * sum(column in example.columns for example in examples) > len(examples):
            return column
    raise BeamparseError(f"{examples[0].source} has no part-of-speech tags, which this kind of model needs")


def check_label_count(labels: list[str], column: str) -> list[str]:
    if len(labels) > limits.LABELS:
        raise BeamparseError(f"the {column} column has {len(labels):,} labels, over the limit of {limits.LABELS:,}")
    return labels


def _numbers(examples: Sequence[Example], column: str, labels: list[str]) -> np.ndarray:
    numbers = {label: number for number, label in enumerate(labels)}
    values = (value for example in examples for value in example.columns.get(column) or ["_"] * len(example.forms))
    return np.fromiter((numbers.get(value, UNKNOWN) for value in values), np.int32)


def as_examples(gold: Sequence[Example], analysis: Analysis) -> list[Example]:
    """The analysis of these examples' words."""
    bounds = analysis.batch.bounds.tolist()
    columns = {name: column.take() for name, column in analysis.columns.items()}
    if "chunk" in columns:
        columns["chunk"] = chunks.to_iob2(analysis.chunks(0, bounds[-1]), bounds[-1])
    heads = [] if analysis.heads is None else analysis.heads.tolist()
    return [
        Example(example.forms, {name: values[a:b] for name, values in columns.items()}, heads[a:b], example.tokens)
        for example, a, b in zip(gold, bounds[:-1], bounds[1:], strict=True)
    ]
