"""A spaCy component: nlp.add_pipe("beamparse") sets tags, lemmas, heads and labels on spaCy's own tokens."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, MORPH, POS, SENT_START, TAG
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.pipeline.dep_parser import parser_score
from spacy.pipeline.lemmatizer import lemmatizer_score
from spacy.pipeline.morphologizer import morphologizer_score
from spacy.pipeline.tagger import tagger_score
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from .base.errors import ModelError

# spaCy imports this module whenever it makes a pipeline, so the rest of beamparse waits until it is used.
if TYPE_CHECKING:
    from .model import Model
    from .structures.analysis import Analysis
    from .structures.batch import Column

ATTRIBUTES = {"lemma": LEMMA, "upos": POS, "xpos": TAG, "feats": MORPH, "deprel": DEP}
MODEL_FILE = "model.beamparse"
# Labels that only spaCy's own English parser gives.
SPACY_LABELS = {"attr", "dobj", "pobj", "poss", "prep"}
ARC_KINDS = ("left", "right")
# Each score's share of a pipeline's total. None keeps a score out of `spacy train`'s table.
SCORE_WEIGHTS = {
    **dict.fromkeys(["tag_acc", "pos_acc", "morph_acc", "lemma_acc", "dep_uas", "dep_las"], 1 / 6),
    **dict.fromkeys(["morph_per_feat", "dep_las_per_type", "sents_p", "sents_r"], None),
    "sents_f": 0.0,
}
Phrases = Iterator[tuple[int, int, int]]
# Takes a component's name, the component, the documents that failed and the error.
ErrorHandler = Callable[[str, Any, list[Doc], Exception], object]


@dataclass
class NounChunks:
    """Finds `doc.noun_chunks` in Universal Dependencies trees, where spaCy's own finder sees only the subjects."""

    spacy_finder: Callable[[Doc | Span], Phrases] | None

    @staticmethod
    def around(finder: Callable[[Doc | Span], Phrases] | None) -> NounChunks:
        return finder if isinstance(finder, NounChunks) else NounChunks(finder)

    def __call__(self, doclike: Doc | Span) -> Phrases:
        from .structures.phrases import noun_phrases
        from .structures.trees import children

        doc = doclike.doc
        if not doc.has_annotation("DEP"):
            raise ValueError("noun_chunks needs a parsed document: run the pipeline on it first")
        labels = [token.dep_ for token in doc]
        if self.spacy_finder and SPACY_LABELS.intersection(labels):
            yield from self.spacy_finder(doclike)
            return
        heads = [0 if token.head.i == token.i else token.head.i + 1 for token in doc]
        for _, start, end, _ in noun_phrases([token.pos_ for token in doc], children(heads), labels):
            # White space hangs from a neighbour, but is no part of its phrase.
            words = [token.i for token in doc[start:end] if not token.is_space]
            if words and doclike[0].i <= words[0] and words[-1] <= doclike[-1].i:
                yield words[0], words[-1] + 1, doc.vocab.strings.add("NP")


