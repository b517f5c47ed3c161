"""The one form that every result takes: columns of words, with the bounds of sentences and documents.

Objects, CoNLL-U, JSON, Arrow and spaCy's documents are all written from it.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..base._strings import Strings
from .analysis import Analysis
from .batch import Column

WORD_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "confidence", "start", "end")
# The columns of a table of tokens. _token.pxd explains them.
TOKEN_COLUMNS = BEFORE, START, END, AFTER, SIZE = range(5)


class Origin(NamedTuple):
    """Where a sentence is from."""

    # The id of its document.
    document: Any
    sent_id: str
    # What turns a place in the layout's text into one in the document.
    shift: int = 0
    starts_paragraph: bool = False
    starts_document: bool = False
    ends_document: bool = False


class Layout(NamedTuple):
    """Where tokens and words lie in a text."""

    text: Strings
    tokens: np.ndarray
    # The index at which each sentence starts among the tokens and, last, their number.
    token_bounds: np.ndarray
    # Each word's start and end. A word that its token does not spell has the whole token's.
    offsets: np.ndarray

    def sentences(self, first: int = START, last: int = END) -> Strings:
        """Each sentence's text. From BEFORE to AFTER it includes the white space that belongs to it."""
        spans = np.empty((len(self.token_bounds) - 1, 2), np.int32)
        spans[:, 0] = self.tokens[self.token_bounds[:-1], first]
        spans[:, 1] = self.tokens[self.token_bounds[1:] - 1, last]
        return self.text.at(spans)


class Alternative(NamedTuple):
    """One of a sentence's best analyses. The best has rank 1."""

    rank: int
    probability: float


@dataclass(slots=True)
class Result:
    analysis: Analysis
    # One for each sentence, unless the words came from no document.
    origins: list[Origin] | None = None
    # None where the words came without text.
    layout: Layout | None = None
    # Set where the result is one sentence's alternative.
    alternative: Alternative | None = None
    # Without a layout, each sentence's text, if the input gave it beside the words.
    given_texts: list[str | None] | None = None

    @property
    def sentence_count(self) -> int:
        return len(self.analysis.batch.bounds) - 1

    def sentence_texts(self) -> Strings:
        """Each sentence as the text has it, or else its words joined by spaces."""
        if self.layout:
            return self.layout.sentences()
        words, bounds = self.analysis.batch.words, self.analysis.batch.bounds.tolist()
        given = self.given_texts or [None] * self.sentence_count
        return Strings.of([text or " ".join(words.take(None, *bounds[i : i + 2])) for i, text in enumerate(given)])

    def word_columns(self) -> dict[str, Column | np.ndarray]:
        """Those of the words' fields that are known. Offsets are places in each word's document."""
        analysis, bounds = self.analysis, self.analysis.batch.bounds
        lengths = np.diff(bounds)
        known: dict[str, Column | np.ndarray | None] = {
            "id": np.arange(1, bounds[-1] + 1) - bounds[:-1].repeat(lengths),
            "form": Column(analysis.batch.words),
            "head": analysis.heads,
            "confidence": analysis.confidence,
            **analysis.columns,
        }
        if self.layout:
            known["start"], known["end"] = self.layout.offsets.T + self._shifts().repeat(lengths)
        return {name: column for name in WORD_FIELDS if (column := known.get(name)) is not None}

    def sentence_places(self) -> list[list[int]] | None:
        """Each sentence's start and end in its document."""
        return (self.layout.sentences().spans + self._shifts()[:, None]).tolist() if self.layout else None

    def _shifts(self) -> np.ndarray:
        return np.array([origin.shift for origin in self.origins or ()], np.int64)

    def unanalysed_sentence(self, index: int) -> Result:
        batch, layout = self.analysis.batch, self.layout
        if layout:
            tokens = layout.tokens[slice(*layout.token_bounds[index : index + 2])]
            offsets = layout.offsets[slice(*batch.bounds[index : index + 2])]
            layout = Layout(layout.text, tokens, np.array([0, len(tokens)], np.int32), offsets)
        return Result(Analysis(batch.sentence(index)), self.origins and [self.origins[index]], layout)
