"""Train a whole model: read the data, and train each of its networks in turn."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..base.errors import BeamparseError
from ..base.streams import PathLike
from ..evaluation.measures import Scores
from ..model import Model, load
from ..pipeline import registry
from ..pipeline.component import Component
from . import checkpoints
from .card import training_facts
from .data import Data, read_lemmas
from .informal import informal_copies, partly_informal
from .jackknife import with_tagger
from .messages import report, shown
from .options import Options
from .plan import Plan
from .planning import SPAN_TASK, plan_for, starting_point
from .tasks.task import read_data
from .trainer import Trainer
from .vocabulary import Vectors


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
    freeze: bool = False,
    column: str | None = None,
    spans: Mapping[str, PathLike | Sequence[PathLike]] | None = None,
    jackknife: int | None = None,
    card: dict[str, Any] | None = None,
) -> Model:
    """Train a parser, chunker, tagger, segmenter or pipeline, and save it if `output` is given.

    The arguments are those of `beamparse train`. `spans` gives each further head's training file, or that and its dev
    file, by the name of its column.
    """
    span_files = {name: _span_files(name, files) for name, files in (spans or {}).items()}
    options = Options(
        task, preset=preset, objective=objective, scorer=scorer, beam=beam, epochs=epochs, seed=seed, resume=resume,
        jackknife=jackknife, vectors=vectors, lemmas=lemmas, init=init, freeze=freeze, column=column,
        span_columns=tuple(span_files), card=card,
    )  # fmt: skip
    options.check()
    inputs = [path for path in (train, dev, vectors, lemmas, init and registry.locate(init)) if path]
    inputs += [path for files in span_files.values() for path in files]
    run = Run(options, checkpoints.folder_for(output, inputs), load(init) if init else None)
    data = read_data(options.networks[-1], train, dev)
    if column:
        data = data.with_chunks_as(column)
    for name, files in span_files.items():
        data = data.with_spans(name, read_data(SPAN_TASK, *files))
    data.vectors = Vectors.read(vectors) if vectors else None
    data.dictionary = read_lemmas(lemmas, data)
    return run.model(data, output)


def _span_files(column: str, files: PathLike | Sequence[PathLike]) -> Sequence[PathLike]:
    paths = [files] if isinstance(files, str | os.PathLike) else files
    if not 1 <= len(paths) <= 2:
        raise BeamparseError(f"the spans of {column!r} need a training file and at most one dev file")
    return paths


@dataclass
class Run:
    options: Options
    checkpoints: Path | None = None
    start: Model | None = None
    scores: dict[str, Scores] = field(default_factory=dict)

    def model(self, data: Data, output: PathLike | None = None) -> Model:
        components = self.components(data)
        facts = training_facts(data, self.options.seed, self.scores, self.start)
        model = Model(components, (self.options.card or {}) | facts)
        if output is not None:
            model.save(output)
        checkpoints.remove(self.checkpoints)
        return model

    def components(self, data: Data) -> dict[str, Component]:
        options, earlier = self.options, self.start.components if self.start else {}
        starts = {name: starting_point(name, options, earlier) for name in options.networks}
        if earlier and not any(starts.values()):
            raise BeamparseError(f"the model to start from has no {options.task}: it is a {' and '.join(earlier)}")
        own_data = {name: _for_segmenting(data) if name == "segmenter" else data for name in starts}
        plans = [plan_for(name, own_data[name], options, start) for name, start in starts.items()]
        components = dict(earlier) if any(plan.continued for plan in plans) else {}
        for plan in plans:
            own = own_data[plan.name]
            if plan.spec.hint_column:
                components["tagger"], own = with_tagger(plan, own, options, earlier.get("tagger"), self.fit)
            components[plan.spec.name] = self.fit(plan, own)
        return components

    def fit(self, plan: Plan, data: Data, label: str = "") -> Component:
        share, seed = plan.settings.informal_share, self.options.seed
        if share:
            gold = [*data.gold, *informal_copies(data.gold, share, seed)]
            data = replace(data, gold=gold, model_labelled=partly_informal(data.model_labelled, share, seed))
        if plan.start:
            data = replace(data, vectors=None)
        checkpoint = self.checkpoints and self.checkpoints / f"{plan.name}{label}.state"
        component, scores = Trainer(plan, data, checkpoint).run(self.options.resume)
        if scores:
            self.scores[plan.name] = shown(scores)
        return component


def _for_segmenting(data: Data) -> Data:
    """Word vectors and files of spans say nothing about raw text."""
    if not any(example.tokens for example in data.gold):
        report(
            f"warning: {data.gold[0].source} has no spacing (no `# text` lines, no SpaceAfter=No), "
            "so the model will learn to split text only at spaces"
        )
    gold, dev = ([example for example in part if not example.spans_only] for part in (data.gold, data.dev))
    return replace(data, gold=gold, dev=dev, vectors=None)
