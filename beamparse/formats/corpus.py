"""Read annotated files whole, for training, scoring and drawing."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from sys import intern

import numpy as np

from ..base.errors import InputError
from ..base.streams import PathLike, read_blocks, source_name
from ..structures import chunks, trees
from ..structures.example import TAG_COLUMNS, Example, Token
from ._table import Table
from .chunk_file import chunk_blocks
from .columns import COMMENT, RANGE, WORD, column_blocks, first_rows, peek, read_heads, sniff, word_lines

# A large corpus repeats its tokens, and sharing them saves most of its memory.
_shared_token = lru_cache(1 << 17)(Token)


def read_annotated(path: PathLike) -> Iterator[Example]:
    """Trees or chunks, whichever the file holds. It is read once, so it may be a pipe."""
    text, _, blocks = peek(read_blocks(path))
    rows = first_rows(text)
    is_columns = sniff(text) or (rows and rows[0][0] == "1" and len(rows[0]) > 4)
    if rows and (not is_columns or all(chunks.is_tag(row[-1].strip()) for row in rows)):
        return _chunked(source_name(path), blocks)
    return _treebank(source_name(path), blocks, need_trees=False)


def read_treebank(path: PathLike, need_trees: bool = False) -> Iterator[Example]:
    """Sentences of CoNLL-U, CoNLL-X or Penn2Malt. One with any head must be a whole tree."""
    return _treebank(source_name(path), read_blocks(path), need_trees)


def read_chunked(path: PathLike) -> Iterator[Example]:
    """Sentences whose last column is a chunk tag, given as IOB2. Of three or more columns, the second is a tag."""
    return _chunked(source_name(path), read_blocks(path))


def _treebank(source: str, blocks: Iterator[tuple[str, int]], need_trees: bool) -> Iterator[Example]:
    for block in column_blocks(source, blocks):
        yield from _table_examples(block.table(), need_trees)


def _shared_cells(cells: list[str]) -> list[str]:
    return list(map(intern, [cell or "_" for cell in cells] if "" in cells else cells))


def _table_examples(table: Table, need_trees: bool) -> Iterator[Example]:
    kinds, _, ends = table.layout()
    lines, forms = word_lines(table), list(map(intern, table.forms.take()))
    cells = {name: _shared_cells(table.column(name).take()) for name in (*TAG_COLUMNS, "deprel")}
    all_heads = read_heads(table.column("head").take(), lines, table.source)
    word_notes = table.column("misc").take()
    rows = list(zip(kinds.tolist(), *(table.column(name, True).take() for name in ("id", "form", "misc")), strict=True))
    row_bounds = [0, *(np.flatnonzero(ends) + 1).tolist()]
    for (start, end), (first_row, last_row) in zip(pairwise(table.bounds.tolist()), pairwise(row_bounds), strict=True):
        columns = {name: values for name, column in cells.items() if set(values := column[start:end]) != {"_"}}
        example = Example(forms[start:end], columns, source=table.source, line=lines[start])
        heads = all_heads[start:end]
        if need_trees or set(heads) != {None}:
            if None in heads:
                raise InputError(table.source, lines[start + heads.index(None)], "the word has no head")
            if found := trees.fault(heads):
                raise InputError(table.source, lines[start + found[0] - 1], f"the sentence is no tree: {found[1]}")
            example.heads = [head or 0 for head in heads]
            columns["deprel"] = cells["deprel"][start:end]
        if "Confidence=" in word_notes[start]:
            columns["confidence"] = [
                intern(note.partition("Confidence=")[2].partition("|")[0]) for note in word_notes[start:end]
            ]
        _read_surface(example, rows[first_row:last_row])
        yield example


def _read_surface(example: Example, rows: list[tuple[int, str, str, str]]) -> None:
    tokens, covered, text = [], 0, None
    for kind, row_id, form, notes in rows:
        if kind == COMMENT:
            key, _, value = row_id[1:].partition("=")
            example.starts_paragraph |= key.lstrip().startswith(("newpar", "newdoc"))
            example.model_labelled |= value.strip() == "model-labelled"
            text = value.strip() if key.strip() == "text" else text
        elif kind == WORD and covered:
            covered -= 1
        elif kind in (WORD, RANGE):
            first, _, last = row_id.partition("-")
            covered = int(last) - int(first) + 1 if last else 0
            tokens.append(_shared_token(form, covered or 1, "SpaceAfter=No" not in notes))
    if text is not None and all(token.space_after for token in tokens):
        tokens = _spaced_as_in(text, tokens)
    if text is not None or any(token.size > 1 or not token.space_after for token in tokens):
        example.tokens = tokens


def _spaced_as_in(text: str, tokens: list[Token]) -> list[Token]:
    """The tokens with the spacing of `# text`, or unchanged if they do not spell it."""
    spaced, at = [], 0
    for token in tokens:
        while text[at : at + 1].isspace():
            at += 1
        if not text.startswith(token.form, at):
            return tokens
        at += len(token.form)
        spaced.append(_shared_token(token.form, token.size, not text[at : at + 1].strip()))
    return spaced


def _chunked(source: str, blocks: Iterator[tuple[str, int]]) -> Iterator[Example]:
    for block in chunk_blocks(source, blocks):
        for rows in block:
            if not rows.has_words:
                continue
            for line, row in enumerate(rows.fields, rows.line):
                if len(row) < 2 or not chunks.is_tag(row[-1]):
                    raise InputError(source, line, f"the last column, {row[-1][:40]!r}, is no chunk tag like B-NP or O")
            forms = [intern(row[0]) for row in rows.fields]
            tags = chunks.to_iob2(chunks.from_tags([row[-1] for row in rows.fields]), len(forms))
            example = Example(forms, {"chunk": list(map(intern, tags))}, source=source, line=rows.line)
            if sum(map(bool, rows.fields[0])) > 2:
                example.columns["xpos"] = list(map(intern, rows.tags()))
            yield example
