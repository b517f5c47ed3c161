"""Train a whole model: check the request, read the data, and train each component in turn."""

import json
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .. import __version__, limits, model_file
from ..analysis import Analyser, Request
from ..component import Batch, Component
from ..errors import BeamparseError
from ..example import Example, word_count
from ..formats.corpus import read_chunked, read_treebank
from ..formats.dictionary import Entry, read_dictionary
from ..formats.streams import PathLike, check_output, descriptor_of, source_name
from ..model import Model, load
from ..scoring import Scores
from . import settings as defaults
from . import transfer
from .chunking import Chunking
from .informal import informal_copies, partly_informal
from .parsing import Parsing
from .segmenting import Segmenting
from .settings import Settings
from .tagging import Tagging
from .task import Data, Task, as_examples, column_values
from .trainer import Trainer, report
from .vocabulary import Vectors

TASKS: dict[str, Any] = {task.name: task for task in (Parsing, Chunking, Tagging, Segmenting)}
JACKKNIFE_FOLDS = 10


def train(
    task: str,
    train: PathLike,
    dev: PathLike | None = None,
    output: PathLike | None = None,
    *,
    preset: str | None = None,
    objective: str = "global",
    scorer: str = "neural",
    beam: int | None = None,
    epochs: int | None = None,
    vectors: PathLike | None = None,
    lemmas: PathLike | None = None,
    seed: int = 0,
    resume: bool = False,
    init: PathLike | None = None,
    jackknife: int | None = None,
    card: dict[str, Any] | None = None,
) -> Model:
    """Train a parser, chunker, tagger, segmenter or pipeline, and save it if `output` is given.

    The arguments are those of `beamparse train`.
    """
    run = Run(preset, objective, scorer, beam, epochs, seed, resume, jackknife)
    run.check(task, vectors, lemmas, init, card)
    inputs = [path for path in (train, dev, vectors, lemmas, init and model_file.locate(init)) if path]
    run.checkpoints = checkpoint_folder(output, inputs)
    run.start = load(init) if init else None
    data = Data(read_examples(task, train), read_examples(task, dev) if dev else ())
    data.vectors = Vectors.read(vectors) if vectors else None
    data.dictionary = read_lemmas(lemmas, data)
    return run.finish(run.components(task, data), data, card, output)


def read_lemmas(path: PathLike | None, data: Data) -> list[Entry]:
    return read_dictionary(path, set(column_values(data.gold, "upos"))) if path else []


def checkpoint_folder(output: PathLike | None, inputs: Sequence[PathLike]) -> Path | None:
    if output is None:
        return None
    check_output(output, inputs)
    is_stream = descriptor_of(output) is not None or (os.path.exists(output) and not os.path.isfile(output))
    return None if is_stream else Path(f"{os.fspath(output)}.checkpoint")


def read_examples(task: str, path: PathLike) -> list[Example]:
    examples = list(read_chunked(path) if task == "chunker" else read_treebank(path, task in ("parser", "pipeline")))
    if not examples:
        raise BeamparseError(f"{source_name(path)} has no sentences")
    return examples


