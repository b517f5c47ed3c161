"""What the library returns: documents, sentences and words. Values are made when they are first asked for."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple, overload

from ._word import WordFields
from .base.errors import ModelError
from .formats import conllu
from .sentence_values import SentenceValues, result_of
from .structures import chunks, phrases, trees
from .structures.chunks import Chunk
from .structures.result import WORD_FIELDS, Alternative, Origin


class SentenceText(NamedTuple):
    """A sentence that has been found but not analysed."""

    text: str
    start_char: int
    end_char: int


class Word(WordFields):
    """A word of a sentence. What the model does not predict is None."""

    __slots__ = ()
    FIELDS = WORD_FIELDS

    @property
    def parent(self) -> Word | None:
        return Word(self.sentence, self.head - 1) if self.head else None

    @property
    def children(self) -> list[Word]:
        return [Word(self.sentence, child - 1) for child in self.sentence._values["children"][self.id]]

    @property
    def subtree(self) -> list[Word]:
        """The word and all below it, in the sentence's order."""
        ids = sorted([self.id, *trees.descendants(self.sentence._values["children"], self.id)])
        return [Word(self.sentence, word - 1) for word in ids]

    @property
    def ancestors(self) -> list[Word]:
        """From the parent up to the root."""
        found = [self]
        while parent := found[-1].parent:
            found.append(parent)
        return found[1:]

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name in self.FIELDS if (value := getattr(self, name)) is not None}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and self.id == other.id and self.sentence == other.sentence

    def __hash__(self) -> int:
        return hash((self.id, self.form))

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r}" for name in ("upos", "head", "deprel") if (value := getattr(self, name)) is not None
        )
        return f"Word({', '.join([str(self.id), repr(self.form), *shown])})"


class Sentence(Sequence[Word]):
    """A sequence of words. An n-best alternative has a `rank` from 1 and a `probability`."""

    __slots__ = ("_values", "probability", "rank")

    def __init__(self, values: SentenceValues) -> None:
        self._values = values
        self.rank: int | None = None
        self.probability: float | None = None

    def __len__(self) -> int:
        return self._values.length

    def __iter__(self) -> Iterator[Word]:
        return map(Word, repeat(self), range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Word: ...
    @overload
    def __getitem__(self, index: slice) -> list[Word]: ...
    def __getitem__(self, index: int | slice) -> Word | list[Word]:
        found = range(len(self))[index]
        return Word(self, found) if isinstance(found, int) else [Word(self, i) for i in found]

    @property
    def words(self) -> list[Word]:
        return list(self)

    def column(self, name: str) -> list[Any]:
        """One attribute of every word, such as "head". This is faster than asking each word."""
        if name not in Word.FIELDS and name not in self._values.packing.columns:
            raise ValueError(f"a column is one of {', '.join(Word.FIELDS)}, not {name!r}")
        return self._values[name][:]

    @property
    def text(self) -> str:
        """The sentence as the text has it, or its words joined by spaces."""
        return self._values.text()

    @property
    def start_char(self) -> int | None:
        """With `end_char`, the sentence's place in the text that it came from."""
        return self._values["start"][0] if self else None

    @property
    def end_char(self) -> int | None:
        return self._values["end"][-1] if self else None

    @property
    def root(self) -> Word | None:
        return next((Word(self, word - 1) for word in self._values["children"][0]), None)

    @property
    def chunks(self) -> list[Chunk]:
        if "chunk" not in self._values.packing.spans:
            raise ModelError("this model makes no chunks: use noun_phrases, or load a chunker such as en-chunk")
        return self._values.spans("chunk")

    @property
    def spans(self) -> dict[str, list[Chunk]]:
        """What each of the model's span heads finds, by the name of its column."""
        return {column: self._values.spans(column) for column in self._values.packing.spans}

    @property
    def noun_phrases(self) -> list[Chunk]:
        """Base noun phrases of a Universal Dependencies tree. They do not overlap or nest."""
        return phrases.noun_phrases(self._values["upos"], self._values["children"], self._values["deprel"])

    def to_conllu(self, sent_id: str | int | None = None) -> str:
        """Sentences from text have an id and `# text`. One from words gets them if you pass an id."""
        if not self:
            return ""
        origin = self._values.origin and _placed(self._values.origin, None)
        if sent_id is not None:
            if len(str(sent_id).split()) != 1:
                raise ValueError(f"a sent_id is one word without spaces, not {sent_id!r}")
            origin = Origin(None, str(sent_id).strip())
        alternative = Alternative(self.rank, self.probability or 0) if self.rank else None
        if alternative and not origin:
            origin = Origin(None, "1")
        return conllu.write(result_of([self._values], [origin] if origin else None, alternative))

    def to_dict(self) -> dict[str, Any]:
        columns = {name: values for name in Word.FIELDS if (values := self._values[name]) and values[0] is not None}
        words = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        exported = {"text": self.text, "words": words, **chunks.as_json(self.spans)}
        if self.probability is not None:
            exported["probability"] = self.probability
        return exported

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_svg(self) -> str:
        from .formats import pictures

        return pictures.svg([self._picture()])

    def _picture(self) -> Any:
        from .formats.pictures import Tree

        heads = self._values["head"] if self._values.has_tree else []
        return Tree(
            self._values["form"], self._values["upos"], heads, self._values["deprel"], self._values["confidence"]
        )

    def _repr_html_(self) -> str:
        from .formats import pictures

        return pictures.figure(self._picture())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sentence) and self.to_dict() == other.to_dict())

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"


@dataclass(slots=True)
class Doc:
    text: str
    sentences: list[Sentence]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence]

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sentence]: ...
    def __getitem__(self, index: int | slice) -> Sentence | list[Sentence]:
        return self.sentences[index]

    def to_conllu(self, doc_id: str | int | None = None) -> str:
        """Documents with different ids join into one valid file."""
        if doc_id == "":
            raise ValueError("a doc_id cannot be empty")
        values = [sentence._values for sentence in self.sentences]
        origins = [_placed(sentence.origin, doc_id) for sentence in values if sentence.origin]
        return conllu.write(result_of(values, origins)) if values else ""

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "sentences": [sentence.to_dict() for sentence in self.sentences]}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def _repr_html_(self) -> str:
        return "".join(sentence._repr_html_() for sentence in self.sentences)

    def __repr__(self) -> str:
        return f"Doc({self.text[:60] + '…' * (len(self.text) > 60)!r}, {len(self.sentences)} sentences)"


def _placed(origin: Origin, doc_id: str | int | None) -> Origin:
    """A sentence's origin in a document of this id, or in a text that stands alone."""
    if doc_id is None:
        return origin._replace(starts_document=False, ends_document=False)
    return origin._replace(document=doc_id, sent_id=conllu.id_prefix(doc_id) + origin.sent_id)
