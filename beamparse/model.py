"""A loaded model. It never changes, so any number of threads may share it."""

import os
from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import partial
from itertools import chain, pairwise
from typing import Any, TypeVar, overload

from . import arguments, limits, model_file
from .analysis import Analyser, NoAnalyser, Request
from .chunks import Chunk
from .component import Batch, Component
from .constraints import Constraints
from .document import Doc, Origin, Sentence
from .errors import ModelError
from .formats import conllu
from .text.passages import Passage, cut_passages
from .text.segmenter import Segmenter

# Enough work to hide a call's overhead, and little enough to stay in the cache.
BATCH_CHARACTERS = 20_000
CHARACTERS_A_WORD = 5
PLAIN = Request()
Item = TypeVar("Item")


class Model:
    def __init__(self, components: dict[str, Component], card: dict[str, Any]) -> None:
        self.components, self.card = components, card
        main = next((components[task] for task in ("parser", "chunker", "tagger") if task in components), None)
        self.analyser = Analyser(main, components.get("tagger")) if main else NoAnalyser()
        self._segmenter = Segmenter(components["segmenter"]) if "segmenter" in components else None

    @staticmethod
    def from_bytes(data: bytes) -> "Model":
        return model_file.read(bytes(data), Model)

    def to_bytes(self) -> bytes:
        return model_file.to_bytes(self.components, self.card)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, replacing any old file in one step."""
        from .formats.streams import open_output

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

    def require(self, task: str, purpose: str) -> Component:
        if task not in self.components:
            raise ModelError(f"{purpose} needs a {task}, but this model is a {' and '.join(self.components)}")
        return self.components[task]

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
        request = _request(count, beam, confidence, tags)
        if heads is not None or deprels is not None:
            spec = self.require("parser", "keeping arcs").spec
            arcs = arguments.head_list(heads, count), arguments.label_list("deprels", deprels, count)
            request = request._replace(constraints=[Constraints(spec, *arcs)] if count else None)
        if nbest is None:
            return Sentence(self.analyser.best(batch, request), 0, 0, count)
        sentences = []
        for rank, (analysis, probability) in enumerate(self.analyser.alternatives(batch, request, nbest), 1):
            sentences.append(Sentence(analysis, 0, 0, count))
            sentences[-1].rank, sentences[-1].probability = rank, probability
        return sentences

    def chunk(
        self, words: Iterable[str], *, tags: Sequence[str | None] | None = None, beam: int | None = None,
        confidence: bool = False,
    ) -> list[Chunk]:  # fmt: skip
        """One sentence's chunks. Each covers words[chunk.start:chunk.end]."""
        self.require("chunker", "chunking")
        batch = arguments.batch_of([arguments.word_list(words)])
        count = len(batch.words)
        return self.analyser.best(batch, _request(count, beam, confidence, tags)).chunks(0, count)

    def __call__(self, text: str, *, beam: int | None = None, confidence: bool = False) -> Doc:
        """Split raw text into sentences and words, and analyse them."""
        if isinstance(text, list | tuple):
            raise TypeError("pass a string of text; for a list of words use nlp.parse, and for many texts nlp.pipe")
        return self._docs([arguments.check_text(text)], Request(beam, confidence))[0]

    @overload
    def pipe(  # type: ignore[overload-overlap]
        self, items: Iterable[str], *, threads: int = 1, beam: int | None = None, confidence: bool = False
    ) -> Iterator[Doc]: ...
    @overload
    def pipe(
        self, items: Iterable[Sequence[str]], *, threads: int = 1, beam: int | None = None, confidence: bool = False
    ) -> Iterator[Sentence]: ...
    def pipe(
        self, items: Iterable[Any], *, threads: int = 1, beam: int | None = None, confidence: bool = False
    ) -> Iterator[Doc | Sentence]:
        """Lazily, and in order: a Doc for each text and a Sentence for each list of words."""
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise TypeError(f"pass an iterable of texts or of word lists, not {type(items).__name__}")
        limits.check_count("threads", threads, limits.THREADS)
        work, batches = partial(self._until_fault, request=Request(beam, confidence)), _batches(map(_sized, items))
        if threads == 1:
            return _raising(map(work, batches))
        from .parallel import ordered_map

        return _raising(ordered_map(work, batches, threads))

    def _until_fault(self, items: list[Any], request: Request) -> tuple[list[Doc | Sentence], Exception | None]:
        """A bad item does not cost the results of those before it."""
        try:
            return self._results(items, request), None
        except (TypeError, ValueError):
            results: list[Doc | Sentence] = []
        for item in items:
            try:
                results += self._results([item], request)
            except (TypeError, ValueError) as error:
                return results, error
        return results, None

    def _results(self, items: list[Any], request: Request) -> list[Doc | Sentence]:
        texts = [arguments.check_text(item) for item in items if isinstance(item, str)]
        word_lists = [arguments.word_list(item) for item in items if not isinstance(item, str)]
        docs = iter(self._docs(texts, request) if texts else ())
        sentences = iter(self._sentences(arguments.batch_of(word_lists), request) if word_lists else ())
        return [next(docs) if isinstance(item, str) else next(sentences) for item in items]

    def _sentences(self, batch: Batch, request: Request, origins: Sequence[Origin] = ()) -> list[Sentence]:
        analysis = self.analyser.best(batch, request)
        bounds = enumerate(pairwise(batch.bounds.tolist()))
        return [Sentence(analysis, i, start, end, origins[i] if origins else None) for i, (start, end) in bounds]

    def _docs(self, texts: list[str], request: Request) -> list[Doc]:
        docs, segmenter = [Doc(text, []) for text in texts], self.segmenter
        for group in _batches(self._passages(docs)):
            found = segmenter([passage for passage, *_ in group])
            origins, owners, at = [], [], 0
            for (passage, doc, number, start), (first, end) in zip(
                group, pairwise(found.passage_bounds.tolist()), strict=True
            ):
                for header in conllu.passage_headers(number, end - first, passage.starts_paragraph):
                    origins.append(Origin(found, start - at, header))
                    owners.append(doc)
                at += len(passage.text)
            for doc, sentence in zip(owners, self._sentences(found.batch, request, origins), strict=True):
                doc.sentences.append(sentence)
        return docs

    def _passages(self, docs: list[Doc]) -> Iterator[tuple[tuple[Passage, Doc, int, int], int]]:
        """Each passage with its document, its number and its start there, and then its size."""
        for doc in docs:
            start = 0
            for number, passage in enumerate(chain.from_iterable(cut_passages([doc.text], self.segmenter.find_cut)), 1):
                yield (passage, doc, number, start), len(passage.text)
                start += len(passage.text)