class Parser:
    def __init__(self, name: str, source: str, beam: int | None, error_handler: ErrorHandler) -> None:
        self.name, self.source, self.beam, self._error_handler = name, source, beam, error_handler
        self._model: Model | None = None

    @property
    def loaded(self) -> Model:
        """Loaded on first use: a saved pipeline brings its own copy, and the original may be gone."""
        if self._model is None:
            from .model import load

            self._model = load(self.source)
        return self._model

    @property
    def labels(self) -> tuple[str, ...]:
        """The dependency labels that a document may get."""
        try:
            spec = self.loaded.require("parser", "the spaCy component").spec
        except ModelError:
            # spaCy asks before a saved pipeline has brought its copy. A real fault shows on the first document.
            return ()
        kinds_and_labels = zip((kind for kind, _ in spec.actions), spec.labels(), strict=True)
        return tuple(sorted({label for kind, label in kinds_and_labels if kind in ARC_KINDS} | {"ROOT", "dep"}))

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, min(batch_size, 256)):
            try:
                # A tag's number means nothing to a vocabulary that has not seen its string.
                for _, sharing_vocab in groupby(batch, lambda doc: doc.vocab):
                    self._annotate(list(sharing_vocab))
            except Exception as error:
                self._error_handler(self.name, self, batch, error)
            else:
                yield from batch

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """What spaCy's own tagger, morphologizer, lemmatizer and parser would report."""
        examples = list(examples)
        scorers = tagger_score, morphologizer_score, lemmatizer_score, parser_score
        return {name: value for scorer in scorers for name, value in scorer(examples, **settings).items()}

    def _annotate(self, docs: list[Doc]) -> None:
        from .pipeline.request import Request
        from .text.alignment import GivenTokens, sentences_of

        model = self.loaded
        model.require("parser", "the spaCy component")
        given = [
            GivenTokens(_text(doc), *doc.to_array(["IDX", "LENGTH", SENT_START]).astype(np.int64).T) for doc in docs
        ]
        batch, places = sentences_of(given, model.segmenter if "segmenter" in model.components else None)
        analysis = model.annotate(batch, Request(self.beam, spans=())).analysis
        starts = np.cumsum([0, *map(len, docs)])
        names, table = self._table(docs[0], analysis, places, starts)
        for doc, (start, end) in zip(docs, pairwise(starts.tolist()), strict=True):
            doc.noun_chunks_iterator = NounChunks.around(doc.noun_chunks_iterator)
            if end > start:
                doc.from_array(names, table[start:end])

    def _table(
        self, doc: Doc, analysis: Analysis, places: np.ndarray, starts: np.ndarray
    ) -> tuple[list[int], np.ndarray]:
        """A row for every token. `places` tells which tokens were parsed: the others are white space."""
        heads, bounds = np.asarray(analysis.heads), analysis.batch.bounds
        columns = {name: column for name, column in analysis.columns.items() if name in ATTRIBUTES}
        table = np.zeros((starts[-1], len(columns) + 1), np.uint64)
        for place, (name, column) in enumerate(columns.items(), 1):
            table[:, place] = _code(doc, name, {"upos": "SPACE", "xpos": "_SP", "deprel": "dep"}.get(name, "_"))
            table[places, place] = _codes(doc, name, column)
        # White space hangs from the word before it, or at a document's start from the word after it.
        tokens = np.arange(starts[-1])
        owners = starts.searchsorted(tokens, "right") - 1
        before = places.searchsorted(tokens, "right") - 1
        known = np.append(places, -1)
        parents = np.where(known[before] >= starts[owners], known[before], known[before + 1])
        parents = np.where((parents >= starts[owners]) & (parents < starts[owners + 1]), parents, starts[owners])
        parents[places] = np.where(heads > 0, places[bounds[:-1].repeat(np.diff(bounds)) + heads - 1], places)
        table[:, 0] = (parents - tokens).astype(np.uint64)
        table[parents == tokens, 1 + list(columns).index("deprel")] = doc.vocab.strings.add("ROOT")
        return [HEAD, *(ATTRIBUTES[name] for name in columns)], table

    def to_bytes(self, **_: Any) -> bytes:
        return self.loaded.to_bytes()

    def from_bytes(self, data: bytes, **_: Any) -> Parser:
        from .model import Model

        self._model = Model.from_bytes(data)
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.loaded.save(Path(path, MODEL_FILE))

    def from_disk(self, path: str | Path, **_: Any) -> Parser:
        from .model import load

        self._model = load(Path(path, MODEL_FILE))
        return self


def _text(doc: Doc) -> str:
    # Doc.text makes a Token object for every token.
    strings = doc.vocab.strings
    return "".join(
        [strings[orth] + " " if space else strings[orth] for orth, space in doc.to_array(["ORTH", "SPACY"]).tolist()]
    )


def _codes(doc: Doc, name: str, column: Column) -> np.ndarray:
    if column.ids is None:
        return np.array([_code(doc, name, value) for value in column.take()], np.uint64)
    used, ids = np.unique(column.ids, return_inverse=True)
    return np.array([_code(doc, name, value) for value in column.values.take(used)], np.uint64)[ids]


def _code(doc: Doc, column: str, value: str) -> int:
    if column == "feats":
        return doc.vocab.morphology.add(value)
    if column == "upos":
        # spaCy's parts of speech are a closed set.
        return IDS.get(value, IDS["X"])
    return 0 if column == "lemma" and value == "_" else doc.vocab.strings.add(value)


@Language.factory(
    "beamparse",
    default_config={"model": "en", "beam": None},
    assigns=["token.lemma", "token.pos", "token.tag", "token.morph", "token.head", "token.dep", "doc.sents"],
    default_score_weights=SCORE_WEIGHTS,
)
def make_component(nlp: Language, name: str, model: str, beam: int | None) -> Parser:
    # Documents take this from their vocabulary, also when they come back from another process or from a file.
    nlp.vocab.get_noun_chunks = NounChunks.around(nlp.vocab.get_noun_chunks)
    return Parser(name, model, beam, nlp.default_error_handler)
