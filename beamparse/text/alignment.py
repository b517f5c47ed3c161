"""Find sentences among tokens that another tool has made."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from .. import limits
from .._strings import Strings
from ..component import Batch
from ..model import Model
from ._units import SPACE_CLASS, character_classes
from .passages import cut_passages
from .segmenter import START


def sentences_of(model: Model, texts: Sequence[str], layouts: Sequence[np.ndarray]) -> tuple[Batch, np.ndarray]:
    """The tokens that are not white space, as sentences, and their numbers among all the texts' tokens.

    A layout has each token's offset, its length, and 1 or -1 where it does or does not start a sentence. Where it
    has 0 the model's segmenter decides, unless a later start is marked: then the text is split already.
    """
    text = Strings("".join(texts))
    tokens = np.concatenate(layouts)
    offsets = np.cumsum([0, *map(len, texts)])
    owners = np.arange(len(texts)).repeat([len(layout) for layout in layouts])
    starts = tokens[:, 0] + offsets[owners]
    ends, marks = starts + tokens[:, 1], tokens[:, 2]
    visible = np.concatenate([[0], (character_classes(text) != SPACE_CLASS).cumsum()])
    places = np.flatnonzero(visible[ends] > visible[starts])
    opens = marks == 1
    open_texts = [i for i, layout in enumerate(layouts) if not layout[1:, 2].all() and not (layout[1:, 2] == 1).any()]
    if "segmenter" in model.components and open_texts:
        found = _sentence_starts(model, [texts[i] for i in open_texts], offsets[open_texts])
        opens |= np.isin(starts, found) & (marks == 0)
    # A start on white space passes to the next word.
    sentence_numbers = (opens | (np.diff(owners, prepend=-1) > 0)).cumsum()[places]
    bounds = [*np.flatnonzero(np.diff(sentence_numbers, prepend=-1)).tolist(), len(places)]
    cuts = chain.from_iterable(range(a, b, limits.SENTENCE_WORDS) for a, b in pairwise(bounds))
    return Batch(text.at(np.column_stack([starts, ends])[places]), np.array([*cuts, len(places)], np.int32)), places


def _sentence_starts(model: Model, texts: list[str], offsets: np.ndarray) -> np.ndarray:
    passages, shifts, joined = [], [], 0
    for text, offset in zip(texts, offsets.tolist(), strict=True):
        for passage in chain.from_iterable(cut_passages([text], model.segmenter.find_cut)):
            passages.append(passage)
            shifts.append(offset - joined)
            offset, joined = offset + len(passage.text), joined + len(passage.text)
    if not passages:
        return np.zeros(0, int)
    found = model.segmenter(passages)
    return found.tokens[found.token_bounds[:-1], START] + np.repeat(shifts, np.diff(found.passage_bounds))
