"""Run the heads that a request needs over a batch of sentences. Each network encodes the words once."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..base import limits
from ..base.errors import ModelError
from ..structures.analysis import Analysis
from ..structures.batch import Batch
from .component import Component
from .head import WIDE_BEAM, Choices, Head
from .network_run import NetworkRun
from .request import Request
from .tasks import TASKS, Output


class Analyser:
    def __init__(self, components: Mapping[str, Component]) -> None:
        ranked = [
            components[name] for name, task in TASKS.items() if name in components and task.output is not Output.TOKENS
        ]
        # A tagger beside other networks only gives tags to those that read them.
        self.tagger = Analyser({"tagger": components["tagger"]}) if len(ranked) > 1 and "tagger" in components else None
        self.heads: dict[str, Head] = {}
        self.networks: list[tuple[Component, list[Head]]] = []
        for component in ranked:
            if not (self.tagger and component is components["tagger"]):
                own = {column: head for column, head in component.heads.items() if column not in self.heads}
                self.heads |= own
                self.networks.append((component, list(own.values())))

    def best(self, batch: Batch, request: Request) -> Analysis:
        analysis = Analysis(batch)
        for number, (component, heads) in enumerate(self.networks):
            needed = [head for head in heads if request.needs(head)]
            is_tagging = request.words and number == 0
            if needed or is_tagging:
                run = NetworkRun(component, self._with_hints(component, analysis, request), request)
                run.fill(analysis, needed, is_tagging)
        if request.confidence:
            self._check_calibration(request)
        return analysis

    def alternatives(self, batch: Batch, request: Request, count: int) -> list[tuple[Analysis, float]]:
        """Up to `count` distinct analyses of one sentence, best first, with their probabilities in the last beam.

        They differ in the tree or, without one, in the first head's column.
        """
        count = limits.check_count("nbest", count, limits.NBEST)
        if not self.networks:
            raise ModelError("a segmenter gives no alternatives")
        if not len(batch.words):
            return []
        component, heads = self.networks[0]
        head, best = component.tree_head or heads[0], self.best(batch, request)
        hinted = self._with_hints(component, Analysis(batch), request)
        run = NetworkRun(component, hinted, request)
        run.tags = run.decoder.best([], component.taggers)[1]
        width = max(request.beam or head.spec.beam, WIDE_BEAM, 2 * count)
        scores, beam = run.decoder.final_beam(head.wide_search(width, run.given(head)))
        weights = np.exp(scores - scores[0])
        # Lifted arcs and constraints can make one tree of several action sequences.
        distinct: dict[object, tuple[Choices, float]] = {}
        for rows, probability in zip(beam, (weights / weights.sum()).tolist(), strict=True):
            choices = Choices(*rows)
            key = run.outcome(head, choices)
            first, earlier = distinct.get(key, (choices, 0.0))
            distinct[key] = first, earlier + probability
        found = []
        for choices, probability in sorted(distinct.values(), key=lambda pair: -pair[1])[:count]:
            analysis = replace(best, columns=dict(best.columns), spans=dict(best.spans))
            run.record_alternative(analysis, head, choices)
            found.append((analysis, min(probability, 1.0)))
        return found

    def _check_calibration(self, request: Request) -> None:
        first = next((head for head in self.heads.values() if request.needs(head)), None)
        if first and not first.spec.calibration:
            raise ModelError("this model has no calibrated confidence: train it with a dev set")

    def _with_hints(self, component: Component, analysis: Analysis, request: Request) -> Batch:
        """The words with the tags that a network reads, if it does. The tagger's columns join the analysis."""
        batch, name, numbers = analysis.batch, component.spec.hint_column, component.hint_numbers
        if not name or not self.tagger:
            return batch
        columns = self.tagger.best(batch, Request()).columns
        analysis.columns = columns | analysis.columns
        hints = np.array([numbers.get(tag, -1) for tag in columns[name].take()], np.int32)
        if request.tags and name in request.tags:
            given = np.array([numbers.get(tag, -1) for tag in request.tags[name]], np.int32)
            for start, end in pairwise(batch.bounds.tolist()):
                is_known = given[start:end] >= 0
                # Blanks, and tags of another tag set, would only mislead.
                if 2 * np.count_nonzero(is_known) > end - start:
                    hints[start:end] = np.where(is_known, given[start:end], hints[start:end])
        return batch._replace(hints=hints)