@dataclass
class Run:
    preset: str | None = None
    objective: str = "global"
    scorer: str = "neural"
    beam: int | None = None
    epochs: int | None = None
    seed: int = 0
    resume: bool = False
    jackknife: int | None = None
    start: Model | None = None
    checkpoints: Path | None = None
    # Settings that replace the defaults, for experiments.
    changes: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Scores] = field(default_factory=dict)

    def check(
        self,
        task: str,
        vectors: PathLike | None,
        lemmas: PathLike | None,
        init: PathLike | None,
        card: dict[str, Any] | None,
    ) -> None:
        # A card that cannot be saved must fail now, not after the training.
        json.dumps(card)
        choices: dict[str, tuple[str | None, list[str | None]]] = {
            "task": (task, [*TASKS, "pipeline"]),
            "preset": (self.preset, [None, "paper"]),
            "objective": (self.objective, ["global", "local"]),
            "scorer": (self.scorer, ["neural", "perceptron"]),
        }
        for name, (value, allowed) in choices.items():
            if value not in allowed:
                raise BeamparseError(f"{name} must be one of {allowed}, not {value!r}")
        for name, count, most in (("beam", self.beam, limits.BEAM), ("epochs", self.epochs, 10_000)):
            if count is not None:
                limits.check_count(name, count, most)
        if self.preset and task in ("tagger", "segmenter"):
            raise BeamparseError(f"the paper has no {task}: its preset is for a parser or a chunker")
        if self.scorer == "perceptron" and task == "segmenter":
            raise BeamparseError("the segmenter has no perceptron: use the neural scorer")
        if self.jackknife == 1:
            raise BeamparseError("jackknifing needs at least 2 folds; 0 turns it off")
        if lemmas and (task in ("chunker", "segmenter") or self.scorer == "perceptron" or self.preset):
            raise BeamparseError("a dictionary of lemmas is for the default neural parser, tagger or pipeline")
        if vectors and (init or task == "segmenter" or self.scorer == "perceptron"):
            cause = "vectors start a new network's word embeddings"
            raise BeamparseError(f"{cause}: not a segmenter, a perceptron or --init")

    def starting_point(self, name: str) -> Component | None:
        """A chunker may start from a parser's encoder, which knows much about words already."""
        components = self.start.components if self.start else {}
        if name == "chunker" and "parser" in components and not components["parser"].spec.hint_column:
            return components["parser"]
        return components.get(name)

    def settings(self, name: str, data: Data) -> Settings:
        words = word_count(data.gold)
        chosen = defaults.for_data(name, words, self.preset, "neural" if name == "segmenter" else self.scorer)
        if data.model_labelled:
            chosen = defaults.for_distilling(name, words, word_count(data.model_labelled))
        if start := self.starting_point(name):
            if start.spec.templates or self.scorer == "perceptron":
                raise BeamparseError("a perceptron cannot be fine-tuned: train it anew on all the data")
            if self.preset and name != "segmenter" and not start.spec.hint_column:
                raise BeamparseError("the model to start from is not of the paper's kind: leave out the preset")
            chosen = (transfer.fine_tuning if start.spec.task == name else transfer.sharing_encoder)(start, chosen)
        local, global_ = chosen.local_epochs, chosen.global_epochs
        if self.objective == "local":
            local, global_ = self.epochs or local, 0
        elif chosen.templates or (start and start.spec.task == name and start.spec.objective == "global"):
            # A local stage would undo what a global model has learnt about wrong paths.
            local, global_ = 0, self.epochs or global_
        elif self.epochs:
            global_ = math.ceil(self.epochs / 5)
            local = self.epochs - global_
        beam = self.beam or (1 if self.objective == "local" else chosen.beam)
        if self.beam:
            chosen = replace(chosen, training_beam=self.beam)
        chosen = replace(chosen, local_epochs=local, global_epochs=global_, beam=beam, objective=self.objective)
        return replace(chosen, seed=self.seed, **self.changes)

    def components(self, task: str, data: Data) -> dict[str, Component]:
        names = ["segmenter", "parser"] if task == "pipeline" else [task]
        old = self.start.components if self.start else {}
        if old and not any(map(self.starting_point, names)):
            raise BeamparseError(f"the model to start from has no {task}: it is a {' and '.join(old)}")
        components = dict(old) if set(names) & set(old) else {}
        if "segmenter" in names and not any(example.tokens for example in data.gold):
            report(
                f"warning: {data.gold[0].source} has no spacing (no `# text` lines, no SpaceAfter=No), "
                "so the model will learn to split text only at spaces"
            )
        # All tasks are set up first, so that a fault in the data stops the run before any training.
        tasks = [self.task(name, data) for name in names]
        for prepared in tasks:
            own = data
            if prepared.spec.hint_column:
                components["tagger"], own = self.with_tagger(prepared, data)
            components[prepared.name] = self.fit(prepared, own)
        return components

    def task(self, name: str, data: Data) -> Task:
        task: Task = TASKS[name](data, self.settings(name, data), self.starting_point(name))
        for example in (*data.gold, *data.dev):
            task.check(example)
        return task

    def fit(self, task: Task, data: Data, label: str = "") -> Component:
        share = task.settings.informal_share
        if share:
            gold = [*data.gold, *informal_copies(data.gold, share, self.seed)]
            data = replace(data, gold=gold, model_labelled=partly_informal(data.model_labelled, share, self.seed))
        if task.name == "segmenter" or task.start:
            data = replace(data, vectors=None)
        checkpoint = None
        if self.checkpoints:
            self.checkpoints.mkdir(exist_ok=True)
            checkpoint = self.checkpoints / f"{task.name}{label}.state"
        component, scores = Trainer(task, data, checkpoint).run(self.resume)
        if scores:
            self.scores[task.name] = {name: round(score, 2) for name, score in scores.items() if name != "mean"}
        return component

    def with_tagger(self, task: Task, data: Data) -> tuple[Component, Data]:
        """A tagger for input without tags, and the data with tags as wrong as that tagger's will be."""
        column = task.spec.hint_column
        own = Run(epochs=self.epochs and min(self.epochs, 6), seed=self.seed, start=self.start)
        tagger = self.fit(Tagging(data, own.settings("tagger", data), own.starting_point("tagger"), column), data)
        # CoNLL-2000's own tags are automatic already.
        folds = (JACKKNIFE_FOLDS if task.name == "parser" else 0) if self.jackknife is None else self.jackknife
        folds = min(folds, len(data.gold))
        if folds < 2:
            return tagger, data
        settings = replace(own, start=None).settings("tagger", data)
        quick = replace(settings, local_epochs=max(1, settings.local_epochs // 3), global_epochs=0, predicts_tags=False)
        quick = replace(quick, objective="local", beam=1)
        retagged: list[Example] = []
        for fold in range(folds):
            first, end = len(data.gold) * fold // folds, len(data.gold) * (fold + 1) // folds
            rest = [*data.gold[:first], *data.gold[end:]]
            fold_tagger = self.fit(
                Tagging(Data(rest), quick, None, column), Data(rest, vectors=data.vectors), f"-fold{fold}"
            )
            retagged += _retagged(data.gold[first:end], fold_tagger)
        return tagger, replace(data, gold=retagged, dev=_retagged(data.dev, tagger))

    def finish(
        self, components: dict[str, Component], data: Data, card: dict[str, Any] | None, output: PathLike | None
    ) -> Model:
        words = word_count(data.gold)
        facts: dict[str, Any] = {
            "trained by": f"beamparse {__version__}, seed {self.seed}",
            "trained on": f"{Path(data.gold[0].source).name}: {len(data.gold):,} sentences, {words:,} words",
        }
        if self.scores:
            facts["dev scores"] = self.scores
        if self.start:
            facts["fine-tuned from"] = self.start.card
        model = Model(components, (card or {}) | facts)
        if output is not None:
            model.save(output)
        if self.checkpoints and self.checkpoints.is_dir():
            for file in [*self.checkpoints.glob("*.state"), *self.checkpoints.glob(".*.partial")]:
                file.unlink()
            with suppress(OSError):
                self.checkpoints.rmdir()
        return model


def _retagged(examples: Sequence[Example], tagger: Component) -> list[Example]:
    analysis = Analyser(tagger).best(Batch.of([example.forms for example in examples]), Request())
    column = tagger.spec.column
    pairs = zip(examples, as_examples(examples, analysis), strict=True)
    return [replace(example, columns=example.columns | {column: found.columns[column]}) for example, found in pairs]
