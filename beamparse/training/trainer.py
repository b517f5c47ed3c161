"""The one training loop: for every task, scorer and objective."""

import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ..base.errors import BeamparseError
from ..evaluation.measures import Scores
from ..network._attributes import Attributes
from ..pipeline.component import Component
from ..structures.batch import Arrays
from .calibration import calibrate
from .checkpoints import Checkpoint, Progress
from .data import Data
from .learner import Learner
from .lesson import UNKNOWN, Lesson
from .messages import GOAL, describe, report
from .neural.learner import NeuralLearner
from .perceptron import PerceptronLearner
from .plan import Plan
from .vocabulary import Vectors, first_distinct, ranked_keys

WARM_UP_STEPS = 40
CHECKPOINT_SECONDS = 3
QUANTISATION_SAMPLE = 1000
# The treebank's words are likelier to come again than the raw text's.
GOLD_WORD_WEIGHT = 2
NO_KEYS = np.zeros(0, np.uint32)


class Trainer:
    def __init__(self, plan: Plan, data: Data, checkpoint_path: Path | None = None) -> None:
        self.plan, self.settings, self.dev = plan, plan.settings, data.dev
        self.progress = Progress()
        parts = [plan.answers(examples) for examples in (data.gold, data.model_labelled) if examples]
        hasher = plan.spec.word_attributes(NO_KEYS)
        seen = np.concatenate([hasher.keys(*part.batch) for part in parts])
        keys = self._keys(seen, len(parts[0].batch.words), data.vectors)
        attributes = plan.spec.word_attributes(keys)
        self.gold_count = len(parts[0].batch.bounds) - 1
        self.lesson = Lesson.of(parts, attributes.rows_of(seen))
        self.learner = self._learner(keys, attributes, data.vectors)
        fingerprint = zlib.crc32(repr((self.settings, plan.spec, len(data.dev))).encode())
        for array in (*self.lesson.arrays(), *self.learner.state().values()):
            fingerprint = zlib.crc32(np.ascontiguousarray(array).data, fingerprint)
        self.checkpoint = checkpoint_path and Checkpoint(checkpoint_path, fingerprint)

    def _keys(self, seen: np.ndarray, gold_words: int, vectors: Vectors | None) -> np.ndarray:
        """The attribute values that get a row of the embeddings."""
        required = self.plan.start.arrays["keys"] if self.plan.start else NO_KEYS
        if self.settings.frozen:
            return required
        weights = np.ones(len(seen))
        weights[:gold_words] = self.settings.gold_repeats * GOLD_WORD_WEIGHT
        ranked = ranked_keys(seen, [name for name, _, _ in self.plan.spec.attributes], weights)
        return first_distinct(self.settings.most_rows, required, ranked, vectors.keys if vectors else NO_KEYS)

    def _learner(self, keys: np.ndarray, attributes: Attributes, vectors: Vectors | None) -> Learner:
        if self.settings.templates:
            return PerceptronLearner(self.plan, keys)
        learner = NeuralLearner(self.plan, keys, np.bincount(self.lesson.rows.ravel(), minlength=attributes.rows))
        if vectors:
            values = vectors.fitted(next(width for name, _, width in self.plan.spec.attributes if name == "lower"))
            _, rows, found = np.intersect1d(keys, vectors.keys, return_indices=True)
            learner.network.embeddings.get_param("E")[attributes.count + rows, : values.shape[1]] = values[found]
        return learner

    def run(self, resume: bool = False) -> tuple[Component, Scores]:
        """Train, and return the best epoch of the last stage with its dev scores."""
        if resume and self.checkpoint and self.checkpoint.path.exists():
            self.progress, state = self.checkpoint.read()
            self.learner.restore(state)
            report(f"{self.plan.name}: resuming after epoch {self.progress.epochs_done}")
        settings, progress = self.settings, self.progress
        stages = ["local"] * settings.local_epochs + ["global"] * settings.global_epochs
        saved = -np.inf
        for epoch in range(progress.epochs_done, len(stages)):
            objective, started = stages[epoch], time.monotonic()
            title = f"{self.plan.name} {epoch + 1}/{len(stages)} {objective}"
            loss = self._run_epoch(objective, epoch, title)
            weights = self.learner.weights()
            if not all(np.isfinite(array).all() for array in weights.values()):
                raise BeamparseError("training diverged: try another --seed")
            beam = 1 if objective == "local" else None
            scores = self.plan.score(self._component(weights), self.dev, beam) if self.dev else {}
            opens_stage = epoch == 0 or stages[epoch - 1] != objective
            if opens_stage or not scores or scores[GOAL] >= progress.best_scores[GOAL]:
                progress.best, progress.best_scores = weights, scores
            progress.epochs_done += 1
            report(f"{title}: loss {loss:.3f}{describe(scores)} ({time.monotonic() - started:.0f} s)")
            is_due = time.monotonic() > saved + CHECKPOINT_SECONDS or progress.epochs_done == len(stages)
            if self.checkpoint and is_due:
                self.checkpoint.write(progress, self.learner.state())
                saved = time.monotonic()
        return self._finish()

    def sample(self) -> Lesson:
        """The sentences that set the ranges for quantising."""
        order = np.random.default_rng(0).permutation(len(self.lesson.bounds) - 1)
        # Each head needs sentences of its own.
        samples = [order[gold[self.lesson.bounds[order], 0] != UNKNOWN] for gold in self.lesson.actions.values()]
        return self.lesson.select(np.unique(np.concatenate([sample[:QUANTISATION_SAMPLE] for sample in samples])))

    def _finish(self) -> tuple[Component, Scores]:
        component = self._component(self.learner.finish(self.progress.best, self.sample()))
        if not self.dev:
            return component, {}
        for task in self.plan.tasks:
            if task.has_confidence:
                task.spec.calibration = calibrate(self.plan, task, component, self.dev)
        scores = self.plan.score(component, self.dev)
        report(f"{self.plan.name} kept{describe(scores)}")
        return component, scores

    def _component(self, weights: Arrays) -> Component:
        return Component(self.plan.spec, weights | self.learner.fixed)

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
