"""From one network's choices to trees, spans, lemmas and confidence."""

from collections.abc import Sequence

import numpy as np

from ..structures.analysis import Analysis, Spans
from ..structures.batch import Batch, Column
from ._decoder import HeadSearch
from .component import Component
from .constraints import impose_all
from .head import Choices, Head
from .request import Request
from .tasks import Output


class NetworkRun:
    """One network's work on one batch."""

    def __init__(self, component: Component, batch: Batch, request: Request) -> None:
        self.component, self.batch, self.request = component, batch, request
        self.decoder = component.decoder(batch)
        # A row for each tagger that has run.
        self.tags: Sequence[np.ndarray] | np.ndarray = ()

    def fill(self, analysis: Analysis, heads: list[Head], is_tagging: bool) -> None:
        taggers = self.component.taggers if is_tagging else None
        searches = {head: self._search(head) for head in heads}
        found, self.tags = self.decoder.best(list(searches.values()), taggers)
        if taggers:
            analysis.columns |= self.component.tag_columns(self.tags)
        self._record(analysis, {head: Choices(*rows) for head, rows in zip(heads, found, strict=True)}, searches)

    def record_alternative(self, analysis: Analysis, head: Head, choices: Choices) -> None:
        searches = {}
        if self._is_judged(head):
            searches[head] = self._search(head)
            self.decoder.judge(searches[head], np.array(choices))
        self._record(analysis, {head: choices}, searches)

    def _record(self, analysis: Analysis, choices: dict[Head, Choices], searches: dict[Head, HeadSearch]) -> None:
        """Put heads' choices into an analysis, with the lemmas that depend on them."""
        component = self.component
        for head, chosen in choices.items():
            column = Column(head.action_names, chosen.actions)
            confidence = head.confidence(searches[head], chosen) if self._is_judged(head) else None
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
        if head.output is not Output.TREE:
            return tuple(head.action_names.take(choices.actions))
        heads = head.tree(self.batch.bounds, choices)
        if not self.request.constraints:
            return heads.tobytes(), head.action_labels.take(choices.actions).tobytes()
        imposed, labels = self.request.constraints[0].impose(heads.tolist(), head.action_names.take(choices.actions))
        return tuple(imposed), tuple(labels)

    def given(self, head: Head) -> np.ndarray | None:
        if not self.request.constraints or head.output is not Output.TREE:
            return None
        return np.concatenate([constraints.table() for constraints in self.request.constraints])

    def _search(self, head: Head) -> HeadSearch:
        return head.search(self.request.beam, self.given(head), self._is_judged(head))

    def _is_judged(self, head: Head) -> bool:
        return self.request.confidence and bool(head.spec.calibration)
