"""Chunks, and the tags that encode them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

# BILOU and BMES spell the same roles with other letters.
ROLES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S", "O": "O"}


class Chunk(NamedTuple):
    """A labelled stretch of a sentence: words[start:end]."""

    label: str
    start: int
    end: int
    confidence: float | None = None


def is_tag(tag: str) -> bool:
    return tag == "O" or (tag[:1] in ROLES and tag[0] != "O" and tag[1:2] == "-" and len(tag) > 2)


def from_tags(tags: Sequence[str]) -> list[Chunk]:
    """Read IOB1, IOB2 or IOBES as conlleval does: an I that cannot continue a chunk opens one."""
    chunks, start, open_label = [], 0, None
    for index, tag in enumerate([*tags, "O"]):
        role, label = ROLES[tag[0]], tag[2:]
        if open_label is not None and (role in "BSO" or label != open_label):
            chunks.append(Chunk(open_label, start, index))
            open_label = None
        if open_label is None and role != "O":
            start, open_label = index, label
        if role in "ES":
            chunks.append(Chunk(label, start, index + 1))
            open_label = None
    return chunks


def from_actions(actions: Sequence[str], confidence: Sequence[float] | None = None) -> list[Chunk]:
    """Read a chunker's own actions, which are always well formed and carry the label at the end."""
    chunks, start = [], 0
    for end, action in enumerate(actions, 1):
        if action[0] not in "BI":
            if action[0] != "O":
                # Chunk() would take twice as long.
                chunks.append(tuple.__new__(Chunk, (action[2:], start, end, confidence[start] if confidence else None)))
            start = end
    return chunks


def to_iob2(chunks: Iterable[Chunk], length: int) -> list[str]:
    tags = ["O"] * length
    for label, start, end, _ in chunks:
        tags[start:end] = ["B-" + label] + ["I-" + label] * (end - start - 1)
    return tags


def as_json(spans: dict[str, list[Chunk]]) -> dict[str, Any]:
    """The members that a sentence's spans, by their column, add to its JSON object."""
    others = {column: [chunk._asdict() for chunk in found] for column, found in spans.items()}
    members: dict[str, Any] = {"chunks": others.pop("chunk")} if "chunk" in others else {}
    return members | {"spans": others} if others else members
