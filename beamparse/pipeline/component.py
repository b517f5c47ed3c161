"""One trained network, ready to run: an encoder with its taggers and heads. It never changes once built."""

import numpy as np

from ..base._strings import Strings
from ..network._encoder import Encoder
from ..network._lemma_cues import Surroundings, label_codes
from ..network._lemmas import Lemmatizer
from ..network._lexicon import Lexicon
from ..network._taggers import Taggers
from ..structures.batch import Arrays, Batch, Column, part_of
from ._decoder import Decoder
from .head import Choices, Head, dense
from .spec import WINDOWS, Spec
from .tasks import Output


class Component:
    def __init__(self, spec: Spec, arrays: Arrays) -> None:
        """A head's arrays have its column before their names, as in "deprel/output"."""
        spec.check()
        self.spec, self.arrays = spec, arrays
        self.attributes = spec.word_attributes(arrays["keys"])
        self.encoder = None if spec.is_perceptron else _encoder(spec, arrays)
        self.heads = {
            head.column: Head(head, part_of(arrays, head.column), len(spec.attributes)) for head in spec.heads
        }
        self.tree_head = next((head for head in self.heads.values() if head.output is Output.TREE), None)
        self.taggers = Taggers(dense(arrays, "taggers"), sizes) if (sizes := spec.tagger_sizes()) else None
        self.tag_labels = {column: Strings.of(labels) for column, labels in spec.taggers.items()}
        self.hint_numbers = {label: number for number, label in enumerate(spec.hint_labels)}
        self.lemmatizer = None
        if spec.lemma_guesses:
            lexicon = Lexicon(spec.lemma_rules, arrays["lexicon.keys"], arrays["lexicon.rules"])
            self.lemmatizer = Lemmatizer(lexicon, spec.lexicon_format)
            self.label_codes = label_codes(self.tree_head.spec.labels() if self.tree_head else [])
        # A run checks that the parts fit each other.
        self.decoder(Batch.of([])).best([head.search() for head in self.heads.values()], self.taggers)

    def decoder(self, batch: Batch) -> Decoder:
        return Decoder(self.attributes, self.encoder, *batch)

    def tag_columns(self, tags: np.ndarray) -> dict[str, Column]:
        """Name the taggers' rows. A last one for lemma rules is left over."""
        return {name: Column(labels, tags[row]) for row, (name, labels) in enumerate(self.tag_labels.items())}

    def lemmas(self, batch: Batch, columns: dict[str, Column], guesses: np.ndarray, tree: Choices | None) -> Column:
        assert self.lemmatizer
        zeros = np.zeros(len(guesses), np.int32)
        labels = {name: column.ids for name, column in columns.items() if column.ids is not None}
        upos, xpos, feats = (labels.get(name, zeros) for name in ("upos", "xpos", "feats"))
        heads, actions = tree or (zeros, zeros)
        words = Surroundings(batch.words, batch.bounds, upos, xpos, feats, heads, actions, self.label_codes)
        return Column(self.lemmatizer(words, guesses))


def _encoder(spec: Spec, arrays: Arrays) -> Encoder:
    places = [(offset, width) for _, offset, width in spec.attributes]
    layers = [dense(arrays, f"layer{number}", WINDOWS[kind]) for number, kind in enumerate(spec.layers)]
    return Encoder(arrays["embeddings"], arrays.get("embeddings.scale"), places, layers)
