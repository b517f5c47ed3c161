"""Files with one word a line and optional further columns, as in CoNLL-2000, 2002 and 2003."""

from collections.abc import Iterator
from typing import NamedTuple

from ..base import limits
from ..base.errors import InputError

DOCUMENT_START = "-DOCSTART-"


class Rows(NamedTuple):
    """One sentence, or a -DOCSTART- line."""

    fields: list[list[str]]
    line: int
    separator: str

    @property
    def has_words(self) -> bool:
        return self.fields[0][0] != DOCUMENT_START

    def tags(self) -> list[str]:
        """The second column."""
        return [next(filter(None, row[1:]), "_") for row in self.fields]


def chunk_blocks(source: str, blocks: Iterator[tuple[str, int]]) -> Iterator[list[Rows]]:
    width = filled = 0
    for text, first_line in blocks:
        block: list[Rows] = []
        fields: list[list[str]] = []
        for number, line in enumerate(text.split("\n"), first_line):
            line = line.lstrip("\ufeff").strip()
            if not line:
                fields = []
                continue
            separator = "\t" if "\t" in line else " "
            row = line.split(separator)
            if separator == "\t" or "" in row:
                row = [field.strip(" ") for field in row if field or separator == "\t"]
            if row[0] == DOCUMENT_START:
                block.append(Rows([row], number, separator))
                fields = []
                continue
            # Two tabs in a row are either an empty field or padding, so either count may match the first row's.
            width, filled = width or len(row), filled or len(row) - row.count("")
            if len(row) != width and len(row) - row.count("") != filled:
                cause = f"expected {width} columns, as in the first row, found {len(row)}"
                raise InputError(source, number, f"{cause}; a chunk file has one word a line")
            if not fields:
                block.append(Rows(fields, number, separator))
            fields.append(row)
            if len(fields) > limits.SENTENCE_WORDS:
                raise InputError(source, number, limits.LONG_SENTENCE)
        yield block
