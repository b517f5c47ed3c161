"""Distillation in four stages, each saved in a work folder: segmenter, teacher, labels, student."""

import json
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers
from tqdm import tqdm

from ..base.errors import BeamparseError
from ..base.streams import PathLike, check_output, open_output, read_bytes, read_text
from ..evaluation.chunks import score_chunks
from ..evaluation.trees import score_trees
from ..formats.corpus import read_annotated
from ..formats.labelled import as_model_labelled
from ..model import Model, load
from ..pipeline import registry
from ..structures.example import word_count
from ..text.segmenter import Segmenter
from ..training.data import Data, read_lemmas
from ..training.messages import describe, report
from ..training.options import Options
from ..training.run import Run
from ..training.tasks.task import read_data
from ..training.vocabulary import Vectors
from ..training.word_usage import word_usages
from . import labelling, lessons, sampling
from .teacher import Teacher

# The teacher sees about this many words in all, within 3 to 20 epochs.
TEACHER_WORDS = 900_000


def distill(
    train: PathLike,
    text: Sequence[PathLike],
    teacher: str,
    output: PathLike,
    dev: PathLike | None = None,
    *,
    words: int = 3_000_000,
    teacher_epochs: int | None = None,
    epochs: int | None = None,
    segmenter: PathLike = "en",
    vectors: PathLike | None = None,
    lemmas: PathLike | None = None,
    init: PathLike | None = None,
    seed: int = 0,
    work: PathLike | None = None,
    card: dict[str, Any] | None = None,
) -> Model:
    """The arguments are those of `beamparse distill`. A treebank gives a pipeline, and a chunk file a chunker."""
    inputs = [path for path in (train, dev, vectors, lemmas, init and registry.locate(init), *text) if path]
    for path in inputs:
        if not Path(path).is_file():
            raise BeamparseError(
                f"{path} is not a file; distill reads its inputs more than once, so none can be a pipe"
            )
    first = next(read_annotated(train), None)
    task = "chunker" if first and "chunk" in first.columns else "pipeline"
    # A treebank trains its own segmenter.
    segmenter_files = [registry.locate(segmenter)] if task == "chunker" else []
    check_output(output, [*inputs, *segmenter_files])
    options = Options(task, epochs=epochs, seed=seed, resume=True, vectors=vectors, lemmas=lemmas, init=init, card=card)
    options.check()
    start = load(init) if init else None
    data = read_data(options.networks[-1], train, dev)
    starting_vectors = Vectors.read(vectors) if vectors else None
    data.dictionary = read_lemmas(lemmas, data)
    if task == "pipeline":
        data.usages = word_usages(piece for path in text for piece in read_text(path))
    gold_words = word_count(data.gold)
    teacher_epochs = teacher_epochs or min(20, max(3, math.ceil(TEACHER_WORDS / gold_words)))
    stages = Stages(Path(work or f"{output}.work"), data, teacher, teacher_epochs, seed)
    stages.claim([train, *text, *segmenter_files])
    splitter = load(segmenter).segmenter if task == "chunker" else stages.segmenter()
    labelled = [example for shard in stages.labels(text, splitter, words) for example in read_annotated(shard)]
    if not labelled:
        raise BeamparseError("the --text files hold no text that the teacher can read")
    data = replace(data, model_labelled=labelled, vectors=starting_vectors)
    checkpoints = stages.folder / f"student-{words}-{epochs}-{_checksum(inputs):08x}"
    sources = ", ".join(Path(path).name for path in text)
    facts = {"teacher": teacher, "model-labelled text": f"{word_count(labelled):,} words of {sources}"}
    return Run(replace(options, card=(card or {}) | facts), checkpoints, start).model(data, output)


def _checksum(paths: Sequence[PathLike]) -> int:
    total = 0
    for path in paths:
        for piece in chain(read_bytes(path), [b"\0"]):
            total = zlib.crc32(piece, total)
    return total


