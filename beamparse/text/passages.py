"""Cut a stream of text into passages that can be segmented on their own."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .. import limits

# No sentence outgrows its passage, so none can pass the limit on words.
MOST_CHARACTERS = limits.SENTENCE_WORDS // 2
PARAGRAPH_BREAK = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+(?:\r\n?+|\n)|\u2029")
VISIBLE = re.compile(r"\S")


class Passage(NamedTuple):
    text: str
    starts_paragraph: bool
    ends_text: bool = False


def cut_passages(pieces: Iterable[str], find_cut: Callable[[str], int], live: bool = False) -> Iterator[list[Passage]]:
    """The passages that each piece completes: paragraphs, or parts of long ones that `find_cut` ends.

    Together they hold all the text, and where they end does not depend on how it was divided into pieces. A passage
    waits for the next to begin, so that white space at the very end can join it, unless the input is `live`.
    """
    held: list[str] = []
    starts_paragraph = True
    for piece in pieces:
        held.append(piece)
        # Scanning a huge run of white space again for each piece would take quadratic time.
        if len(piece) > MOST_CHARACTERS and piece.isspace():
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
            passages.append(Passage(text[start:end], starts_paragraph))
            start, starts_paragraph = end, bool(found)
        held = [text[start:]]
        if passages:
            yield passages
    rest = "".join(held)
    if VISIBLE.search(rest):
        yield [Passage(rest, starts_paragraph, ends_text=True)]
