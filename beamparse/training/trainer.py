"""The one training loop: for every task, scorer and objective."""

import sys
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from .. import model_file
from ..component import Arrays, Component
from ..errors import BeamparseError
from ..formats.streams import open_output
from ..network._attributes import Attributes
from ..scoring import Scores
from .calibration import calibrate
from .learner import Learner
from .neural import NeuralLearner
from .perceptron import PerceptronLearner
from .task import Data, Lesson, Task
from .vocabulary import Vectors, first_distinct, ranked_keys

WARM_UP_STEPS = 40
CHECKPOINT_SECONDS = 3
QUANTISATION_SAMPLE = 1000
# The treebank's words are likelier to come again than the raw text's.
GOLD_WORD_WEIGHT = 2


@dataclass
class Progress:
    """What a checkpoint holds beside the learner's state."""

    epochs_done: int = 0
    best_scores: Scores = field(default_factory=dict)
    best: Arrays = field(default_factory=dict)


def report(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


class Trainer:
    def __init__(self, task: Task, data: Data, checkpoint: Path | None = None) -> None:
        self.task, self.settings, self.dev, self.checkpoint = task, task.settings, data.dev, checkpoint
        self.progress = Progress()
        parts = [task.answers(examples) for examples in (data.gold, data.model_labelled) if examples]
        names = [name for name, _, _ in task.spec.attributes]
        none = np.zeros(0, np.uint32)
        hasher = task.spec.word_attributes(none)
        seen = np.concatenate([hasher.keys(*part.batch[:3]) for part in parts])
        required, wished = (
            task.start.arrays["keys"] if task.start else none,
            data.vectors.keys if data.vectors else none,
        )
        weights = np.ones(len(seen))
        weights[: len(parts[0].batch.words)] = self.settings.gold_repeats * GOLD_WORD_WEIGHT
        keys = first_distinct(self.settings.most_rows, required, ranked_keys(seen, names, weights), wished)
        attributes = task.spec.word_attributes(keys)
        lengths = np.concatenate([np.diff(part.batch.bounds) for part in parts])
        self.gold_count = len(parts[0].batch.bounds) - 1
        self.lesson = Lesson(
            np.concatenate([[0], lengths.cumsum()]).astype(np.int32),
            attributes.rows_of(seen),
            np.concatenate([np.asarray(part.batch.hints) for part in parts]),
            np.concatenate([part.tags for part in parts]),
            np.concatenate([part.actions for part in parts]),
            np.concatenate([part.is_vague for part in parts]),
        )
        self.learner = self._learner(keys, attributes, data.vectors)
        self.fingerprint = zlib.crc32(repr((self.settings, task.spec, len(data.dev))).encode())
        for array in (*vars(self.lesson).values(), *self.learner.state().values()):
            self.fingerprint = zlib.crc32(np.ascontiguousarray(array).data, self.fingerprint)

    def _learner(self, keys: np.ndarray, attributes: Attributes, vectors: Vectors | None) -> Learner:
        if self.settings.templates:
            return PerceptronLearner(self.task, keys)
        learner = NeuralLearner(self.task, keys, np.bincount(self.lesson.rows.ravel(), minlength=attributes.rows))
        if vectors:
            values = vectors.fitted(next(width for name, _, width in self.task.spec.attributes if name == "lower"))
            _, rows, found = np.intersect1d(keys, vectors.keys, return_indices=True)
            learner.network.embeddings.get_param("E")[attributes.count + rows, : values.shape[1]] = values[found]
        return learner

    def run(self, resume: bool = False) -> tuple[Component, Scores]:
        """Train, and return the best epoch of the last stage with its dev scores."""
        settings, progress = self.settings, self.progress
        if resume:
            self._resume()
        stages = ["local"] * settings.local_epochs + ["global"] * settings.global_epochs
        saved = -np.inf
        for epoch in range(progress.epochs_done, len(stages)):
            objective, started = stages[epoch], time.monotonic()
            title = f"{self.task.name} {epoch + 1}/{len(stages)} {objective}"
            loss = self._run_epoch(objective, epoch, title)
            weights = self.learner.weights()
            if not all(np.isfinite(array).all() for array in weights.values()):
                raise BeamparseError("training diverged: try another --seed")
            beam = 1 if objective == "local" else None
            scores = self.task.score(self._component(weights), self.dev, beam) if self.dev else {}
            goal, opens_stage = self.task.goal, epoch == 0 or stages[epoch - 1] != objective
            if opens_stage or not scores or scores[goal] >= progress.best_scores[goal]:
                progress.best, progress.best_scores = weights, scores
            progress.epochs_done += 1
            report(f"{title}: loss {loss:.3f}{describe(scores)} ({time.monotonic() - started:.0f} s)")
            if time.monotonic() > saved + CHECKPOINT_SECONDS or progress.epochs_done == len(stages):
                self._save()
                saved = time.monotonic()
        return self._finish()

    def sample(self) -> Lesson:
        """The sentences that set the ranges for quantising."""
        rows = np.random.default_rng(0).permutation(len(self.lesson.bounds) - 1)
        return self.lesson.select(rows[:QUANTISATION_SAMPLE])

    def _finish(self) -> tuple[Component, Scores]:
        component = self._component(self.learner.finish(self.progress.best, self.sample()))
        if not self.dev:
            return component, {}
        if self.task.has_confidence:
            component.spec.calibration = calibrate(self.task, component, self.dev)
        scores = self.task.score(component, self.dev)
        report(f"{self.task.name} kept{describe(scores)}")
        return component, scores

    def _component(self, weights: Arrays) -> Component:
        return Component(replace(self.task.spec), weights | self.learner.fixed)

    def _run_epoch(self, objective: str, epoch: int, title: str) -> float:
        settings = self.settings
        self.learner.begin_epoch(objective, epoch)
        batches = list(self._batches(objective, epoch))
        words = int(sum(self.lesson.lengths[np.concatenate(batches)]))
        loss, earlier_epochs, epochs = 0.0, epoch, settings.local_epochs
        if objective == "global":
            earlier_epochs, epochs = epoch - settings.local_epochs, settings.global_epochs
        with tqdm(total=words, desc=title, unit="word", unit_scale=True, leave=False, disable=None) as bar:
            for step, sentences in enumerate(batches, 1):
                # The rate warms up, holds, and falls to zero by the end of each stage.
                done, total = earlier_epochs * len(batches) + step, epochs * len(batches)
                pace = min(done / min(WARM_UP_STEPS, total / 4), 1, 1.5 * (total + 1 - done) / total)
                lesson = self.lesson.select(sentences)
                loss += self.learner.learn(lesson, pace)
                bar.update(len(lesson.rows))
        return loss / words

    def _batches(self, objective: str, epoch: int) -> Iterator[np.ndarray]:
        settings, lengths = self.settings, self.lesson.lengths
        random = np.random.default_rng([settings.seed, epoch])
        gold, labelled = np.arange(self.gold_count), random.permutation(np.arange(self.gold_count, len(lengths)))
        if objective == "local":
            gold, size = gold.repeat(settings.gold_repeats), settings.batch_words
        else:
            labelled = labelled[lengths[labelled].cumsum() <= settings.global_labelled_words]
            size = settings.global_batch_words
        order = random.permutation(np.concatenate([gold, labelled]))
        yield from np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1)

    def _save(self) -> None:
        if self.checkpoint is None:
            return
        progress = self.progress
        header = {"fingerprint": self.fingerprint, "epochs_done": progress.epochs_done, "scores": progress.best_scores}
        parts = {"state": self.learner.state(), "best": progress.best}
        arrays = {f"{part}/{name}": array for part, named in parts.items() for name, array in named.items()}
        with open_output(self.checkpoint) as file:
            file.write(model_file.pack(header, arrays))

    def _resume(self) -> None:
        if self.checkpoint is None or not self.checkpoint.exists():
            return
        header, arrays = model_file.unpack(self.checkpoint)
        if header.get("fingerprint") != self.fingerprint:
            raise BeamparseError(f"{self.checkpoint} is from other data or options: repeat those, or do not resume")
        self.learner.restore(model_file.part_of(arrays, "state"))
        self.progress.epochs_done, self.progress.best_scores = header["epochs_done"], header["scores"]
        self.progress.best = model_file.part_of(arrays, "best")
        report(f"{self.task.name}: resuming after epoch {self.progress.epochs_done}")


def describe(scores: Scores) -> str:
    return "".join(f", {name} {score:.2f}" for name, score in scores.items() if name != "mean")
