"""Check what Python callers pass, and say what to pass instead."""

from collections.abc import Iterable, Mapping, Set
from operator import index
from typing import Any, NoReturn

from .base import limits
from .base.errors import BeamparseError
from .pipeline.request import Request
from .structures.batch import Batch


def request(
    beam: Any,
    confidence: bool,
    tags: Any = None,
    count: int = 0,
    words: bool = True,
    spans: tuple[str, ...] | None = None,
) -> Request:
    """`count` is the number of words that the tags are for."""
    if beam is not None:
        beam = limits.check_count("beam", beam, limits.BEAM)
    if tags is not None:
        given = [tag or "_" for tag in label_list("tags", tags, count)]
        tags = {"upos": given, "xpos": given}
    return Request(beam, confidence, words, spans, tags)


def word_list(words: Any) -> list[str]:
    if type(words) is not list:
        if isinstance(words, str):
            raise TypeError("pass a list of words, not a string; for raw text, call the model: nlp(text)")
        if not isinstance(words, Iterable) or isinstance(words, bytes | bytearray | Mapping | Set):
            raise TypeError(f"pass a list of words as strings, not {type(words).__name__}")
        words = list(words)
    if len(words) > limits.SENTENCE_WORDS:
        raise BeamparseError(f"a sentence of {len(words):,} words is over the limit of {limits.SENTENCE_WORDS:,}")
    return words


def batch_of(sentences: list[list[str]]) -> Batch:
    """The words are looked at one by one only when joining them has failed."""
    try:
        batch = Batch.of(sentences)
        if not batch.words.has_empty():
            return batch
    except TypeError, UnicodeEncodeError:
        pass
    _explain(sentences)


def _explain(sentences: list[list[str]]) -> NoReturn:
    for words in sentences:
        for number, word in enumerate(words, 1):
            if not check_text(word, f"word {number}"):
                raise BeamparseError(f"word {number} is empty: pass words of at least one character")
    raise BeamparseError("the words changed while they were being read")


def check_text(text: Any, name: str = "the text") -> str:
    if not isinstance(text, str):
        advice = "; decode it first" if isinstance(text, bytes) else ""
        raise TypeError(f"{name} must be a str, not {type(text).__name__}{advice}")
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError as error:
        cause = f"{name} has a lone surrogate at index {error.start}"
        raise BeamparseError(f"{cause}: pass valid Unicode, such as text decoded with errors='replace'") from None
    return text


def _one_for_each_word(name: str, values: Any, count: int) -> list[Any]:
    if values is None:
        return [None] * count
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list with an entry for each word, not {type(values).__name__}")
    if len(values := list(values)) != count:
        raise BeamparseError(f"{name} has {len(values)} entries for {count} words: pass None for those you leave open")
    return values


def label_list(name: str, labels: Any, count: int) -> list[str | None]:
    given = _one_for_each_word(name, labels, count)
    return [None if label in (None, "_", "") else check_text(label, f"each of {name}") for label in given]


def head_list(heads: Any, count: int) -> list[int | None]:
    given = _one_for_each_word("heads", heads, count)
    try:
        return [None if head is None else index(head) for head in given]
    except TypeError:
        raise TypeError("each of heads must be a word's id from 1, 0 for the root, or None") from None