@dataclass
class Stages:
    folder: Path
    data: Data
    teacher_name: str
    teacher_epochs: int
    seed: int

    def claim(self, inputs: list[PathLike]) -> None:
        """Make sure that what the folder holds was made from these same inputs."""
        wanted = json.dumps([_checksum(inputs), self.teacher_name, self.teacher_epochs, self.seed]).encode()
        record = self.folder / "inputs.json"
        has_work = (self.folder / "teacher.state").exists() or any(self.folder.glob("labelled-*"))
        if has_work and record.exists() and record.read_bytes() != wanted:
            raise BeamparseError(f"{self.folder} holds work from other inputs: delete it, or name another with --work")
        self.folder.mkdir(parents=True, exist_ok=True)
        if not record.exists() or record.read_bytes() != wanted:
            (self.folder / "segmenter.beamparse").unlink(missing_ok=True)
        with open_output(record) as file:
            file.write(wanted)

    def segmenter(self) -> Segmenter:
        path = self.folder / "segmenter.beamparse"
        if not path.exists():
            Run(Options("segmenter", seed=self.seed)).model(self.data, path)
        return load(path).segmenter

    def teacher(self) -> Teacher:
        torch.manual_seed(self.seed)
        transformers.logging.set_verbosity_error()
        try:
            teacher = Teacher(self.teacher_name, lessons.label_sets(self.data.gold))
        except (AttributeError, OSError, TypeError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise BeamparseError(f"cannot load {self.teacher_name} as a BERT-like encoder: {cause}") from None
        optimizer, path, done = lessons.new_optimizer(teacher), self.folder / "teacher.state", 0
        if path.exists():
            saved = torch.load(path, weights_only=True)
            done = saved["epochs"]
            teacher.load_state_dict(saved["weights"])
            if done < self.teacher_epochs:
                optimizer.load_state_dict(saved["optimizer"])
        items = lessons.readable_passages(teacher, self.data.gold)
        if left_out := len(self.data.gold) - sum(map(len, items)):
            report(f"teacher: {left_out} sentences are too long for the encoder; only the student trains on them")
        for epoch in range(done, self.teacher_epochs):
            title, total = f"teacher {epoch + 1}/{self.teacher_epochs}", sum(map(word_count, items))
            with tqdm(total=total, desc=title, unit="word", unit_scale=True, leave=False, disable=None) as bar:
                for count in lessons.train_epoch(teacher, optimizer, items, epoch, self.teacher_epochs, self.seed):
                    bar.update(count)
            with open_output(path) as file:
                moments = optimizer.state_dict() if epoch + 1 < self.teacher_epochs else None
                torch.save({"epochs": epoch + 1, "weights": teacher.state_dict(), "optimizer": moments}, file)
            report(title + self._dev_scores(teacher))
        return teacher

    def _dev_scores(self, teacher: Teacher) -> str:
        dev = [example for passage in lessons.readable_passages(teacher, self.data.dev) for example in passage]
        if not dev:
            return ""
        found = labelling.label(teacher, dev, resplit=False)
        if not teacher.parses:
            return describe(score_chunks(dev, found))
        return describe(
            {name: score for name, score in score_trees(dev, found).items() if name in ("UPOS", "UAS", "LAS")}
        )

    def labels(self, texts: Sequence[PathLike], segmenter: Segmenter, words: int) -> Iterator[Path]:
        """The files of model-labelled text, made where they are missing. A later run may ask for more words."""
        teacher = None
        of_chunks = "chunk" in self.data.gold[0].columns
        join_hyphens = of_chunks and sampling.keeps_hyphens(self.data.gold)
        with tqdm(total=words, desc="labelling", unit="word", unit_scale=True, leave=False, disable=None) as bar:
            for number, examples in enumerate(sampling.shards(texts, segmenter, words)):
                path = self.folder / f"labelled-{number:04}.{'txt' if of_chunks else 'conllu'}.gz"
                count = word_count(examples)
                if not path.exists():
                    teacher = teacher or self.teacher()
                    if of_chunks:
                        examples = [sampling.as_chunk_words(example, join_hyphens) for example in examples]
                    with open_output(path) as file:
                        file.write(as_model_labelled(labelling.label(teacher, examples)).encode())
                yield path
                bar.update(count)
                if (words := words - count) <= 0:
                    return