def _request(count: int, beam: int | None, confidence: bool, tags: Sequence[str | None] | None) -> Request:
    if tags is None:
        return Request(beam, confidence) if beam is not None or confidence else PLAIN
    given = [tag or "_" for tag in arguments.label_list("tags", tags, count)]
    return Request(beam, confidence, {"upos": given, "xpos": given})


def _sized(item: Any) -> tuple[Any, int]:
    if isinstance(item, list):
        # A copy, since the caller may reuse its list before the batch is full.
        return item[:], CHARACTERS_A_WORD * len(item)
    if isinstance(item, Iterator):
        return _sized(list(item))
    return item, len(item) * (1 if isinstance(item, str) else CHARACTERS_A_WORD) if isinstance(item, Sized) else 0


def _raising(batches: Iterable[tuple[list[Item], Exception | None]]) -> Iterator[Item]:
    count = 0
    for results, error in batches:
        yield from results
        count += len(results)
        if error:
            error.add_note(f"The fault is in the item at index {count}. Each item is a text or a list of words.")
            raise error


def _batches(sized_items: Iterable[tuple[Item, int]]) -> Iterator[list[Item]]:
    batch, total = [], 0
    for item, size in sized_items:
        batch.append(item)
        total += size + 20
        if total >= BATCH_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def load(model: str | os.PathLike[str] = "en") -> Model:
    """Load a bundled model by its name, or a model file by its path."""
    return model_file.read(model_file.locate(model), Model)
