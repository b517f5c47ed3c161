"""A dictionary of lemmas: a form, its lemma and its UPOS in each row."""

from typing import NamedTuple

from ..base.errors import BeamparseError, InputError
from ..base.streams import PathLike, read_blocks, source_name

ANY_TAG = "_"
UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
HEADER = ["form", "lemma", "upos"]


class Entry(NamedTuple):
    form: str
    lemma: str
    upos: str


def read_dictionary(path: PathLike, treebank_tags: set[str]) -> list[Entry]:
    """A tag must be one of Universal Dependencies' or of the treebank's, which catches columns in another order."""
    source, tags, entries = source_name(path), {ANY_TAG, *UPOS, *treebank_tags}, []
    for text, first_line in read_blocks(path, by_line=True):
        for number, line in enumerate(text.split("\n"), first_line):
            fields = _fields(line)
            if not fields or [field.lower() for field in fields] == HEADER:
                continue
            if len(fields) != len(HEADER) or not all(fields):
                found = sum(map(bool, fields))
                raise InputError(
                    source, number, f"expected a form, a lemma and a UPOS or _ between tabs, found {found}"
                )
            form, lemma, tag = fields
            if tag not in tags and tag.upper() not in tags:
                raise InputError(source, number, f"the third column, {tag[:40]!r}, is neither a UPOS nor _")
            entries.append(Entry(form, lemma, tag if tag in tags else tag.upper()))
    if not entries:
        raise BeamparseError(f"{source} has no lemmas")
    return entries


def _fields(line: str) -> list[str]:
    line = line.lstrip("\ufeff").rstrip()
    separator = next((mark for mark in "\t;," if line.count(mark) >= 2), "\t" if "\t" in line else None)
    fields = [_unquoted(field.strip()) for field in line.split(separator)]
    return fields if any(fields) else []


def _unquoted(field: str) -> str:
    """Spreadsheets may put quotation marks around any cell."""
    is_quoted = len(field) > 2 and field[0] == field[-1] == '"'
    return field[1:-1].replace('""', '"') if is_quoted else field
