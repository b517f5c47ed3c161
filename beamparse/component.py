"""One trained network with its transition system, ready to run. It never changes once built."""

import math
from typing import NamedTuple

import numpy as np

from ._beam import Search
from ._decoder import Decoder
from ._lemma_cues import Surroundings, label_codes
from ._lemmas import Lemmatizer
from ._lexicon import Lexicon
from ._strings import Strings
from .network._dense import Dense
from .network._encoder import Encoder
from .network._scorer import NeuralScorer, Perceptron, Scorer
from .spec import WINDOWS, Spec

Arrays = dict[str, np.ndarray]
# The places in a decoder's results.
HEAD, ACTION, FIRST_TAG = 0, 1, 2


class Batch(NamedTuple):
    """Words, with the index at which each sentence starts and, last, their number."""

    words: Strings
    bounds: np.ndarray
    hints: np.ndarray | None = None
    given: np.ndarray | None = None

    @staticmethod
    def of(sentences: list[list[str]]) -> "Batch":
        words: list[str] = []
        bounds = [0]
        for sentence in sentences:
            words += sentence
            bounds.append(len(words))
        return Batch(Strings.of(words), np.array(bounds, np.int32))

    def sentence(self, index: int) -> "Batch":
        start, end = self.bounds[index : index + 2]
        return Batch(self.words.at(self.words.spans[start:end]), np.array([0, end - start], np.int32))


class Column(NamedTuple):
    """Word i has the value values[ids[i]]."""

    values: Strings
    ids: np.ndarray

    @staticmethod
    def of(values: list[str]) -> "Column":
        return Column(Strings.of(values), np.arange(len(values), dtype=np.int32))

    def take(self, start: int = 0, end: int | None = None) -> list[str]:
        return self.values.take(self.ids, start, end)


class Component:
    def __init__(self, spec: Spec, arrays: Arrays) -> None:
        spec.check()
        self.spec, self.arrays = spec, arrays
        self.attributes = spec.word_attributes(arrays["keys"])
        self.encoder: Encoder | None = None
        self.scorer: Scorer
        if spec.templates:
            weights = np.zeros(spec.table_size, np.float32)
            weights[arrays["places"]] = arrays["weights"]
            self.scorer = Perceptron(spec.system(), spec.templates, len(spec.attributes), weights)
        else:
            sizes = spec.tagger_sizes()
            self.encoder = Encoder(
                arrays["embeddings"],
                arrays.get("embeddings.scale"),
                [(offset, width) for _, offset, width in spec.attributes],
                [self._dense(f"layer{i}", WINDOWS[kind]) for i, kind in enumerate(spec.layers)],
                self._dense("slots"),
                self._dense("taggers") if sizes else None,
                sizes,
            )
            output = self._dense("output")
            self.scorer = NeuralScorer(spec.system(), arrays["symbols"], output, spec.activation == "cube")
        # A chunk's label comes at its end, so its column shows each word's kind of action too.
        names = [f"{kind}-{label}" for kind, label in spec.actions] if spec.task == "chunker" else spec.labels()
        self.action_labels = Strings.of(names)
        self.tag_labels = {column: Strings.of(labels) for column, labels in spec.taggers.items()}
        self.hint_numbers = {label: number for number, label in enumerate(spec.hint_labels)}
        self.lemmatizer = None
        if spec.lemma_guesses:
            lexicon = Lexicon(spec.lemma_rules, arrays["lexicon.keys"], arrays["lexicon.rules"])
            self.lemmatizer = Lemmatizer(lexicon, spec.lexicon_format)
            self.label_codes = label_codes(spec.labels() if spec.task == "parser" else [])
        # Building a decoder checks that the parts fit each other.
        self.columns(Batch.of([]), self.decoder(Batch.of([])).best())

    def _dense(self, name: str, window: int = 1) -> Dense:
        quantisation = (self.arrays.get(f"{name}.{part}") for part in ("scale", "input_step", "input_zero"))
        return Dense(self.arrays[name], self.arrays[f"{name}.bias"], window, *quantisation)

    def decoder(self, batch: Batch, beam: int | None = None, prune: bool = True, merge: bool = True) -> Decoder:
        margin = self.spec.margin if prune and self.spec.margin else math.inf
        normalise = self.spec.objective == "local" and not self.spec.templates
        search = Search(self.scorer, self.spec.beam if beam is None else beam, margin, merge, normalise)
        return Decoder(self.attributes, self.encoder, search, *batch)

    def columns(self, batch: Batch, results: np.ndarray) -> dict[str, Column]:
        """Name a decoder's results, and turn lemma rules into lemmas."""
        columns = {self.spec.column: Column(self.action_labels, results[:, ACTION])}
        for place, (name, labels) in enumerate(self.tag_labels.items(), FIRST_TAG):
            columns[name] = Column(labels, results[:, place])
        if self.lemmatizer:
            zeros = np.zeros(len(results), np.int32)
            upos, xpos, feats = (columns[name].ids if name in columns else zeros for name in ("upos", "xpos", "feats"))
            heads, actions, guesses = results[:, HEAD], results[:, ACTION], results[:, -1]
            words = Surroundings(batch.words, batch.bounds, upos, xpos, feats, heads, actions, self.label_codes)
            lemmas = self.lemmatizer(words, guesses)
            columns["lemma"] = Column(lemmas, np.arange(len(lemmas), dtype=np.int32))
        return columns
