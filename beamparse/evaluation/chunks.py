"""conlleval's scores."""

from collections.abc import Sequence
from itertools import zip_longest

from ..base.errors import InputError
from ..structures import chunks
from ..structures.example import Example
from .measures import Scores, by_group, check_not_empty, first_difference, retrieval


def _chunk_sets(gold: Sequence[Example], system: Sequence[Example], column: str) -> list[set[tuple[int, chunks.Chunk]]]:
    check_not_empty(gold, system)
    for right, found in zip_longest(gold, system):
        if right is None or found is None:
            raise InputError((right or found).source, (right or found).line, "the other file ends before this sentence")
        if right.forms != found.forms:
            at = first_difference(right.forms, found.forms)
            raise InputError(
                found.source, found.line + at, f"the word differs from {right.source}, line {right.line + at}"
            )
    return [
        {(number, chunk) for number, example in enumerate(file) for chunk in chunks.from_tags(example.columns[column])}
        for file in (gold, system)
    ]


def score_chunks(gold: Sequence[Example], system: Sequence[Example], column: str = "chunk") -> Scores:
    wanted, found = _chunk_sets(gold, system, column)
    return retrieval(len(wanted & found), len(wanted), len(found))


def chunk_breakdown(gold: Sequence[Example], system: Sequence[Example], by: str) -> dict[str, Scores]:
    wanted, found = _chunk_sets(gold, system, "chunk")
    groups = (
        [str(chunk.end - chunk.start) if by == "length" else chunk.label for _, chunk in sorted(part)]
        for part in (wanted & found, wanted, found)
    )
    return by_group(*groups)
