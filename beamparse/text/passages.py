"""Cut a stream of text into passages that can be segmented on their own."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .. import limits
from .._unicode import INVISIBLES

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
    ends_text: bool = False


def cut_passages(pieces: Iterable[str], find_cut: Callable[[str], int], live: bool = False) -> Iterator[list[Passage]]:
    """The passages that each piece completes: paragraphs, or parts of long ones that `find_cut` ends.

    Together they hold all the text, and where they end does not depend on how it was divided into pieces. A passage
    waits for the next to begin, so that white space at the very end can join it, unless the input is `live`.
    """
    held: list[str] = []
    starts_paragraph, column = True, 0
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
            passages.append(Passage(text[start:end], starts_paragraph, column))
            column = 0 if found else _column_after(passages[-1])
            start, starts_paragraph = end, bool(found)
        held = [text[start:]]
        if passages:
            yield passages
    rest = "".join(held)
    if VISIBLE.search(rest):
        yield [Passage(rest, starts_paragraph, column, ends_text=True)]


def _column_after(passage: Passage) -> int:
    line_start = max(passage.text.rfind("\n"), passage.text.rfind("\r")) + 1
    return min(len(passage.text) - line_start + (0 if line_start else passage.column), MOST_CHARACTERS)
