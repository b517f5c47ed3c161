"""One network to train: its description, its answers for given sentences, and its scores."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean
from typing import TYPE_CHECKING

import numpy as np

from ..base import limits
from ..base.errors import BeamparseError
from ..evaluation.measures import Scores
from ..network._attributes import KEY_FORMAT
from ..network._lemmas import LEXICON_FORMAT
from ..pipeline.analyser import Analyser
from ..pipeline.component import Component
from ..pipeline.request import Request
from ..pipeline.spec import PREDICTED_TAGS, Spec
from ..structures.analysis import Analysis
from ..structures.batch import Arrays, Batch
from ..structures.example import Example, column_values
from .data import Data
from .lemmas import rules as lemma_rules
from .lemmas.lexicon import LexiconLearner, as_arrays
from .lemmas.rules import UNCHANGED, Rule
from .lesson import UNKNOWN, Answers
from .messages import GOAL

if TYPE_CHECKING:
    from .tasks.task import Task


class Plan:
    """An encoder with a head for each task. The first task's settings shape the encoder and the schedule."""

    def __init__(self, tasks: Sequence[Task], data: Data, start: Component | None = None) -> None:
        self.tasks, self.start = tasks, start
        self.name, self.settings = tasks[0].name, tasks[0].settings
        # The arrays that are not learnt by gradients.
        self.extras: Arrays = {}
        if start and self.settings.frozen:
            self._add_heads_to(start)
        else:
            self._describe_network(data)

    @property
    def continued(self) -> Component | None:
        """The network that training starts from, unless it only lends its encoder to another task."""
        return self.start if self.settings.frozen or self.tasks[0].earlier else None

    def _add_heads_to(self, start: Component) -> None:
        heads = {head.column: head for head in (*start.spec.heads, *(task.spec for task in self.tasks))}
        self.spec = replace(start.spec, heads=list(heads.values()))
        replaced = tuple(f"{task.column}/" for task in self.tasks)
        self.extras = {name: array for name, array in start.arrays.items() if not name.startswith(replaced)}

    def _describe_network(self, data: Data) -> None:
        settings, examples = self.settings, data.examples
        self.spec = Spec(settings.attributes, settings.layers, [task.spec for task in self.tasks])
        self.spec.key_format = self.start.spec.key_format if self.start else KEY_FORMAT
        if settings.reads_tags:
            self._add_hints(examples)
        if settings.predicts_tags:
            self._add_taggers(examples)
            self._add_lemmas(data)
        for task in self.tasks:
            task.complete(self.spec, self.start)

    def _add_hints(self, examples: Sequence[Example]) -> None:
        earlier = self.continued and self.continued.spec
        self.spec.hint_column = earlier.hint_column if earlier else given_tag_column(examples)
        known = earlier.hint_labels if earlier else []
        self.spec.hint_labels = known + sorted(set(column_values(examples, self.spec.hint_column)) - set(known))

    def _add_taggers(self, examples: Sequence[Example]) -> None:
        searched = {task.column for task in self.tasks}
        for column in PREDICTED_TAGS:
            known = self.continued.spec.taggers.get(column, []) if self.continued else []
            seen = set(column_values(examples, column))
            # A word may well have no features, but a missing tag is only a gap in the data.
            seen = seen | {"_"} if column == "feats" and seen else seen - {"_"}
            if column not in searched and (labels := known + sorted(seen - set(known))):
                self.spec.taggers[column] = check_label_count(labels, column)

    def _add_lemmas(self, data: Data) -> None:
        guessed, entries = lemma_rules.rules_to_guess(data.examples), {}
        if (start := self.continued) and start.lemmatizer:
            old = [Rule(*rule) for rule in start.spec.lemma_rules]
            guessed = list(dict.fromkeys(old[: start.spec.lemma_guesses] + guessed))
            keys, numbers = (start.arrays[f"lexicon.{part}"].tolist() for part in ("keys", "rules"))
            entries = {key: old[number] for key, number in zip(keys, numbers, strict=True)}
        if not guessed and not data.dictionary:
            return
        guessed = guessed or [UNCHANGED]
        entries = LexiconLearner(self.spec, entries).learn(data.examples, data.dictionary)
        rules, self.extras = as_arrays(guessed, entries)
        self.spec.lemma_rules, self.spec.lemma_guesses = [list(rule) for rule in rules], len(guessed)
        self.spec.lexicon_format = LEXICON_FORMAT

    def batch(self, examples: Sequence[Example]) -> Batch:
        batch = Batch.of([example.forms for example in examples])
        return batch._replace(hints=_label_numbers(examples, self.spec.hint_column, self.spec.hint_labels))

    def answers(self, examples: Sequence[Example]) -> Answers:
        batch = self.batch(examples)
        words = len(batch.words)
        tags = [] if self.settings.frozen else self._tag_answers(examples)
        tags_by_word = np.array(tags, np.int32).reshape(len(tags), words).T
        actions = {task.column: task.gold_actions(examples) for task in self.tasks}
        return Answers(batch, tags_by_word, actions, np.zeros(words, bool))

    def _tag_answers(self, examples: Sequence[Example]) -> list[np.ndarray]:
        tags = [_label_numbers(examples, column, labels) for column, labels in self.spec.taggers.items()]
        if self.spec.lemma_guesses:
            guessed = self.spec.lemma_rules[: self.spec.lemma_guesses]
            numbers = {tuple(rule): number for number, rule in enumerate(guessed)}
            found = (rule for example in examples for rule in lemma_rules.rules_of(example))
            tags.append(np.fromiter((numbers.get(rule or (), UNKNOWN) for rule in found), np.int32))
        return tags

    def analyse(self, component: Component, task: Task, examples: Sequence[Example], beam: int | None) -> Analysis:
        request = Request(beam, spans=(task.column,))
        return Analyser({component.spec.name: component}).best(self.batch(examples), request)

    def score(self, component: Component, dev: Sequence[Example], beam: int | None = None) -> Scores:
        """Each head's scores on the sentences that have its answers. Those of later heads carry their column's name."""
        scores: Scores = {}
        goals = []
        for task in self.tasks:
            if gold := list(filter(task.is_annotated, dev)):
                own = task.compare(gold, self.analyse(component, task, gold, beam))
                goals.append(own[task.goal])
                prefix = "" if task is self.tasks[0] else f"{task.column} "
                scores |= {prefix + name: score for name, score in own.items()}
        return scores | {GOAL: mean(goals)}


def given_tag_column(examples: Sequence[Example]) -> str:
    for column in ("xpos", "upos"):
        if 2 * sum(column in example.columns for example in examples) > len(examples):
            return column
    raise BeamparseError(f"{examples[0].source} has no part-of-speech tags, which this kind of model needs")


def check_label_count(labels: list[str], column: str) -> list[str]:
    if len(labels) > limits.LABELS:
        raise BeamparseError(f"the {column} column has {len(labels):,} labels, over the limit of {limits.LABELS:,}")
    return labels


def _label_numbers(examples: Sequence[Example], column: str, labels: list[str]) -> np.ndarray:
    numbers = {label: number for number, label in enumerate(labels)}
    found: list[int] = []
    for example in examples:
        blanks = ["" if example.spans_only else "_"] * len(example.forms)
        found += [numbers.get(value, UNKNOWN) for value in example.columns.get(column, blanks)]
    return np.array(found, np.int32)
