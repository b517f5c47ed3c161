"""Find sentences among tokens that another tool has made."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base._strings import Strings
from ..structures.batch import Batch
from ..structures.result import START
from ._units import SPACE_CLASS, character_classes
from .passages import passage_batches, whole_passages
from .segmenter import Segmenter


class GivenTokens(NamedTuple):
    """Another tool's tokens of one text."""

    text: str
    offsets: np.ndarray
    lengths: np.ndarray
    # 1 or -1 where a token does or does not start a sentence, and 0 where that is open.
    marks: np.ndarray

    @property
    def is_split(self) -> bool:
        return bool(self.marks[1:].all())


def sentences_of(documents: Sequence[GivenTokens], segmenter: Segmenter | None) -> tuple[Batch, np.ndarray]:
    """The tokens that are not white space, as sentences, and their numbers among all the texts' tokens.

    The segmenter decides the open marks.
    """
    texts, *columns = zip(*documents, strict=True)
    offsets, lengths, marks = map(np.concatenate, columns)
    text, text_starts = Strings("".join(texts)), list(accumulate(map(len, texts), initial=0))
    owners = np.arange(len(texts)).repeat([len(document.marks) for document in documents])
    starts = offsets + np.array(text_starts)[owners]
    ends = starts + lengths
    visible = np.concatenate([[0], (character_classes(text) != SPACE_CLASS).cumsum()])
    places = np.flatnonzero(visible[ends] > visible[starts])
    opens = marks == 1
    if segmenter:
        unsplit = {
            start: given.text for start, given in zip(text_starts, documents, strict=False) if not given.is_split
        }
        opens |= np.isin(starts, list(_sentence_starts(unsplit, segmenter))) & (marks == 0)
    # A start on white space passes to the next word.
    sentence_numbers = (opens | (np.diff(owners, prepend=-1) > 0)).cumsum()[places]
    bounds = [*np.flatnonzero(np.diff(sentence_numbers, prepend=-1)).tolist(), len(places)]
    cuts = chain.from_iterable(range(a, b, limits.SENTENCE_WORDS) for a, b in pairwise(bounds))
    return Batch(text.at(np.column_stack([starts, ends])[places]), np.array([*cuts, len(places)], np.int32)), places


def _sentence_starts(texts: dict[int, str], segmenter: Segmenter) -> Iterator[int]:
    """Each text's place among all of them serves as its id."""
    passages = (p for place, text in texts.items() for p in whole_passages(text, segmenter.find_cut, place))
    for result in map(segmenter, passage_batches(passages)):
        assert result.layout and result.origins
        starts = result.layout.tokens[result.layout.token_bounds[:-1], START].tolist()
        for origin, start in zip(result.origins, starts, strict=True):
            yield origin.document + origin.shift + start
