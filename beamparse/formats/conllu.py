"""Write results as CoNLL-U."""

import re
from dataclasses import replace
from urllib.parse import quote

import numpy as np

from ..base._strings import Strings
from ..structures.analysis import Analysis
from ..structures.batch import Column
from ..structures.example import TAG_COLUMNS
from ..structures.result import Alternative, Origin, Result
from ._skeleton import skeleton
from ._table import COLUMNS, Table

SENT_ID = re.compile(r"^#\s*sent_id\s*=[^\S\n]*(.*)\n", re.MULTILINE)
ONCE_ONLY = re.compile(r"^#\s*(newdoc|newpar|parallel_id|global\.\w+)\b.*\n", re.MULTILINE)
PROBABILITY = re.compile(r"^# probability = .*\n", re.MULTILINE)
# Line ends, other control characters, and the white space at an id's ends, which readers would drop.
UNSAFE_IN_COMMENT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]|\A\s|\s\Z")
UNSAFE_IN_SENT_ID = re.compile(r"[\s\x00-\x1f\x7f-\x9f/%]")


def write(result: Result, comments: str = "") -> str:
    """`comments` go before each sentence."""
    batch, layout, origins = result.analysis.batch, result.layout, result.origins
    headers = Strings.of([comments + _header(origin) for origin in origins]) if origins else None
    if layout and origins:
        ends_document = np.array([origin.ends_document for origin in origins], np.uint8)
        rows = skeleton(layout.text, batch.words, layout.tokens, layout.token_bounds, headers, ends_document)
    else:
        starts, ends = batch.words.spans.T
        tokens = np.column_stack([starts, starts, ends, ends, np.ones_like(ends)])
        rows = skeleton(batch.words, batch.words, tokens, batch.bounds, headers, None)
    text = fill(Table(rows, "the text"), result.analysis)
    return as_alternative(text, result.alternative) if result.alternative else text


def document_comment(document: object) -> str:
    escaped = UNSAFE_IN_COMMENT.sub(lambda found: f"\\u{ord(found[0]):04X}", str(document))
    return f"# newdoc id = {escaped}\n"


def id_prefix(document: object) -> str:
    """A start for the ids of a document's sentences, which no other document's id gives."""
    return UNSAFE_IN_SENT_ID.sub(lambda found: quote(found[0], safe=""), str(document)) + "-"


def _header(origin: Origin) -> str:
    document = document_comment(origin.document) if origin.starts_document else ""
    paragraph = "# newpar\n" if origin.starts_paragraph else ""
    return f"{document}{paragraph}# sent_id = {origin.sent_id}\n"


def fill(table: Table, analysis: Analysis, retag: bool = False) -> str:
    """The table's rows with the analysis. What we wrote about earlier arcs goes with them."""
    columns = {name: column for name, column in analysis.columns.items() if name in COLUMNS}
    if analysis.heads is None:
        return table.write(columns, None, retag)
    if analysis.confidence is not None or "Confidence=" in table.text.text:
        shares = [None] * len(analysis.heads) if analysis.confidence is None else analysis.confidence.tolist()
        columns["misc"] = Column.of(list(map(_with_confidence, table.column("misc").take(), shares, strict=True)))
    text = table.write(columns, analysis.heads, retag)
    return PROBABILITY.sub("", text) if "# probability = " in text else text


def with_given_tags(table: Table, analysis: Analysis, retag: bool) -> Analysis:
    """The analysis with the lemmas and tags that `fill` would leave in the table."""
    filled = Table(fill(table, analysis, retag), table.source, width=table.width)
    written = TAG_COLUMNS if table.width == len(COLUMNS) else ["xpos"]
    tags = {name: Column(filled.column(name)) for name in written}
    return replace(analysis, columns=analysis.columns | tags)


def _with_confidence(notes: str, confidence: float | None) -> str:
    kept = [note for note in notes.split("|") if note not in ("_", "") and not note.startswith("Confidence=")]
    return "|".join(kept if confidence is None else [f"Confidence={confidence:.3f}", *kept]) or "_"


def as_alternative(sentence: str, alternative: Alternative, default_id: str = "1") -> str:
    """One sentence's CoNLL-U as one of several copies: with an id of its own and its probability."""
    rank, probability = alternative
    sentence = PROBABILITY.sub("", ONCE_ONLY.sub("", sentence) if rank > 1 else sentence)
    found = SENT_ID.search(sentence)
    start, end = found.span() if found else (0, 0)
    comments = f"# sent_id = {found[1] if found else default_id}-{rank}\n# probability = {probability:.6g}\n"
    return sentence[:start] + comments + sentence[end:]
