"""What a Sentence holds: its own copy of a result's columns, packed until they are asked for.

A copy, so that keeping or pickling one sentence does not keep or reveal the others of its batch.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from .base._packing import packed_strings, unpacked_column, unpacked_strings
from .base._strings import Strings
from .base.errors import ModelError
from .structures import chunks, trees
from .structures.analysis import Analysis
from .structures.batch import Batch, Column
from .structures.result import AFTER, BEFORE, END, SIZE, START, TOKEN_COLUMNS, Alternative, Layout, Origin, Result

INT_BYTES = 4
# A span head's columns are named by these and its own.
SPAN_ACTIONS, SPAN_CONFIDENCE = "actions of ", "confidence of "


class Packing(NamedTuple):
    """How the sentences of one result are packed. It holds nothing of their text."""

    # For each column of the rows of numbers: its place, and the labels that the numbers stand for.
    numbers: dict[str, tuple[int, tuple[str, ...] | None]]
    # The other columns' places among a sentence's packed parts. The rows of numbers come first.
    strings: dict[str, int]
    lists: dict[str, int]
    # The names of the analysis's word columns and span heads.
    columns: tuple[str, ...]
    spans: tuple[str, ...]


class Stretch(NamedTuple):
    """A sentence's text with the white space that belongs to it, and its rows of the table of tokens."""

    text: str
    tokens: bytes


class SentenceValues(dict[str, list[Any]]):
    """One sentence's columns as lists. What the model does not predict is a list of None."""

    __slots__ = ("length", "origin", "packing", "parts", "stretch")

    def __init__(
        self, packing: Packing, parts: tuple[Any, ...], length: int, origin: Origin | None, stretch: Stretch | None
    ) -> None:
        self.packing, self.parts, self.length, self.origin, self.stretch = packing, parts, length, origin, stretch

    def __missing__(self, name: str) -> list[Any]:
        packing = self.packing
        values: list[Any]
        if name in packing.numbers:
            place, labels = packing.numbers[name]
            values = unpacked_column(self.parts[0], place, len(packing.numbers), labels)
            if name in ("start", "end") and self.origin:
                values = [offset + self.origin.shift for offset in values]
        elif name in packing.strings:
            values = unpacked_strings(self.parts[packing.strings[name]])
        elif name in packing.lists:
            values = self.parts[packing.lists[name]]
        elif name == "id":
            values = list(range(1, self.length + 1))
        elif name == "children":
            if not self.has_tree:
                raise ModelError("this model makes no trees")
            values = trees.children(self["head"])
        else:
            values = [None] * self.length
        self[name] = values
        return values

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpacked, since the model's labels would be most of a pickle."""
        packing = self.packing
        names = [*packing.numbers, *packing.strings, *packing.lists]
        as_lists = packing._replace(numbers={}, strings={}, lists={name: place for place, name in enumerate(names)})
        return SentenceValues, (as_lists, tuple(self[name] for name in names), self.length, self.origin, self.stretch)

    @property
    def has_tree(self) -> bool:
        return "deprel" in self.packing.columns

    def spans(self, column: str) -> list[chunks.Chunk]:
        confidence = self[SPAN_CONFIDENCE + column] if SPAN_CONFIDENCE + column in self.packing.lists else None
        return chunks.from_actions(self[SPAN_ACTIONS + column], confidence)

    def text(self) -> str:
        if self.stretch is None or self.origin is None:
            return " ".join(self["form"])
        first = unpacked_column(self.stretch.tokens, BEFORE, len(TOKEN_COLUMNS), None)[0] + self.origin.shift
        return self.stretch.text[self["start"][0] - first : self["end"][-1] - first]


def values_of(result: Result) -> Iterator[SentenceValues]:
    analysis, layout = result.analysis, result.layout
    bounds = analysis.batch.bounds.tolist()
    numbers: list[np.ndarray] = []
    parts: list[list[Any]] = [[]]
    packing = Packing({}, {}, {}, tuple(analysis.columns), tuple(analysis.spans))

    def add_numbers(name: str, values: np.ndarray, labels: tuple[str, ...] | None = None) -> None:
        packing.numbers[name] = len(numbers), labels
        numbers.append(values)

    def add_floats(name: str, values: np.ndarray | None) -> None:
        if values is not None:
            packing.lists[name] = len(parts)
            parts.append([values[start:end].tolist() for start, end in pairwise(bounds)])

    columns = {"form": Column(analysis.batch.words), **analysis.columns}
    for name, spans in analysis.spans.items():
        columns[SPAN_ACTIONS + name] = spans.actions
        add_floats(SPAN_CONFIDENCE + name, spans.confidence)
    for name, (values, ids) in columns.items():
        if ids is None:
            packing.strings[name] = len(parts)
            parts.append(packed_strings(values, bounds))
        else:
            add_numbers(name, ids, values.items)
    add_floats("confidence", analysis.confidence)
    if analysis.heads is not None:
        add_numbers("head", analysis.heads)
    stretches: Iterator[Stretch | None] = repeat(None)
    if layout:
        starts, ends = layout.offsets.T
        add_numbers("start", starts)
        add_numbers("end", ends)
        token_rows = _cut_rows(layout.tokens, layout.token_bounds.tolist())
        stretches = map(Stretch, layout.sentences(BEFORE, AFTER).take(), token_rows, strict=True)
    parts[0] = _cut_rows(np.array(numbers, np.int32).reshape(len(numbers), bounds[-1]).T, bounds)
    lengths = [end - start for start, end in pairwise(bounds)]
    origins = result.origins or repeat(None)
    return map(SentenceValues, repeat(packing), zip(*parts, strict=True), lengths, origins, stretches)


def _cut_rows(table: np.ndarray, bounds: list[int]) -> list[bytes]:
    data, row_bytes = table.tobytes(), INT_BYTES * table.shape[1]
    return [data[start * row_bytes : end * row_bytes] for start, end in pairwise(bounds)]


def result_of(
    sentences: Sequence[SentenceValues], origins: list[Origin] | None, alternative: Alternative | None = None
) -> Result:
    """Sentences of one model as a result again, without their spans."""

    def joined(name: str) -> list[Any]:
        return list(chain.from_iterable(sentence[name] for sentence in sentences))

    first = sentences[0]
    analysis = Analysis(Batch.of([sentence["form"] for sentence in sentences]))
    analysis.columns = {name: Column.of(joined(name)) for name in first.packing.columns}
    if first.has_tree:
        analysis.heads = np.array(joined("head"), np.int32)
    if "confidence" in first.packing.lists:
        analysis.confidence = np.array(joined("confidence"))
    stretches = [sentence.stretch for sentence in sentences if sentence.stretch]
    return Result(analysis, origins, _layout(stretches) if stretches else None, alternative)


def _layout(stretches: list[Stretch]) -> Layout:
    """Each word gets its token's offsets."""
    tables, place = [], 0
    for text, rows in stretches:
        tokens = np.frombuffer(rows, np.int32).reshape(-1, len(TOKEN_COLUMNS)).copy()
        tokens[:, :SIZE] += place - tokens[0, BEFORE]
        tables.append(tokens)
        place += len(text)
    tokens, bounds = np.concatenate(tables), np.array([0, *accumulate(map(len, tables))], np.int32)
    offsets = tokens[:, START : END + 1].repeat(tokens[:, SIZE], axis=0)
    return Layout(Strings("".join(stretch.text for stretch in stretches)), tokens, bounds, offsets)
