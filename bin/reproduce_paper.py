"""Rerun the paper's experiments. Every model and measurement is kept in WORK, so a stopped run resumes.

    python bin/reproduce_paper.py DATA WORK [PART...]
    python bin/reproduce_paper.py DATA WORK treebank --treebank TRAIN DEV TEST [--vectors FILE]

The parts are parsing, chunking, chinese and report, which writes WORK/paper.md and WORK/beam-width.png.
`treebank` runs the parsing experiments on other files, such as Penn2Malt's of the Penn or Chinese Treebank.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import derive_chunks
from results import WIDTHS, Results

from beamparse.evaluation.chunks import score_chunks
from beamparse.evaluation.trees import score_trees
from beamparse.formats.corpus import read_chunked, read_treebank
from beamparse.model import Model, load
from beamparse.pipeline import model_file
from beamparse.pipeline.component import Component
from beamparse.pipeline.request import Request
from beamparse.structures.analysis import as_examples
from beamparse.structures.batch import Batch
from beamparse.structures.example import Example, column_values
from beamparse.training.data import Data
from beamparse.training.jackknife import with_tagger
from beamparse.training.options import Options
from beamparse.training.planning import plan_for
from beamparse.training.run import Run
from beamparse.training.vocabulary import Vectors

# The widths other than the paper's train for fewer epochs, to save time.
SWEEP_EPOCHS = 2


@dataclass
class Study:
    name: str
    task: str
    train: list[Example]
    dev: list[Example]
    test: list[Example]
    work: Path
    results: Results
    vectors: Vectors | None = None
    tagger: dict[str, Component] = field(default_factory=dict)

    def model(self, label: str, make: Callable[[], dict[str, Component]]) -> Model:
        path = self.work / f"{self.name}-{label}.beamparse"
        if not path.exists():
            Model(make(), {}).save(path)
        return load(path)

    @cached_property
    def data(self) -> Data:
        """The data with jackknifed tags, and the tagger that all the study's models share."""
        run = Run(Options(self.task, preset="paper", resume=True), self.work / f"{self.name}-taggers")
        data = Data(self.train, self.dev, vectors=self.vectors)
        plan = plan_for(self.task, data, run.options, None)
        self.tagger["tagger"], data = with_tagger(plan, data, run.options, None, run.fit)
        return data

    def fit(self, data: Data | None = None, start: Model | None = None, **chosen: Any) -> dict[str, Component]:
        data, options = data or self.data, Options(self.task, **chosen)
        plan = plan_for(self.task, data, options, None)
        # Only the weights carry over: the schedule stays the paper's, not that of fine-tuning.
        plan.start = start.components[self.task] if start else None
        return {self.task: Run(options).fit(plan, data), **self.tagger}

    def local(self) -> Model:
        return self.model("local", partial(self.fit, preset="paper", objective="local"))

    def global_(self, beam: int) -> Model:
        """All widths start from the one local model."""
        changes = {"local_epochs": 0} | ({} if beam == 64 else {"global_epochs": SWEEP_EPOCHS})
        return self.model(
            f"global{beam}", lambda: self.fit(start=self.local(), preset="paper", beam=beam, changes=changes)
        )

    def perceptron(self, objective: str) -> Model:
        return self.model(f"perceptron-{objective}", partial(self.fit, objective=objective, scorer="perceptron"))

    def measure(self, label: str, make: Callable[[], Model], gold: list[Example], beam: int | None = None) -> None:
        def measured() -> dict[str, float]:
            model = make()
            # The chunk files' own tags are automatic. A parser's come from its tagger.
            tags = {"xpos": list(column_values(gold, "xpos"))} if self.task == "chunker" else None
            batch, started = Batch.of([example.forms for example in gold]), time.process_time()
            analysis = model.annotate(batch, Request(beam, tags=tags)).analysis
            seconds, found = time.process_time() - started, as_examples(gold, analysis)
            if self.task == "chunker":
                scores = {"F1": score_chunks(gold, found)["F1"]}
            else:
                # The paper leaves out punctuation; the CoNLL 2018 scorer counts it.
                scores = {name: score for name, score in score_trees(gold, found).items() if name in ("UAS", "LAS")}
                scores["UAS without punctuation"] = score_trees(gold, found, punctuation=False)["UAS"]
            size = len(model_file.to_bytes({self.task: model.components[self.task]}, {}))
            scores |= {"words a second": len(batch.words) / seconds, "MB": size / 1e6}
            return {name: round(score, 2) for name, score in scores.items()}

        self.results.get(f"{self.name}/{label}", measured)

    def neural_models(self) -> None:
        self.measure("neural, local, greedy", self.local, self.test)
        self.measure("neural, local, beam 64", self.local, self.test, 64)
        self.measure("neural, global, beam 64", partial(self.global_, 64), self.test)

    def everything(self) -> None:
        self.neural_models()
        self.measure("perceptron, local, greedy", partial(self.perceptron, "local"), self.test)
        self.measure("perceptron, global, beam 16", partial(self.perceptron, "global"), self.test)
        for beam in WIDTHS:
            self.measure(f"sweep/local/{beam}", self.local, self.dev, beam)
            self.measure(f"sweep/global/{beam}", partial(self.global_, beam), self.dev)

    def on_all_the_data(self) -> None:
        data = replace(self.data, gold=self.train + self.dev, dev=())
        local = partial(self.model, "whole-local", partial(self.fit, data, preset="paper", objective="local"))
        chosen: dict[str, Any] = {"preset": "paper", "changes": {"local_epochs": 0}}
        self.measure("whole file/neural, local, greedy", local, self.test)
        global_ = partial(self.model, "whole-global", lambda: self.fit(data, local(), **chosen))
        self.measure("whole file/neural, global, beam 64", global_, self.test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=["parsing", "chunking", "chinese", "report"])
    parser.add_argument("--treebank", nargs=3, type=Path)
    parser.add_argument("--vectors", type=Path)
    options = parser.parse_args()
    data, work = options.data, options.work
    results = Results(work / "paper.json")

    def english_vectors() -> Vectors:
        if not (work / "vectors.txt.gz").exists():
            # It needs gensim, which the rest does not.
            import train_vectors

            train_vectors.main(data, work / "vectors.txt.gz")
        return Vectors.read(work / "vectors.txt.gz")

    def study(name: str, task: str, parts: Any, vectors: Vectors | None = None) -> Study:
        train, dev, test = map(list, parts)
        return Study(name, task, train, dev, test, work, results, vectors)

    def files(folder: str) -> list[Path]:
        return [data / folder / f"{part}.conllu" for part in ("train", "dev", "test")]

    if "treebank" in options.parts:
        vectors = Vectors.read(options.vectors) if options.vectors else None
        study(options.treebank[0].stem, "parser", map(read_treebank, options.treebank), vectors).everything()
    if "parsing" in options.parts:
        study("ewt", "parser", map(read_treebank, files("en_ewt")), english_vectors()).everything()
    if "chunking" in options.parts:
        whole, test = (list(read_chunked(data / "conll2000" / f"{part}.txt")) for part in ("train", "test"))
        cut = len(whole) - len(whole) // 10
        chunking = study("conll2000", "chunker", [whole[:cut], whole[cut:], test], english_vectors())
        chunking.on_all_the_data()
        chunking.everything()
    if "chinese" in options.parts:
        study("gsd", "parser", map(read_treebank, files("zh_gsd"))).neural_models()
        derived = [work / f"gsd-chunks-{path.stem}.txt" for path in files("zh_gsd")]
        for source, path in zip(files("zh_gsd"), derived, strict=True):
            path.write_text(derive_chunks.chunk_file(str(source)), encoding="utf-8")
        study("gsd-chunks", "chunker", map(read_chunked, derived)).neural_models()
    if "report" in options.parts:
        import paper_report

        paper_report.write(results.values, work)


if __name__ == "__main__":
    main()
