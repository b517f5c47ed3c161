"""What a user asks of a training run, checked before any work is done."""

import json
from dataclasses import dataclass, field
from typing import Any

from ..base import limits
from ..base.errors import BeamparseError
from ..base.streams import PathLike
from ..pipeline.spec import may_fill
from ..pipeline.tasks import PIPELINE, TASKS, Output
from .tasks.task import task_named

COLUMN_RULE = "a name of at most 40 small letters, digits and _ that no other column has"


@dataclass
class Options:
    task: str
    preset: str | None = None
    objective: str = "global"
    scorer: str = "neural"
    beam: int | None = None
    epochs: int | None = None
    seed: int = 0
    resume: bool = False
    jackknife: int | None = None
    vectors: PathLike | None = None
    lemmas: PathLike | None = None
    init: PathLike | None = None
    freeze: bool = False
    # The column that a span task fills, and those of further span heads.
    column: str | None = None
    span_columns: tuple[str, ...] = ()
    card: dict[str, Any] | None = None
    # Settings that replace the defaults, for experiments.
    changes: dict[str, Any] = field(default_factory=dict)

    @property
    def networks(self) -> tuple[str, ...]:
        """The task of each network to train. The last reads words, if any does."""
        return PIPELINE if self.task == "pipeline" else (self.task,)

    def check(self) -> None:
        # A card that cannot be saved must fail now, not after the training.
        json.dumps(self.card)
        self._check_values()
        self._check_model_kind()
        self._check_heads()

    def _check_values(self) -> None:
        choices: dict[str, list[str | None]] = {
            "task": [*TASKS, "pipeline"],
            "preset": [None, "paper"],
            "objective": ["global", "local"],
            "scorer": ["neural", "perceptron"],
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise BeamparseError(f"{name} must be one of {allowed}, not {getattr(self, name)!r}")
        if self.beam is not None:
            self.beam = limits.check_count("beam", self.beam, limits.BEAM)
        if self.epochs is not None:
            self.epochs = limits.check_count("epochs", self.epochs, 10_000)
        if self.jackknife == 1:
            raise BeamparseError("jackknifing needs at least 2 folds; 0 turns it off")

    def _check_model_kind(self) -> None:
        name, is_perceptron = self.networks[-1], self.scorer == "perceptron"
        task, output = task_named(name), TASKS[name].output
        if self.preset and not task.paper:
            raise BeamparseError(f"the paper has no {name}: its preset is for a parser or a chunker")
        if is_perceptron and not task.conjunctions:
            raise BeamparseError(f"the {name} has no perceptron: use the neural scorer")
        if self.lemmas and (output in (Output.SPANS, Output.TOKENS) or is_perceptron or self.preset):
            raise BeamparseError("a dictionary of lemmas is for the default neural parser, tagger or pipeline")
        if self.vectors and (self.init or output is Output.TOKENS or is_perceptron):
            cause = "vectors start a new network's word embeddings"
            raise BeamparseError(f"{cause}: not a segmenter, a perceptron or --init")

    def _check_heads(self) -> None:
        name = self.networks[-1]
        output = TASKS[name].output
        if self.column is not None and output is not Output.SPANS:
            raise BeamparseError(f"--column names a chunker's spans; a {name} has its own columns")
        heads = [("chunker", column) for column in self.span_columns]
        if output is Output.SPANS:
            heads.append((name, TASKS[name].columns[0] if self.column is None else self.column))
        columns = [column for _, column in heads]
        for task, column in heads:
            if not may_fill(task, column) or columns.count(column) > 1:
                raise BeamparseError(f"spans need {COLUMN_RULE}, not {column!r}")
        if len(self.span_columns) >= limits.HEADS:
            raise BeamparseError(f"a network has at most {limits.HEADS} heads")
        if self.freeze and not self.init:
            raise BeamparseError("--freeze keeps the encoder of an earlier model: name that with --init")
        if self.freeze and output not in (Output.TREE, Output.SPANS):
            raise BeamparseError(f"--freeze trains a parser's or a chunker's head, not a {name}")
        if (self.span_columns or self.freeze) and (
            self.preset or self.scorer == "perceptron" or output is Output.TOKENS
        ):
            raise BeamparseError("only the default neural parser, chunker and tagger share their encoder among heads")
