"""Cut a stream of text into passages that can be segmented on their own."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from ..base import limits
from ..base._unicode import INVISIBLES
from ..base.errors import BeamparseError
from ..base.parallel import batches

# Enough work to hide the cost of a call, after which the weights must be fetched into the cache again.
BATCH_CHARACTERS = 100_000
# What even an empty item of a batch counts for.
ITEM_CHARACTERS = 20
# No sentence outgrows its passage, so none can pass the limit on words.
MOST_CHARACTERS = limits.SENTENCE_WORDS // 2
LINE_END = r"(?:\r\n?+|\n)"
PARAGRAPH_BREAK = re.compile(rf"{LINE_END}(?:[^\S\r\n]|[{INVISIBLES}])*+{LINE_END}|\u2029")
VISIBLE = re.compile(rf"[^\s{INVISIBLES}]")


class Passage(NamedTuple):
    text: str
    starts_paragraph: bool = True
    # How much of its first line lies before it, which tells whether that line is full.
    column: int = 0
    # The id of its document, where it starts there, and its number for the ids of its sentences.
    document: Any = None
    start: int = 0
    number: int = 1
    starts_document: bool = False
    ends_document: bool = False
    # Such a passage is never split into sentences.
    is_sentence: bool = False


def passage_batches(passages: Iterable[Passage | None]) -> Iterator[list[Passage]]:
    """A None ends a batch early."""
    return batches(passages, lambda passage: len(passage.text) + ITEM_CHARACTERS, BATCH_CHARACTERS)


def whole_passages(
    text: str, find_cut: Callable[[str], int], document: Any = None, one_sentence: bool = False, number: int = 1
) -> Iterable[Passage]:
    """The passages of a document that is all at hand."""
    if one_sentence and len(text) > limits.LINE_CHARACTERS:
        raise BeamparseError(f"the sentence is longer than the limit of {limits.LINE_CHARACTERS:,} characters")
    # Most records are one line, and this is much quicker for them.
    if one_sentence or (
        len(text) <= MOST_CHARACTERS and "\n" not in text and "\r" not in text and "\u2029" not in text
    ):
        return [Passage(text, True, 0, document, 0, number, True, True, one_sentence)] if VISIBLE.search(text) else []
    return chain.from_iterable(cut_passages([text], find_cut, document, number=number))


def cut_passages(
    pieces: Iterable[str], find_cut: Callable[[str], int], document: Any = None, live: bool = False, number: int = 1
) -> Iterator[list[Passage]]:
    """The passages that each piece completes: paragraphs, or parts of long ones that `find_cut` ends.

    Together they hold all the text, and where they end does not depend on how it was divided into pieces. A passage
    waits for the next to begin, so that white space at the very end can join it, unless the input is `live`.
    """
    held: list[str] = []
    starts_paragraph, column, offset = True, 0, 0
    for piece in pieces:
        held.append(piece)
        # Scanning a huge run of white space again for each piece would take quadratic time.
        if len(piece) > MOST_CHARACTERS and not VISIBLE.search(piece):
            continue
        text, start, passages = "".join(held), 0, []
        while first := VISIBLE.search(text, start):
            limit = first.start() + MOST_CHARACTERS
            if found := PARAGRAPH_BREAK.search(text, first.start(), limit):
                end = found.end()
            elif VISIBLE.search(text, limit):
                end = first.start() + find_cut(text[first.start() : limit])
            else:
                break
            if not live and not VISIBLE.search(text, end):
                break
            passages.append(Passage(text[start:end], starts_paragraph, column, document, offset, number, offset == 0))
            offset, number = offset + end - start, number + 1
            column = 0 if found else _column_after(passages[-1])
            start, starts_paragraph = end, bool(found)
        held = [text[start:]]
        if passages:
            yield passages
    rest = "".join(held)
    if VISIBLE.search(rest):
        yield [Passage(rest, starts_paragraph, column, document, offset, number, offset == 0, ends_document=True)]


def _column_after(passage: Passage) -> int:
    line_start = max(passage.text.rfind("\n"), passage.text.rfind("\r")) + 1
    return min(len(passage.text) - line_start + (0 if line_start else passage.column), MOST_CHARACTERS)
