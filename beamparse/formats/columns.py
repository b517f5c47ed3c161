"""Tell the column formats apart, and read them block by block."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from ..base.errors import InputError
from ._table import COLUMNS, ROW_KINDS, Table

CONLL, MALT = 10, 4
SNIFFED_ROWS = 50
COMMENT, WORD, RANGE = (ROW_KINDS.index(kind) for kind in ("comment", "word", "range"))
ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
OWN_COLUMNS = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
NUMBER = re.compile(r"[0-9]{1,9}")


class Block(NamedTuple):
    """Whole sentences of a file, not yet split into fields: worker threads do that."""

    text: str
    source: str
    first_line: int
    width: int

    def table(self) -> Table:
        return Table(*self)


def first_rows(text: str, comments: bool = False) -> list[list[str]]:
    """The fields of the first sentence's first rows."""
    lines = (match[0].strip().lstrip("\ufeff") for match in re.finditer(r"[^\n]*\n|[^\n]+", text))
    rows = (line.split("\t") if "\t" in line else line.split() for line in lines)
    for row in rows:
        if row and (comments or not row[0].startswith("#")):
            return [row, *islice(takewhile(bool, rows), SNIFFED_ROWS)]
    return []


def sniff(text: str) -> int | None:
    """The number of columns that the first sentence has as CoNLL or Penn2Malt, if it is either."""
    rows = first_rows(text)
    if rows and len(rows[0]) >= CONLL and ROW_ID.fullmatch(rows[0][0]):
        filled = [field.strip() for field in rows[0] if field.strip()]
        if "_" in filled or "" in rows[0] or _is_whole_tree(rows):
            return CONLL
    # In Penn2Malt, # is a word.
    rows = first_rows(text, comments=True)
    heads = [row[2].strip() if len(row) >= MALT else "" for row in rows]
    if not rows or len(rows[0]) != MALT or not (heads[0] == "_" or NUMBER.fullmatch(heads[0])):
        return None
    if "\t" not in text and (len(rows) == 1 or len(rows[1]) != MALT):
        return None
    is_cut_conll = all(row[0] == str(number) for number, row in enumerate(rows, 1))
    return MALT if "0" in heads or (not is_cut_conll and ("_" in heads or len(rows) > SNIFFED_ROWS)) else None


def _is_whole_tree(rows: list[list[str]]) -> bool:
    """Prose may start with a number too, and have ten words."""
    heads = [row[COLUMNS.index("head")].strip() if len(row) >= CONLL else "" for row in rows]
    return bool(NUMBER.fullmatch(heads[0])) and rows[0][0] == "1" and ("0" in heads or len(rows) > SNIFFED_ROWS)


def peek(blocks: Iterator[tuple[str, int]]) -> tuple[str, int, Iterator[tuple[str, int]]]:
    """The first block that has more than comments, with its line number, and all the blocks again."""
    seen = []
    for text, line in blocks:
        seen.append((text, line))
        if first_rows(text) or len(seen) > 100:
            return text, line, chain(seen, blocks)
    return "", 1, iter(seen)


def column_blocks(source: str, blocks: Iterator[tuple[str, int]], advice: str = "") -> Iterator[Block]:
    """`advice` is added to the message for a file that does not start with columns."""
    text, line, blocks = peek(blocks)
    _check_own_columns(source, text, line)
    width = sniff(text)
    if width is None:
        try:
            Table(text, source, line)
        except InputError as error:
            raise InputError(source, error.line, error.cause + advice) from None
    for text, line in blocks:
        _check_own_columns(source, text, line)
        yield Block(text, source, line, width or CONLL)


def _check_own_columns(source: str, text: str, first_line: int) -> None:
    for found in OWN_COLUMNS.finditer(text) if "global.columns" in text else ():
        if tuple(found[1].lower().split()) != COLUMNS:
            cause = "this is CoNLL-U Plus with columns of its own: keep only CoNLL-U's ten, in their usual order"
            raise InputError(source, first_line + text.count("\n", 0, found.start()), cause)


def word_lines(table: Table) -> list[int]:
    kinds, lines, _ = table.layout()
    return lines[kinds == WORD].tolist()


def read_heads(cells: list[str], lines: list[int], source: str) -> list[int | None]:
    """A HEAD column, with None for a blank."""
    heads: dict[str, int | None] = {"_": None, "": None}
    for cell in dict.fromkeys(cells):
        if NUMBER.fullmatch(cell):
            heads[cell] = int(cell)
        elif cell not in heads:
            raise InputError(source, lines[cells.index(cell)], f"the head {cell[:40]!r} is not a word's ID")
    return list(map(heads.__getitem__, cells))
