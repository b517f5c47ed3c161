"""An annotated sentence, as trainers and scorers see it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

TAG_COLUMNS = ("lemma", "upos", "xpos", "feats")


class Token(NamedTuple):
    """A stretch of text that stands for `size` words."""

    form: str
    size: int
    space_after: bool


@dataclass(slots=True)
class Example:
    forms: list[str]
    # Keys: lemma, upos, xpos, feats, deprel, confidence, and IOB2 tags such as chunk. One without values is left out.
    columns: dict[str, list[str]] = field(default_factory=dict)
    # Ids from 1, and 0 for the root. Empty without a tree.
    heads: list[int] = field(default_factory=list)
    # Empty where the file says nothing of spacing or multiword tokens.
    tokens: list[Token] = field(default_factory=list)
    starts_paragraph: bool = False
    model_labelled: bool = False
    # It joined the data for a further head, and says nothing of the main task.
    spans_only: bool = False
    source: str = ""
    line: int = 0

    def surface(self) -> list[Token]:
        return self.tokens or [Token(form, 1, True) for form in self.forms]


def word_count(examples: Iterable[Example]) -> int:
    return sum(len(example.forms) for example in examples)


def column_values(examples: Iterable[Example], column: str) -> Iterator[str]:
    return (value for example in examples for value in example.columns.get(column, ()))


def passages(examples: Iterable[Example], most_words: int) -> Iterator[list[Example]]:
    """Group consecutive sentences of one paragraph."""
    passage: list[Example] = []
    words = 0
    for example in examples:
        if passage and (example.starts_paragraph or words + len(example.forms) > most_words):
            yield passage
            passage, words = [], 0
        passage.append(example)
        words += len(example.forms)
    if passage:
        yield passage
