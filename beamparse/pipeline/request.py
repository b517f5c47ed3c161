"""What a caller wants of a model."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from .constraints import Constraints
from .head import Head
from .tasks import Output


class Request(NamedTuple):
    """What a caller wants. By default that is the best analysis by every head."""

    beam: int | None = None
    confidence: bool = False
    # Whether to fill the words' own columns: lemmas, tags and trees.
    words: bool = True
    # The columns of the span heads to run. None runs them all.
    spans: Collection[str] | None = None
    # Tags for the models that read them, by column.
    tags: Mapping[str, Sequence[str]] | None = None
    # One for each sentence.
    constraints: Sequence[Constraints] | None = None

    def needs(self, head: Head) -> bool:
        if head.output is Output.SPANS:
            return self.spans is None or head.column in self.spans
        return self.words
