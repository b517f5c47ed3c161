"""Find sentences, tokens and words. A tagger labels each unit of the text with what ends there."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ..base import limits
from ..base._strings import Strings
from ..base.errors import BeamparseError
from ..pipeline.component import Component
from ..pipeline.head import Choices
from ..structures.analysis import Analysis
from ..structures.batch import Arrays, Batch
from ..structures.result import END, SIZE, START, Layout, Origin, Result
from ._tokens import LABELS, join_units
from ._units import cut_units
from .multiword import Expander
from .passages import VISIBLE, Passage
from .usage import UsageTable

CUT_WINDOW = 1500


class UnitCutter:
    """Turns text into what the segmenter's network reads."""

    def __init__(self, settings: dict[str, Any], arrays: Arrays) -> None:
        self.runs, self.unit_format = settings["runs"], settings.get("unit_format", 1)
        self.usage = UsageTable(arrays) if self.unit_format > 1 else None

    def __call__(self, passages: Sequence[Passage]) -> tuple[Batch, Strings]:
        """The passages' units, and the passages themselves as spans of their joined text."""
        texts = [passage.text for passage in passages]
        edges = list(pairwise(accumulate(map(len, texts), initial=0)))
        columns = np.array([passage.column for passage in passages], np.int32)
        joined = Strings("".join(texts), np.array(edges, np.int32))
        words, bounds, hints = cut_units(joined, columns, self.runs, self.unit_format)
        units = Batch(words, bounds, hints)
        if self.usage:
            self.usage.add_to(units, hints)
        return units, joined


class Segmenter:
    def __init__(self, component: Component) -> None:
        settings = component.spec.segmenting
        self.component, self.spaced_words = component, settings["spaced_words"]
        self.cut_units = UnitCutter(settings, component.arrays)
        self.expand = Expander(**settings["multiword"])
        (self.head,) = component.heads.values()
        if tuple(self.head.spec.labels()) != LABELS:
            raise ValueError("the segmenter has unknown actions")
        self.cut_units([])

    def __call__(self, passages: Sequence[Passage]) -> Result:
        """The passages' words, not yet analysed. Each passage must have a visible character."""
        units, text = self.cut_units(passages)
        assert units.hints is not None
        (choices,), _ = self.component.decoder(units).best([self.head.search()])
        unsplit = [passage.is_sentence for passage in passages]
        tokens, first_tokens, first_sentences, multiword = join_units(
            units.words, units.bounds, units.hints, Choices(*choices).actions, text, unsplit, self.spaced_words
        )
        bounds = token_bounds = np.array(first_tokens, np.int32)
        if multiword:
            words, offsets = self._expanded(text, tokens, multiword)
            bounds = np.append(0, tokens[:, SIZE].cumsum())[token_bounds].astype(np.int32)
        else:
            words = text.at(tokens[:, START : END + 1])
            offsets = words.spans
        if any(unsplit) and np.diff(bounds).max() > limits.SENTENCE_WORDS:
            raise BeamparseError(limits.LONG_SENTENCE)
        layout = Layout(text, tokens, token_bounds, offsets)
        return Result(Analysis(Batch(words, bounds)), _origins(passages, first_sentences), layout)

    def _expanded(self, text: Strings, tokens: np.ndarray, multiword: list[int]) -> tuple[Strings, np.ndarray]:
        """The words and their offsets. This sets the sizes of the tokens that stand for several words."""
        # Words that the text does not spell are put after it.
        unspelt: list[str] = []
        unspelt_end = len(text.text)
        part_spans: list[tuple[int, int]] = []
        part_offsets: list[tuple[int, int]] = []
        for index, (start, end) in zip(multiword, tokens[multiword, START : END + 1].tolist(), strict=True):
            token = text.text[start:end]
            parts = self.expand(token)
            if not 2 <= len(parts) <= min(2 * len(token), limits.TOKEN_WORDS) or len(token.split()) > 1:
                continue
            tokens[index, SIZE] = len(parts)
            is_spelt = "".join(parts) == token
            places = list(pairwise(accumulate(map(len, parts), initial=start if is_spelt else unspelt_end)))
            part_spans += places
            part_offsets += places if is_spelt else [(start, end)] * len(parts)
            if not is_spelt:
                unspelt += parts
                unspelt_end += sum(map(len, parts))
        sizes = tokens[:, SIZE]
        offsets = tokens[:, START : END + 1].repeat(sizes, axis=0)
        spans = offsets.copy()
        if part_spans:
            is_part = np.flatnonzero((sizes > 1).repeat(sizes))
            spans[is_part], offsets[is_part] = part_spans, part_offsets
        return Strings("".join([text.text, *unspelt]), spans) if unspelt else text.at(spans), offsets

    def find_cut(self, text: str) -> int:
        """Where to end the first part of an overlong paragraph: before its last sentence, or else its last token."""
        if not VISIBLE.search(text[-CUT_WINDOW:]):
            return len(text)
        for start in (len(text) - CUT_WINDOW, 0):
            layout = self([Passage(text[start:])]).layout
            assert layout
            if len(layout.token_bounds) > 2:
                return start + int(layout.tokens[layout.token_bounds[-2], START])
        assert layout
        return int(layout.tokens[-1, START]) or len(text)


def _origins(passages: Sequence[Passage], first_sentences: list[int]) -> list[Origin]:
    """Ids are passage-sentence, which a thread can tell without waiting for the text before."""
    origins, place = [], 0
    for passage, (first, end) in zip(passages, pairwise(first_sentences), strict=True):
        for number in range(1, end - first + 1):
            starts_paragraph = number == 1 and passage.starts_paragraph
            starts_document = number == 1 and passage.starts_document
            ends_document = number == end - first and passage.ends_document
            sent_id, shift = f"{passage.number}-{number}", passage.start - place
            origins.append(Origin(passage.document, sent_id, shift, starts_paragraph, starts_document, ends_document))
        place += len(passage.text)
    return origins
