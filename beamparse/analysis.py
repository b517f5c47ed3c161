"""Run a model's components over a batch of sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from . import chunks, limits, trees
from .component import ACTION, HEAD, Batch, Column, Component
from .constraints import Constraints
from .errors import ModelError
from .spec import LIFT

# Rivals, alternatives and constraints need more of the search space than the best analysis does.
WIDE_BEAM = 32


@dataclass(slots=True)
class Analysis:
    batch: Batch
    columns: dict[str, Column]
    heads: np.ndarray | None = None
    confidence: np.ndarray | None = None

    def sentence(self, index: int) -> "Analysis":
        words = slice(*self.batch.bounds[index : index + 2])
        return Analysis(
            self.batch.sentence(index),
            {name: Column(column.values, column.ids[words]) for name, column in self.columns.items()},
            None if self.heads is None else self.heads[words],
            None if self.confidence is None else self.confidence[words],
        )

    def chunks(self, start: int, end: int) -> list[chunks.Chunk]:
        found = chunks.from_actions(self.columns["chunk"].take(start, end))
        if self.confidence is None:
            return found
        return [chunk._replace(confidence=float(self.confidence[start + chunk.start])) for chunk in found]


class Request(NamedTuple):
    """What a caller wants beyond the default analysis."""

    beam: int | None = None
    confidence: bool = False
    # Tags for the models that read them, by column.
    tags: Mapping[str, Sequence[str]] | None = None
    # One for each sentence.
    constraints: Sequence[Constraints] | None = None


class Analyser:
    """A parser, chunker or tagger, with the tagger that it leans on if it reads tags."""

    def __init__(self, main: Component, tagger: Component | None = None) -> None:
        self.main, self.tagger = main, tagger if main.spec.hint_column else None
        lifted = np.array([LIFT in label for _, label in main.spec.actions])
        self.lifted = lifted if lifted.any() else None

    def best(self, batch: Batch, request: Request) -> Analysis:
        batch, columns = self._prepare(batch, request)
        if request.constraints:
            results = self.main.decoder(batch, self._wide(request), prune=False).best()
        else:
            results = self.main.decoder(batch, request.beam).best()
        return self._finish(batch, columns, results, request)

    def alternatives(self, batch: Batch, request: Request, count: int) -> list[tuple[Analysis, float]]:
        """Up to `count` distinct analyses of one sentence, best first, with their probabilities in the last beam."""
        limits.check_count("nbest", count, limits.NBEST)
        if not len(batch.words):
            return []
        batch, columns = self._prepare(batch, request)
        width = max(self._wide(request), 2 * count)
        scores, beam = self.main.decoder(batch, width, prune=False, merge=False).final_beam()
        weights = np.exp(scores - scores[0])
        # Lifted arcs and constraints can make one tree of several action sequences.
        distinct: dict[object, tuple[np.ndarray, float]] = {}
        for results, probability in zip(beam, (weights / weights.sum()).tolist(), strict=True):
            analysis = self._finish(batch, columns, results, request._replace(confidence=False))
            heads = () if analysis.heads is None else analysis.heads.tolist()
            key = (*heads, *analysis.columns[self.main.spec.column].take())
            first, earlier = distinct.get(key, (results, 0.0))
            distinct[key] = first, earlier + probability
        ranked = sorted(distinct.values(), key=lambda pair: -pair[1])[:count]
        return [(self._finish(batch, columns, results, request), min(share, 1.0)) for results, share in ranked]

    def leads(self, analysis: Analysis, results: np.ndarray, request: Request) -> np.ndarray:
        """How far each word's result leads its best rival. All the words of a chunk take their least lead."""
        leads = self.main.decoder(analysis.batch, self._wide(request), prune=False).leads(results)
        if self.main.spec.task == "chunker":
            for _, start, end, _ in chunks.from_actions(analysis.columns["chunk"].take()):
                leads[start:end] = leads[start:end].min()
        return leads

    def _wide(self, request: Request) -> int:
        return max(request.beam or self.main.spec.beam, WIDE_BEAM)

    def _prepare(self, batch: Batch, request: Request) -> tuple[Batch, dict[str, Column]]:
        if request.beam is not None:
            limits.check_count("beam", request.beam, limits.BEAM)
        if request.constraints:
            batch = batch._replace(given=np.concatenate([given.table() for given in request.constraints]))
        if self.tagger is None:
            return batch, {}
        columns = self.tagger.columns(batch, self.tagger.decoder(batch).best())
        name, numbers = self.main.spec.hint_column, self.main.hint_numbers
        hints = np.array([numbers.get(tag, -1) for tag in columns[name].take()], np.int32)
        if request.tags and name in request.tags:
            given = np.array([numbers.get(tag, -1) for tag in request.tags[name]], np.int32)
            for start, end in pairwise(batch.bounds.tolist()):
                # Blanks, and tags of another tag set, would only mislead.
                if 2 * np.count_nonzero(given[start:end] >= 0) > end - start:
                    hints[start:end] = np.where(given[start:end] >= 0, given[start:end], hints[start:end])
        return batch._replace(hints=hints), columns

    def _finish(self, batch: Batch, tags: dict[str, Column], results: np.ndarray, request: Request) -> Analysis:
        spec = self.main.spec
        analysis = Analysis(batch, tags | self.main.columns(batch, results))
        if request.confidence:
            if not spec.calibration:
                raise ModelError("this model has no calibrated confidence: train it with a dev set")
            leads, shares = zip(*spec.calibration, strict=True)
            analysis.confidence = np.interp(self.leads(analysis, results, request), leads, shares)
        if spec.task == "parser":
            analysis.heads = self._restored_heads(batch.bounds, results)
            if request.constraints:
                _impose(analysis, analysis.heads, request.constraints)
        return analysis

    def _restored_heads(self, bounds: np.ndarray, results: np.ndarray) -> np.ndarray:
        heads = results[:, HEAD].copy()
        if self.lifted is not None and len(marked := self.lifted.take(results[:, ACTION]).nonzero()[0]):
            for index in set(bounds.searchsorted(marked, "right").tolist()):
                words = slice(bounds[index - 1], bounds[index])
                tree = heads[words].tolist()
                trees.restore(tree, [self.main.spec.actions[action][1] for action in results[words, ACTION].tolist()])
                heads[words] = tree
        return heads


class NoAnalyser:
    """Stands in for a model that is only a segmenter."""

    def best(self, batch: Batch, request: Request) -> Analysis:
        return Analysis(batch, {})

    def alternatives(self, batch: Batch, request: Request, count: int) -> list[tuple[Analysis, float]]:
        raise ModelError("a segmenter gives no alternatives")


def _impose(analysis: Analysis, heads: np.ndarray, constraints: Sequence[Constraints]) -> None:
    labels = analysis.columns["deprel"].take()
    for given, (start, end) in zip(constraints, pairwise(analysis.batch.bounds.tolist()), strict=True):
        heads[start:end], labels[start:end] = given.impose(heads[start:end].tolist(), labels[start:end])
        if analysis.confidence is not None:
            certain = [head is not None and bool(label) for head, label in zip(given.heads, given.labels, strict=True)]
            analysis.confidence[start:end][certain] = 1
    analysis.columns["deprel"] = Column.of(labels)
