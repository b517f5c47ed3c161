"""Measure on EWT dev what each choice in distillation gives. docs/distillation.md has the results.

    python bin/distill_experiments.py DATA WORK [NAME...]

WORK is the folder of bin/build_models.sh, with en.work (model-labelled text) and vectors.txt.gz in it.
"""

import lzma
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from distill_variants import RoundingLearner, Shares, SoftLearner, teacher_shares
from results import Results

from beamparse.distill.run import Stages
from beamparse.formats.corpus import read_treebank
from beamparse.model import Model, load
from beamparse.pipeline.component import Component
from beamparse.structures.example import Example, passages, word_count
from beamparse.training import settings
from beamparse.training.data import Data
from beamparse.training.learner import Learner
from beamparse.training.plan import Plan
from beamparse.training.schedule import for_distilling
from beamparse.training.tasks.parser import Parsing
from beamparse.training.trainer import Trainer
from beamparse.training.vocabulary import Vectors

MILLION, OPENING = 1_000_000, 30
DATA, WORK = Path(sys.argv[1]), Path(sys.argv[2])


@cache
def treebank(part: str) -> list[Example]:
    return list(read_treebank(DATA / "en_ewt" / f"{part}.conllu"))


def labelled() -> Iterator[Example]:
    for path in sorted((WORK / "en.work").glob("labelled-*")):
        yield from read_treebank(path)


def first(words: int, examples: Iterable[Example]) -> list[Example]:
    taken = []
    for example in examples:
        taken.append(example)
        if (words := words - len(example.forms)) <= 0:
            return taken
    raise SystemExit("too little text is labelled")


@cache
def million() -> list[Example]:
    return first(MILLION, labelled())


def taken_from(*names: str) -> Iterator[Example]:
    """The labelled passages that begin as a paragraph of one of these files does."""
    openings = set()
    for name in names:
        with lzma.open(DATA / "raw" / f"{name}.txt.xz", "rt", encoding="utf-8") as lines:
            openings |= {"".join(line.split())[:OPENING] for line in lines}
    for passage in passages(labelled(), MILLION):
        if "".join(token.form for example in passage for token in example.surface())[:OPENING] in openings:
            yield from passage


@cache
def shares() -> Shares:
    gold = treebank("train")
    teacher = Stages(WORK / "en.work", Data(gold), "FacebookAI/roberta-base", teacher_epochs=5, seed=0).teacher()
    return teacher_shares(teacher, million(), load(WORK / "million.beamparse").components["parser"].spec)


def train(
    text: list[Example],
    start: Component | None = None,
    vectors: bool = False,
    learner: Callable[[Trainer], Learner] | None = None,
    save_as: str = "",
    **changes: Any,
) -> dict[str, float]:
    """Two local epochs, scored greedily, unless the changes say otherwise."""
    gold = treebank("train")
    chosen = for_distilling(Parsing, word_count(gold), MILLION)
    chosen = replace(replace(chosen, local_epochs=2, global_epochs=0, beam=1), **changes)
    data = Data(gold, treebank("dev"), text, Vectors.read(WORK / "vectors.txt.gz") if vectors else None)
    task = Parsing(data, chosen, "deprel", start.spec.heads[0] if start else None)
    trainer = Trainer(Plan([task], data, start), data)
    if learner:
        trainer.learner = learner(trainer)
    component, scores = trainer.run()
    if save_as:
        Model({"parser": component}, {}).save(WORK / f"{save_as}.beamparse")
    return {
        "LAS": round(scores["LAS"], 2),
        "UPOS": round(scores["UPOS"], 2),
        "float LAS": round(trainer.progress.best_scores["LAS"], 2),
    }


def shape(width: int, layers: list[str]) -> dict[str, Any]:
    return {"attributes": settings.overlapping(settings.WORD_ATTRIBUTES, 112, width), "layers": layers}


def last_stage(text: list[Example], after: str = "million", **changes: Any) -> dict[str, float]:
    return train(text, load(WORK / f"{after}.beamparse").components["parser"], **changes)


def sure(example: Example) -> bool:
    return min(map(float, example.columns["confidence"])) >= 0.5


GLOBAL: dict[str, Any] = {"local_epochs": 0, "global_epochs": 1, "beam": 4}
EXPERIMENTS: dict[str, Callable[[], dict[str, float]]] = {
    "1 million words": lambda: train(million(), save_as="million"),
    "another seed": lambda: train(million(), seed=1),
    "soft targets": lambda: train(million(), learner=lambda trainer: SoftLearner(trainer, shares()), save_as="soft"),
    "UPOS weighs as much as the other tags": lambda: train(million(), upos_weight=1),
    "128 wide, 8 layers": lambda: train(million(), **shape(128, ["conv", "scan"] * 4)),
    "208 wide, 3 layers": lambda: train(million(), **shape(208, ["conv", "scan", "conv"])),
    "convolutions only": lambda: train(million(), **shape(160, ["conv"] * 5)),
    "pretrained vectors": lambda: train(million(), vectors=True),
    "15,000 embedding rows": lambda: train(million(), most_rows=15_000),
    "sure sentences only": lambda: train(first(MILLION, filter(sure, labelled()))),
    "Wikipedia only": lambda: train(first(MILLION, taken_from("wikipedia"))),
    "Wikipedia, chat and speeches": lambda: train(first(MILLION, taken_from("wikipedia", "chat", "speeches"))),
    "2 million words": lambda: train(first(2 * MILLION, labelled())),
    "then local on gold": lambda: last_stage([], rate=0.001, embedding_rate=0.02),
    "then global on gold": lambda: last_stage([], **GLOBAL),
    "then global on both": lambda: last_stage(million(), **GLOBAL),
    "soft targets, then global on both": lambda: last_stage(million(), "soft", **GLOBAL),
    "then global on both, quantised": lambda: last_stage(million(), learner=RoundingLearner, **GLOBAL),
    "then global on both, early update only": lambda: last_stage(million(), **GLOBAL, step_weight=0),
}

if __name__ == "__main__":
    results = Results(WORK / "distill_experiments.json")
    for name in sys.argv[3:] or EXPERIMENTS:
        results.get(name, EXPERIMENTS[name])
