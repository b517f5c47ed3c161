"""What the library returns: documents, sentences and words. Values are made when they are first asked for."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple, overload

from . import phrases, trees
from ._word import WordFields
from .analysis import Analysis
from .chunks import Chunk
from .errors import ModelError
from .formats import conllu
from .text.segmenter import END, START, Segmentation


class Origin(NamedTuple):
    """Where a sentence came from in a text."""

    segmentation: Segmentation
    # What turns the segmentation's places into the user's.
    shift: int
    header: str


class Word(WordFields):
    """A word of a sentence. What the model does not predict is None."""

    __slots__ = ()
    FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "confidence", "start", "end")

    @property
    def parent(self) -> "Word | None":
        return Word(self.sentence, self.head - 1) if self.head else None

    @property
    def children(self) -> list["Word"]:
        return [Word(self.sentence, child - 1) for child in self.sentence._values["children"][self.id]]

    @property
    def subtree(self) -> list["Word"]:
        """The word and all below it, in the sentence's order."""
        ids = sorted([self.id, *trees.descendants(self.sentence._values["children"], self.id)])
        return [Word(self.sentence, word - 1) for word in ids]

    @property
    def ancestors(self) -> list["Word"]:
        """From the parent up to the root."""
        found = [self]
        while parent := found[-1].parent:
            found.append(parent)
        return found[1:]

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name in self.FIELDS if (value := getattr(self, name)) is not None}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.id, self.form))

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r}" for name in ("upos", "head", "deprel") if (value := getattr(self, name)) is not None
        )
        return f"Word({', '.join([str(self.id), repr(self.form), *shown])})"


class _Values(dict[str, list[Any]]):
    """One sentence's columns as lists."""

    __slots__ = ("analysis", "end", "origin", "start")

    def __init__(self, analysis: Analysis, start: int, end: int, origin: Origin | None) -> None:
        self.analysis, self.start, self.end, self.origin = analysis, start, end, origin

    def __missing__(self, name: str) -> list[Any]:
        analysis, start, end = self.analysis, self.start, self.end
        values: list[Any]
        if name in analysis.columns:
            values = analysis.columns[name].take(start, end)
        elif name == "id":
            values = list(range(1, end - start + 1))
        elif name == "form":
            values = analysis.batch.words.take(None, start, end)
        elif name == "head" and analysis.heads is not None:
            values = analysis.heads[start:end].tolist()
        elif name == "confidence" and analysis.confidence is not None:
            values = analysis.confidence[start:end].tolist()
        elif name in ("start", "end") and self.origin:
            places = self.origin.segmentation.offsets[start:end, int(name == "end")].tolist()
            values = [place + self.origin.shift for place in places]
        elif name == "children":
            if analysis.heads is None:
                raise ModelError("this model makes no trees")
            values = trees.children(self["head"])
        else:
            values = [None] * (end - start)
        self[name] = values
        return values


class Sentence(Sequence[Word]):
    """A sequence of words. An n-best alternative has a `rank` from 1 and a `probability`."""

    __slots__ = ("_index", "_values", "probability", "rank")

    def __init__(self, analysis: Analysis, index: int, start: int, end: int, origin: Origin | None = None) -> None:
        self._values, self._index = _Values(analysis, start, end, origin), index
        self.rank: int | None = None
        self.probability: float | None = None

    def __len__(self) -> int:
        return self._values.end - self._values.start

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
        if name not in Word.FIELDS:
            raise ValueError(f"a column is one of {', '.join(Word.FIELDS)}, not {name!r}")
        return self._values[name][:]

    @property
    def text(self) -> str:
        """The sentence as the text has it, or its words joined by spaces."""
        if self._values.origin is None:
            return " ".join(self._values["form"])
        found = self._values.origin.segmentation
        first, end = found.token_bounds[self._index : self._index + 2]
        return found.batch.words.text[found.tokens[first, START] : found.tokens[end - 1, END]]

    @property
    def root(self) -> Word | None:
        return next((Word(self, word - 1) for word in self._values["children"][0]), None)

    @property
    def chunks(self) -> list[Chunk]:
        if "chunk" not in self._values.analysis.columns:
            raise ModelError("this model makes no chunks: use noun_phrases, or load a chunker such as en-chunk")
        return self._values.analysis.chunks(self._values.start, self._values.end)

    @property
    def noun_phrases(self) -> list[Chunk]:
        """Base noun phrases of a Universal Dependencies tree. They do not overlap or nest."""
        return phrases.noun_phrases(self._values["upos"], self._values["children"], self._values["deprel"])

    def to_conllu(self, sent_id: str | int | None = None) -> str:
        """Sentences from text have an id and `# text`. One from words gets them if you pass an id."""
        if not self:
            return ""
        analysis, origin = self._values.analysis.sentence(self._index), self._values.origin
        if sent_id is not None and len(str(sent_id).split()) != 1:
            raise ValueError(f"a sent_id is one word without spaces, not {sent_id!r}")
        headers = (
            [conllu.header(1 if sent_id is None else str(sent_id).strip())]
            if sent_id is not None or self.rank
            else None
        )
        if origin:
            bounds = origin.segmentation.token_bounds[self._index : self._index + 2]
            tokens = origin.segmentation.tokens[slice(*bounds)]
            table = conllu.text_table(analysis.batch.words, tokens, bounds - bounds[0], headers or [origin.header])
        else:
            table = conllu.word_table(analysis.batch, headers)
        text = conllu.fill(table, analysis)
        return conllu.as_alternative(text, self.rank, self.probability or 0, "") if self.rank else text

    def to_dict(self) -> dict[str, Any]:
        exported: dict[str, Any] = {"text": self.text, "words": [word.to_dict() for word in self]}
        if "chunk" in self._values.analysis.columns:
            exported["chunks"] = [chunk._asdict() for chunk in self.chunks]
        return exported if self.probability is None else exported | {"probability": self.probability}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_svg(self) -> str:
        from . import pictures

        return pictures.svg([self._picture()])

    def _picture(self) -> Any:
        from .pictures import Tree

        heads = [] if self._values.analysis.heads is None else self._values["head"]
        return Tree(
            self._values["form"], self._values["upos"], heads, self._values["deprel"], self._values["confidence"]
        )

    def _repr_html_(self) -> str:
        from . import pictures

        return pictures.figure(self._picture())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self.to_dict() == other.to_dict()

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

    def to_conllu(self) -> str:
        return "".join(sentence.to_conllu() for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "sentences": [sentence.to_dict() for sentence in self.sentences]}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def _repr_html_(self) -> str:
        return "".join(sentence._repr_html_() for sentence in self.sentences)

    def __repr__(self) -> str:
        return f"Doc({self.text[:60] + '…' * (len(self.text) > 60)!r}, {len(self.sentences)} sentences)"
