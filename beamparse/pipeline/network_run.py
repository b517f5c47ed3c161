"""From one network's choices to trees, spans, lemmas and confidence."""

from collections.abc import Sequence

import numpy as np

from ..structures import chunks
from ..structures.analysis import Analysis, Spans
from ..structures.batch import Batch, Column
from ._decoder import HeadSearch
from .component import Component
from .constraints import impose_all
from .head import Choices, Head
from .request import Request
from .tasks import Output

# Rivals, alternatives and constraints need more of the search space than the best analysis does.
WIDE_BEAM = 32


class NetworkRun:
    """One network's work on one batch."""

    def __init__(self, component: Component, batch: Batch, request: Request) -> None:
        self.component, self.batch, self.request = component, batch, request
        self.decoder = component.decoder(batch)
        # A row for each tagger that has run.
        self.tags: Sequence[np.ndarray] | np.ndarray = ()

    def fill(self, analysis: Analysis, heads: list[Head], is_tagging: bool) -> None:
        taggers = self.component.taggers if is_tagging else None
        found, self.tags = self.decoder.best([self._search(head) for head in heads], taggers)
        if taggers:
            analysis.columns |= self.component.tag_columns(self.tags)
        self.record(analysis, {head: Choices(*rows) for head, rows in zip(heads, found, strict=True)})

    def record(self, analysis: Analysis, choices: dict[Head, Choices]) -> None:
        """Put heads' choices into an analysis, with the lemmas that depend on them."""
        component = self.component
        for head, chosen in choices.items():
            column, confidence = Column(head.action_names, chosen.actions), self._confidence(head, chosen)
            if head.output is Output.SPANS:
                analysis.spans[head.column] = Spans(column, confidence)
            else:
                analysis.columns[head.column] = column
            if head.output is Output.TREE:
                analysis.heads, analysis.confidence = head.tree(self.batch.bounds, chosen), confidence
                if self.request.constraints:
                    impose_all(analysis, self.request.constraints)
        if component.lemmatizer and len(self.tags):
            tree = choices.get(component.tree_head) if component.tree_head else None
            analysis.columns["lemma"] = component.lemmas(self.batch, analysis.columns, self.tags[-1], tree)

    def outcome(self, head: Head, choices: Choices) -> tuple[object, ...]:
        """What a user would see of one sentence's choices."""
        labels = Column(head.action_names, choices.actions).take()
        if head.output is not Output.TREE:
            return tuple(labels)
        heads = head.tree(self.batch.bounds, choices).tolist()
        if self.request.constraints:
            heads, labels = self.request.constraints[0].impose(heads, labels)
        return (*heads, *labels)

    def leads(self, head: Head, choices: Choices) -> np.ndarray:
        """How far each word's choice leads its best rival. All the words of a span take their least lead."""
        leads = self.decoder.leads(head.search(self.wide_beam(head), prune=False, given=self.given(head)), *choices)
        if head.output is Output.SPANS:
            for _, start, end, _ in chunks.from_actions(Column(head.action_names, choices.actions).take()):
                leads[start:end] = leads[start:end].min()
        return leads

    def wide_beam(self, head: Head) -> int:
        return max(self.request.beam or head.spec.beam, WIDE_BEAM)

    def given(self, head: Head) -> np.ndarray | None:
        if not self.request.constraints or head.output is not Output.TREE:
            return None
        return np.concatenate([constraints.table() for constraints in self.request.constraints])

    def _search(self, head: Head) -> HeadSearch:
        given = self.given(head)
        if given is None:
            return head.search(self.request.beam)
        return head.search(self.wide_beam(head), prune=False, given=given)

    def _confidence(self, head: Head, choices: Choices) -> np.ndarray | None:
        if not self.request.confidence or not head.spec.calibration:
            return None
        leads, shares = zip(*head.spec.calibration, strict=True)
        return np.interp(self.leads(head, choices), leads, shares)
