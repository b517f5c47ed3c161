"""Find sentences, tokens and words. A tagger labels each unit of the text with what ends there."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from .. import limits
from .._strings import Strings
from ..component import ACTION, Arrays, Batch, Component
from ..formats._skeleton import TOKEN_COLUMNS
from ._units import SPACE_AFTER_HINT, cut_units
from .multiword import Expander
from .passages import VISIBLE, Passage
from .usage import UsageTable

JOIN, WORD, MULTIWORD, LAST_WORD, LAST_MULTIWORD = range(5)
LABELS = ["join", "word", "multiword", "last word", "last multiword"]
BEFORE, START, END, AFTER, SIZE = TOKEN_COLUMNS
CUT_WINDOW = 1500


@dataclass(slots=True)
class Segmentation:
    """Places count from the start of the passages' joined text."""

    batch: Batch
    tokens: np.ndarray
    # Where each sentence starts among the tokens, and each passage among the sentences.
    token_bounds: np.ndarray
    passage_bounds: np.ndarray
    # Each word's (start, end). A word that its token does not spell has the whole token's.
    offsets: np.ndarray


class UnitCutter:
    """Turns text into what the segmenter's network reads."""

    def __init__(self, settings: dict[str, Any], arrays: Arrays) -> None:
        self.runs, self.unit_format = settings["runs"], settings.get("unit_format", 1)
        self.usage = UsageTable(arrays) if self.unit_format > 1 else None

    def __call__(self, passages: Sequence[Passage]) -> tuple[Batch, np.ndarray]:
        """The passages' units, and where each passage starts and ends in their joined text."""
        texts = [passage.text for passage in passages]
        edges = np.array([0, *accumulate(map(len, texts))], np.int32)
        columns = np.array([passage.column for passage in passages], np.int32)
        joined = Strings("".join(texts), np.column_stack([edges[:-1], edges[1:]]))
        words, bounds, hints = cut_units(joined, columns, self.runs, self.unit_format)
        units = Batch(words, bounds, hints)
        if self.usage:
            self.usage.add_to(units, hints)
        return units, edges


class Segmenter:
    def __init__(self, component: Component) -> None:
        settings = component.spec.segmenting
        self.component, self.spaced_words = component, settings["spaced_words"]
        self.cut_units = UnitCutter(settings, component.arrays)
        self.expand = Expander(**settings["multiword"])
        if component.spec.labels() != LABELS:
            raise ValueError("the segmenter has unknown actions")
        self.cut_units([])

    def __call__(self, passages: Sequence[Passage]) -> Segmentation:
        """Each passage must have a visible character."""
        units, edges = self.cut_units(passages)
        labels = self._label(units)
        spans = units.words.spans
        last_units = np.flatnonzero(labels != JOIN)
        first_units = np.concatenate([[0], last_units[:-1] + 1])
        labels, passage_tokens = labels[last_units], last_units.searchsorted(units.bounds)
        tokens = np.ones((len(labels), 5), np.int32)
        tokens[:, BEFORE] = tokens[:, START] = spans[first_units, 0]
        tokens[:, END], tokens[:-1, AFTER] = spans[last_units, 1], tokens[1:, START]
        tokens[passage_tokens[:-1], BEFORE], tokens[passage_tokens[1:] - 1, AFTER] = edges[:-1], edges[1:]
        multiword = np.flatnonzero((labels == MULTIWORD) | (labels == LAST_MULTIWORD))
        words, offsets = self._words(units.words, tokens, multiword)
        token_bounds = np.concatenate([[0], np.flatnonzero(labels >= LAST_WORD) + 1]).astype(np.int32)
        bounds = np.concatenate([[0], tokens[:, SIZE].cumsum()])[token_bounds].astype(np.int32)
        return Segmentation(
            Batch(words, bounds), tokens, token_bounds, token_bounds.searchsorted(passage_tokens), offsets
        )

    def _label(self, units: Batch) -> np.ndarray:
        labels = self.component.decoder(units).best()[:, ACTION].copy()
        if not self.spaced_words and units.hints is not None:
            labels[(labels == JOIN) & (units.hints & SPACE_AFTER_HINT > 0)] = WORD
        last = units.bounds[1:] - 1
        labels[last] = np.where(
            (labels[last] == MULTIWORD) | (labels[last] == LAST_MULTIWORD), LAST_MULTIWORD, LAST_WORD
        )
        return labels

    def _words(self, units: Strings, tokens: np.ndarray, multiword: np.ndarray) -> tuple[Strings, np.ndarray]:
        """Expand the multiword tokens, and set their sizes. Words that the text does not spell are appended to it."""
        text, extra, extra_end = units.text, [], len(units.text)
        places: list[tuple[int, int, int, int]] = []
        for index, (start, end) in zip(multiword.tolist(), tokens[multiword, START : END + 1].tolist(), strict=True):
            token = text[start:end]
            words = self.expand(token)
            if len(words) < 2 or len(words) > min(2 * len(token), limits.TOKEN_WORDS) or len(token.split()) > 1:
                continue
            tokens[index, SIZE] = len(words)
            if "".join(words) == token:
                for word in words:
                    places.append((start, start + len(word), start, start + len(word)))
                    start += len(word)
            else:
                extra += words
                for word in words:
                    places.append((extra_end, extra_end + len(word), start, end))
                    extra_end += len(word)
        offsets = tokens[:, START : END + 1].repeat(tokens[:, SIZE], axis=0)
        spans = offsets.copy()
        if places:
            inside = (tokens[:, SIZE] > 1).repeat(tokens[:, SIZE])
            spans[inside], offsets[inside] = np.hsplit(np.array(places), 2)
        return Strings("".join([text, *extra]), spans) if extra else units.at(spans), offsets

    def find_cut(self, text: str) -> int:
        """Where to end the first part of an overlong paragraph: before its last sentence, or else its last token."""
        if not VISIBLE.search(text[-CUT_WINDOW:]):
            return len(text)
        for start in (len(text) - CUT_WINDOW, 0):
            found = self([Passage(text[start:])])
            if len(found.token_bounds) > 2:
                return start + int(found.tokens[found.token_bounds[-2], START])
        return int(found.tokens[-1, START]) or len(text)
