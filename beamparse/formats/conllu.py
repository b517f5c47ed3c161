"""Write analyses as CoNLL-U."""

import re

import numpy as np

from .._strings import Strings
from ..analysis import Analysis
from ..component import Batch, Column
from ._skeleton import skeleton
from ._table import Table

SENT_ID = re.compile(r"^#\s*sent_id\s*=[^\S\n]*(.*)\n", re.MULTILINE)
ONCE_ONLY = re.compile(r"^#\s*(newdoc|newpar|parallel_id|global\.\w+)\b.*\n", re.MULTILINE)
PROBABILITY = re.compile(r"^# probability = .*\n", re.MULTILINE)


def header(sent_id: object, starts_paragraph: bool = False) -> str:
    return "# newpar\n" * starts_paragraph + f"# sent_id = {sent_id}\n"


def text_table(words: Strings, tokens: np.ndarray, token_bounds: np.ndarray, headers: list[str]) -> Table:
    """Rows for segmented text, with its spacing."""
    return Table(skeleton(words, tokens, token_bounds, Strings.of(headers), True), "the text")


def word_table(batch: Batch, headers: list[str] | None) -> Table:
    """Rows for words that came without text."""
    starts, ends = batch.words.spans.T
    tokens = np.column_stack([starts, starts, ends, ends, np.ones_like(ends)])
    return Table(
        skeleton(batch.words, tokens, batch.bounds, Strings.of(headers) if headers else None, False), "the words"
    )


def fill(table: Table, analysis: Analysis, retag: bool = False) -> str:
    columns = {name: column for name, column in analysis.columns.items() if name != "chunk"}
    if analysis.confidence is not None and analysis.heads is not None:
        notes = map(_with_confidence, table.column("misc").take(), analysis.confidence.tolist())
        columns["misc"] = Column.of(list(notes))
    return table.write(columns, analysis.heads, retag)


def _with_confidence(notes: str, confidence: float) -> str:
    kept = [note for note in notes.split("|") if note not in ("_", "") and not note.startswith("Confidence=")]
    return "|".join([f"Confidence={confidence:.3f}", *kept])


def as_alternative(sentence: str, rank: int, probability: float, default_id: str) -> str:
    """One sentence's CoNLL-U as the rank-th of its copies: with an id of its own and its probability."""
    sentence = PROBABILITY.sub("", ONCE_ONLY.sub("", sentence) if rank > 1 else sentence)
    found = SENT_ID.search(sentence)
    start, end = found.span() if found else (0, 0)
    comments = header(f"{found[1] if found else default_id}-{rank}") + f"# probability = {probability:.6g}\n"
    return sentence[:start] + comments + sentence[end:]


def passage_headers(number: int, sentences: int, starts_paragraph: bool) -> list[str]:
    """Ids are passage-sentence, which a thread can tell without waiting for the text before."""
    return [header(f"{number}-{i}", starts_paragraph and i == 1) for i in range(1, sentences + 1)]
