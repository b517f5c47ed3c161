"""A loaded model. It never changes, so any number of threads may share it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Never, overload

from . import arguments, piping
from .base import limits
from .base.errors import ModelError, needing_extra
from .base.parallel import ordered_map
from .base.streams import open_output
from .document import Doc, Sentence, SentenceText
from .pipeline import model_file, registry
from .pipeline.analyser import Analyser
from .pipeline.component import Component
from .pipeline.constraints import Constraints
from .pipeline.head import Head
from .pipeline.request import Request
from .pipeline.tasks import TASKS
from .sentence_values import values_of
from .structures.analysis import Analysis
from .structures.batch import Batch
from .structures.chunks import Chunk
from .structures.result import Alternative, Result
from .text.passages import Passage, passage_batches, whole_passages
from .text.segmenter import Segmenter

# Its annotation is quoted, since inspect.signature would evaluate it.
if TYPE_CHECKING:
    import pyarrow

# What is analysed at once: passages of raw text, or words, bare or with their origins.
Source = Sequence[Passage] | Batch | Result
SPLITTING_ONLY = Request(words=False, spans=())


class Model:
    def __init__(self, components: dict[str, Component], card: dict[str, Any]) -> None:
        self.components, self.card = components, card
        self._analyser = Analyser(components)
        self._segmenter = Segmenter(components["segmenter"]) if "segmenter" in components else None

    @staticmethod
    def from_bytes(data: bytes) -> Model:
        return model_file.read(bytes(data), Model)

    def to_bytes(self) -> bytes:
        return model_file.to_bytes(self.components, self.card)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, replacing any old file in one step."""
        with open_output(path, compress=False) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<beamparse model: {', '.join(self.components)}>"

    @property
    def segmenter(self) -> Segmenter:
        if self._segmenter is None:
            raise ModelError("this model cannot split raw text: give it words, such as those that a pipeline finds")
        return self._segmenter

    @property
    def reads_tags(self) -> bool:
        return any(component.spec.hint_column for component in self.components.values())

    @property
    def heads(self) -> dict[str, Head]:
        """The heads that analyse words, by the column that each fills."""
        return self._analyser.heads

    def require(self, task: str, purpose: str, column: str | None = None) -> Head:
        """The task's head for a column or, by default, its first."""
        own = {name: head for name, head in self.heads.items() if head.spec.task == task}
        if not own:
            raise ModelError(f"{purpose} needs a {task}, but this model is a {' and '.join(self.components)}")
        if column is None:
            return own.get(TASKS[task].columns[0]) or next(iter(own.values()))
        if column not in own:
            raise ModelError(f"this model has no column {column!r}: its {task} fills {', '.join(own)}")
        return own[column]

    def annotate(self, source: Source, request: Request) -> Result:
        """The path that every interface's results take."""
        result = self._words(source)
        result.analysis = self._analyser.best(result.analysis.batch, request)
        return result

    def annotate_alternatives(self, source: Source, request: Request, count: int) -> Iterator[Result]:
        """A result for each of the best analyses of each sentence. Tags and constraints need a source of just one."""
        words = self._words(source)
        for sentence in map(words.unanalysed_sentence, range(words.sentence_count)):
            found = self._analyser.alternatives(sentence.analysis.batch, request, count)
            for rank, (analysis, probability) in enumerate(found, 1):
                yield replace(sentence, analysis=analysis, alternative=Alternative(rank, probability))

    def annotate_documents(
        self, documents: Iterable[tuple[Any, str]], request: Request, one_sentence: bool = False, threads: int = 1
    ) -> Iterator[Result]:
        """Results for pairs of an id and a text. One may hold many short documents, or a part of a long one."""
        find_cut = self.segmenter.find_cut
        passages = (p for name, text in documents for p in whole_passages(text, find_cut, name, one_sentence))
        return ordered_map(partial(self.annotate, request=request), passage_batches(passages), threads)

    def _words(self, source: Source) -> Result:
        if isinstance(source, Batch):
            return Result(Analysis(source))
        return replace(source) if isinstance(source, Result) else self.segmenter(source)

    @overload
    def parse(
        self, words: Iterable[str], *, nbest: None = None, heads: Sequence[int | None] | None = None,
        deprels: Sequence[str | None] | None = None, tags: Sequence[str | None] | None = None,
        beam: int | None = None, confidence: bool = False,
    ) -> Sentence: ...  # fmt: skip
    @overload
    def parse(
        self, words: Iterable[str], *, nbest: int, heads: Sequence[int | None] | None = None,
        deprels: Sequence[str | None] | None = None, tags: Sequence[str | None] | None = None,
        beam: int | None = None, confidence: bool = False,
    ) -> list[Sentence]: ...  # fmt: skip
    def parse(
        self, words: Iterable[str], *, nbest: int | None = None, heads: Sequence[int | None] | None = None,
        deprels: Sequence[str | None] | None = None, tags: Sequence[str | None] | None = None,
        beam: int | None = None, confidence: bool = False,
    ) -> Sentence | list[Sentence]:  # fmt: skip
        """Analyse one sentence's words, which are never split or merged.

        Any `heads` and `deprels` that are not None are kept. With `nbest`, return up to that many distinct analyses,
        best first. Only models of the paper's kind read `tags`.
        """
        batch = arguments.batch_of([arguments.word_list(words)])
        count = len(batch.words)
        request = arguments.request(beam, confidence, tags, count)
        if heads is not None or deprels is not None:
            parser = self.require("parser", "keeping arcs")
            arcs = arguments.head_list(heads, count), arguments.label_list("deprels", deprels, count)
            request = request._replace(constraints=[Constraints(parser, *arcs)] if count else None)
        if nbest is None:
            return Sentence(next(values_of(self.annotate(batch, request))))
        sentences = []
        for result in self.annotate_alternatives(batch, request, nbest):
            sentence = Sentence(next(values_of(result)))
            sentence.rank, sentence.probability = result.alternative or (None, None)
            sentences.append(sentence)
        return sentences

    def chunk(
        self, words: Iterable[str], *, tags: Sequence[str | None] | None = None, beam: int | None = None,
        confidence: bool = False, column: str | None = None,
    ) -> list[Chunk]:  # fmt: skip
        """One sentence's chunks. Each covers words[chunk.start:chunk.end]. `column` chooses among span heads."""
        column = self.require("chunker", "chunking", column).column
        batch = arguments.batch_of([arguments.word_list(words)])
        request = arguments.request(beam, confidence, tags, len(batch.words), words=False, spans=(column,))
        return self.annotate(batch, request).analysis.spans[column].chunks()

    def __call__(
        self, text: str, *, beam: int | None = None, confidence: bool = False, one_sentence: bool = False
    ) -> Doc:
        """Split raw text into sentences and words, and analyse them."""
        if isinstance(text, list | tuple):
            raise TypeError("pass a string of text; for a list of words use nlp.parse, and for many texts nlp.pipe")
        return self._docs([arguments.check_text(text)], arguments.request(beam, confidence), one_sentence)[0]

    @overload
    def pipe(  # type: ignore[overload-overlap]
        self, items: Iterable[str], *, threads: int = 1, beam: int | None = None, confidence: bool = False,
        one_sentence: bool = False, as_tuples: Literal[False] = False,
    ) -> Iterator[Doc]: ...  # fmt: skip
    @overload
    def pipe(
        self, items: Iterable[Sequence[str]], *, threads: int = 1, beam: int | None = None, confidence: bool = False,
        one_sentence: bool = False, as_tuples: Literal[False] = False,
    ) -> Iterator[Sentence]: ...  # fmt: skip
    @overload
    def pipe[Context](  # type: ignore[overload-overlap]
        self, items: Iterable[tuple[str, Context]], *, threads: int = 1, beam: int | None = None,
        confidence: bool = False, one_sentence: bool = False, as_tuples: Literal[True],
    ) -> Iterator[tuple[Doc, Context]]: ...  # fmt: skip
    @overload
    def pipe[Context](
        self, items: Iterable[tuple[Sequence[str], Context]], *, threads: int = 1, beam: int | None = None,
        confidence: bool = False, one_sentence: bool = False, as_tuples: Literal[True],
    ) -> Iterator[tuple[Sentence, Context]]: ...  # fmt: skip
    def pipe(
        self, items: Iterable[Any], *, threads: int = 1, beam: int | None = None, confidence: bool = False,
        one_sentence: bool = False, as_tuples: bool = False,
    ) -> Iterator[Any]:  # fmt: skip
        """Lazily, and in order: a Doc for each text and a Sentence for each list of words.

        With `as_tuples` each item comes in a pair with any context, and so does its result.
        """
        work = partial(self._objects, request=arguments.request(beam, confidence), one_sentence=one_sentence)
        return piping.results(work, items, limits.check_count("threads", threads, limits.THREADS), as_tuples)

    @overload
    def split(self, text: str) -> list[SentenceText]: ...  # type: ignore[overload-overlap]
    @overload
    def split(self, text: Iterable[str]) -> Iterator[list[SentenceText]]: ...
    def split(self, text: str | Iterable[str]) -> list[SentenceText] | Iterator[list[SentenceText]]:
        """A text's sentences, without analysing them. Many texts give a list each, lazily and faster."""
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            return self._sentence_texts([text])[0]
        return piping.results(self._sentence_texts, text)

    def table(
        self, texts: Iterable[str | None], ids: Iterable[Any] | None = None, *, threads: int = 1,
        beam: int | None = None, confidence: bool = False, one_sentence: bool = False,
    ) -> "pyarrow.Table":  # noqa: UP037  # fmt: skip
        """A row for each word. Its `doc` is the text's id or, without ids, the text's index from 0."""
        with needing_extra("arrow", "nlp.table"):
            from .tables import word_table

        request = arguments.request(beam, confidence, spans=())
        threads = limits.check_count("threads", threads, limits.THREADS)
        annotate = partial(self.annotate_documents, request=request, one_sentence=one_sentence, threads=threads)
        return word_table(annotate, texts, ids)

    def _objects(self, items: list[Any], request: Request, one_sentence: bool) -> list[Doc | Sentence]:
        texts = [arguments.check_text(item) for item in items if isinstance(item, str)]
        word_lists = [arguments.word_list(item) for item in items if not isinstance(item, str)]
        docs = iter(self._docs(texts, request, one_sentence) if texts else ())
        sentences = map(
            Sentence, values_of(self.annotate(arguments.batch_of(word_lists), request)) if word_lists else ()
        )
        return [next(docs) if isinstance(item, str) else next(sentences) for item in items]

    def _docs(self, texts: list[str], request: Request, one_sentence: bool) -> list[Doc]:
        docs = [Doc(text, []) for text in texts]
        for result in self.annotate_documents(enumerate(texts), request, one_sentence):
            for origin, values in zip(result.origins or (), values_of(result), strict=True):
                docs[origin.document].sentences.append(Sentence(values))
        return docs

    def _sentence_texts(self, texts: list[Any]) -> list[list[SentenceText]]:
        found: list[list[SentenceText]] = [[] for _ in texts]
        for result in self.annotate_documents(enumerate(map(arguments.check_text, texts)), SPLITTING_ONLY):
            texts_and_places = zip(result.sentence_texts().take(), result.sentence_places() or (), strict=True)
            for origin, (text, (start, end)) in zip(result.origins or (), texts_and_places, strict=True):
                found[origin.document].append(SentenceText(text, start, end))
        return found


def load(model: str | os.PathLike[str] = "en", **unknown: Never) -> Model:
    """Load a bundled model by its name, or a model file by its path."""
    # spacy.load calls the `load` of any installed package, with its own keywords.
    if "vocab" in unknown:
        raise ModelError('beamparse is no spaCy pipeline: make one with spacy.blank("en"), then add_pipe("beamparse")')
    if unknown:
        raise TypeError(f"load takes only a model's name or path, not {', '.join(unknown)}")
    return model_file.read(registry.locate(model), Model)
