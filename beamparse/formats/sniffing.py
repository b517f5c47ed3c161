"""Tell from a file's first lines whether it holds columns, and which, or prose."""

import json
import re
from collections.abc import Iterator
from enum import Enum
from itertools import chain, islice

from ..structures import chunks
from .chunk_file import DOCUMENT_START
from .columns import CONLL, MALT, ROW_ID, SNIFFED_ROWS, first_rows, sniff

HEAD_CHARACTERS = 200_000
CONLLU_COMMENT = re.compile(r"#\s*((sent_id|text|newdoc id|newpar id|global\.columns)\s*=|newdoc$|newpar$)")
# A line that is no comment, and then a blank one.
FIRST_BLOCK = re.compile(r"^[^\S\n]*[^#\s].*\n[^\S\n]*\n", re.MULTILINE)
TAG = re.compile(r"[A-Z]{2,5}\$?|[BIES]-\S+|[O_]")
MOST_TAG_COLUMNS = 5
POS_TAG = re.compile(r"[A-Z]{2,5}\$?|[^\w\s]{1,2}")


class Content(Enum):
    """Each value is what a message calls it."""

    PROSE = "raw text"
    # A word on each line, perhaps with columns of unknown kinds. It may be prose too.
    WORDS = "a list of words"
    CONLL = "CoNLL-U or CoNLL-X"
    MALT = "Penn2Malt"
    TAGGED_WORDS = "rows of words and tags, as in CoNLL-2000 or CoNLL-2003"
    JSON = "JSON Lines"


def content_of(pieces: Iterator[str], live: bool) -> tuple[Content, Iterator[str]]:
    """What the text holds, and all its pieces again. Live input is read only to the end of its first paragraph."""
    head = ""
    for piece in pieces:
        head += piece
        if len(head) > HEAD_CHARACTERS or _is_enough(head, live):
            break
    return _content(head), chain([head], pieces)


def _is_enough(head: str, live: bool) -> bool:
    return (live or head.count("\n") > 2 * SNIFFED_ROWS) and FIRST_BLOCK.search(head) is not None


def _content(head: str) -> Content:
    stripped = (line.lstrip("\ufeff").strip() for line in head.split("\n", 2 * SNIFFED_ROWS)[: 2 * SNIFFED_ROWS])
    lines = list(islice(filter(None, stripped), SNIFFED_ROWS))
    if lines and _is_json_object(lines[0]):
        return Content.JSON
    width = sniff(head)
    if width == MALT:
        return Content.MALT
    if width or (lines and _is_damaged_conllu(lines, first_rows(head))):
        return Content.CONLL
    if lines and _are_tagged_words([line.split() for line in lines]):
        return Content.TAGGED_WORDS
    return Content.PROSE if _is_prose(lines) else Content.WORDS


def _is_prose(lines: list[str]) -> bool:
    """Columns have tabs, or tags after each word, or else many rows of one width."""
    rows = [line.split() for line in lines if "\t" not in line]
    if not rows or len(rows[0]) == 1:
        return False
    has_tag = any(TAG.fullmatch(field) for field in rows[0][1:])
    are_even = len(rows) > SNIFFED_ROWS // 10 and all(len(row) == len(rows[0]) for row in rows)
    return not are_even and not (has_tag and len(rows[0]) <= MOST_TAG_COLUMNS)


def _is_json_object(line: str) -> bool:
    try:
        return line.startswith('{"') and isinstance(json.loads(line), dict)
    except RecursionError, ValueError:
        return False


def _is_damaged_conllu(lines: list[str], first: list[list[str]]) -> bool:
    """Reading it as columns then names the fault."""
    rows = [line.split() for line in lines if not line.startswith("#")]
    if CONLLU_COMMENT.match(lines[0]):
        return True
    if rows and 2 * sum(row.count("_") >= 2 or _is_full_row(row) for row in rows) >= len(rows):
        return any(ROW_ID.fullmatch(row[0]) or len(row) >= CONLL - 1 for row in rows)
    # Numbered words between tabs. The items of a numbered list have spaces.
    is_numbered = [row[0] for row in first[:2]] == ["1", "2"] and "\t" in "".join(lines)
    return is_numbered and all(len(row) > 1 and " " not in row[1] for row in first)


def _is_full_row(row: list[str]) -> bool:
    return len(row) >= CONLL - 2 and bool(ROW_ID.fullmatch(row[0])) and any("=" in field for field in row)


def _are_tagged_words(rows: list[list[str]]) -> bool:
    if rows[0][0] == DOCUMENT_START:
        return True
    rows = [row for row in rows if row[0] != DOCUMENT_START and not (row[0].startswith("#") and len(row) > 4)]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    has_tags = len(rows) > 2 and len(rows[0]) == 2 and all(POS_TAG.fullmatch(row[1]) for row in rows)
    return all(chunks.is_tag(row[-1]) for row in rows) or (has_tags and any(row[1].isalpha() for row in rows))
