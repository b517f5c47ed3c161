"""What a training run learns from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..base.streams import PathLike
from ..formats.dictionary import Entry, read_dictionary
from ..structures.example import Example, column_values
from ..text.usage import Usage
from .vocabulary import Vectors


@dataclass
class Data:
    gold: Sequence[Example]
    dev: Sequence[Example] = ()
    model_labelled: Sequence[Example] = ()
    vectors: Vectors | None = None
    dictionary: Sequence[Entry] = ()
    # How raw text uses each word. Without it a segmenter counts in the gold data.
    usages: dict[str, Usage] = field(default_factory=dict)

    @property
    def examples(self) -> list[Example]:
        return [*self.gold, *self.model_labelled]

    def with_chunks_as(self, column: str) -> Data:
        def renamed(example: Example) -> Example:
            columns = {column if name == "chunk" else name: values for name, values in example.columns.items()}
            return replace(example, columns=columns)

        return replace(self, gold=list(map(renamed, self.gold)), dev=list(map(renamed, self.dev)))

    def with_spans(self, column: str, spans: Data) -> Data:
        """This data and another's chunks, as a column of that name."""
        return replace(self, gold=_joined(self.gold, spans.gold, column), dev=_joined(self.dev, spans.dev, column))


def _joined(examples: Sequence[Example], chunked: Sequence[Example], column: str) -> list[Example]:
    """A sentence that both have becomes one, so that the encoder reads it once for all heads."""
    joined = list(examples)
    places = defaultdict(list)
    for place, example in enumerate(examples):
        places[tuple(example.forms)].append(place)
    for example in chunked:
        spans = {column: example.columns["chunk"]}
        if twins := places.get(tuple(example.forms)):
            place = twins.pop()
            joined[place] = replace(joined[place], columns=joined[place].columns | spans)
        else:
            joined.append(replace(example, columns=spans, spans_only=True))
    return joined


def read_lemmas(path: PathLike | None, data: Data) -> list[Entry]:
    return read_dictionary(path, set(column_values(data.gold, "upos"))) if path else []
