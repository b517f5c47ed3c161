"""The whole trainable network, and its export as the arrays that inference runs."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ..component import Arrays
from ..network._scorer import symbol_offsets
from ..spec import WINDOWS, Spec
from . import layers
from ._loops import spread_rows, sum_rows
from .layers import Backprop, Words
from .settings import Settings

SLACK = 64


class Encoding(NamedTuple):
    # Rows of the hidden layer: one for each word in each slot, then the symbols', then slack for vector loads.
    table: np.ndarray
    word_count: int
    tag_scores: np.ndarray


class Network:
    def __init__(self, spec: Spec, settings: Settings, rows: int) -> None:
        self.spec, self.settings, self.noise = spec, settings, layers.Noise()
        random = np.random.default_rng(settings.seed)

        def normal(deviation: float, *shape: int) -> np.ndarray:
            return random.standard_normal(shape, np.float32) * np.float32(deviation)

        width, hidden, slots = settings.width, settings.hidden, len(spec.slots)
        self.offsets = symbol_offsets(spec.system())
        places = [(offset, size) for _, offset, size in spec.attributes]
        self.slot_mask = self._slot_mask()
        self.embeddings = layers.embed(normal(0.03, rows, max(size for _, size in places)), places)
        self.linears: dict[str, Model] = {}
        for number, kind in enumerate(spec.layers):
            inputs = width * WINDOWS[kind]
            self.linears[f"layer{number}"] = layers.affine(
                normal(0.7 * inputs**-0.5, 3 * width * width // inputs, inputs)
            )
        self.context = [
            layers.context(kind, linear, self.noise, settings.dropout)
            for kind, linear in zip(spec.layers, self.linears.values(), strict=True)
        ]
        self.linears["slots"] = layers.affine(normal((slots * width) ** -0.5, slots * hidden, width) * self.slot_mask)
        self.linears["output"] = layers.affine(normal(0.3 * hidden**-0.5, len(spec.actions), hidden))
        if spec.tagger_sizes():
            self.linears["taggers"] = layers.affine(normal(0.3 * width**-0.5, sum(spec.tagger_sizes()), width))
        if size := settings.symbol_width:
            vectors = normal(0.1, self.offsets[1] - self.offsets[0], size)
            weights = normal((len(spec.symbols) * size) ** -0.5, len(spec.symbols), size, hidden)
            self.symbols = layers.embedded_symbol_table(normal(0.02, slots, hidden), vectors, weights)
        else:
            self.symbols = layers.symbol_table(normal(0.02, self.offsets[-1], hidden))
        # While this is a dict, each affine layer's input is noted in it.
        self.inputs: Arrays | None = None

    def _slot_mask(self) -> np.ndarray:
        """Zero for the weights from attributes that a slot does not read."""
        mask = np.ones((len(self.spec.slots), self.settings.width), np.float32)
        for slot, read in self.settings.slot_attributes.items():
            for name, offset, width in self.spec.attributes:
                mask[self.spec.slots.index(slot), offset : offset + width] = name in read
        return mask.repeat(self.settings.hidden, axis=0)

    def nodes(self) -> dict[str, Model]:
        return {"embeddings": self.embeddings, "symbols": self.symbols, **self.linears}

    def parameters(self) -> Iterator[tuple[str, np.ndarray]]:
        """The live arrays, under the names that model files give them."""
        endings = {"E": "", "W": "", "table": "", "b": ".bias"}
        for name, node in self.nodes().items():
            for parameter in node.param_names:
                yield name + endings.get(parameter, f".{parameter}"), node.get_param(parameter)

    def export(self) -> Arrays:
        return dict(self.parameters()) | {"symbols": self.symbols.predict(None)}

    def _note(self, name: str, values: np.ndarray) -> None:
        if self.inputs is not None:
            self.inputs[name] = values

    def encode(self, words: Words, is_train: bool) -> tuple[Encoding, Callable[[np.ndarray, np.ndarray], None]]:
        words, backprop_embeddings = self.embeddings(words, is_train)
        steps = [backprop_embeddings, self.noise.drop(words.data, self.settings.dropout * is_train)]
        for number, layer in enumerate(self.context):
            self._note(f"layer{number}", words.data)
            words, backprop_layer = layer(words, is_train)
            steps.append(backprop_layer)
        if self.context:
            steps.append(self.noise.drop(words.data, self.settings.dropout * is_train))
        self._note("slots", words.data)
        self._note("taggers", words.data)
        count, hidden, slot_count = len(words.data), self.settings.hidden, len(self.spec.slots)
        slots, backprop_slots = self.linears["slots"](words.data, is_train)
        symbols, backprop_symbols = self.symbols(None, is_train)
        slack = np.zeros((-len(symbols) % slot_count + slot_count * (SLACK // hidden + 1), hidden), np.float32)
        table = np.concatenate([slots.reshape(-1, hidden), symbols, slack])
        tag_scores, backprop_tags = np.empty((count, 0), np.float32), None
        if "taggers" in self.linears:
            tag_scores, backprop_tags = self.linears["taggers"](words.data, is_train)

        def backprop(d_table: np.ndarray, d_tag_scores: np.ndarray) -> None:
            backprop_symbols(d_table[count * slot_count : len(table) - len(slack)].copy())
            gradient = backprop_slots(d_table[: count * slot_count].reshape(count, -1))
            if backprop_tags:
                gradient += backprop_tags(d_tag_scores)
            for step in reversed(steps):
                gradient = step(gradient)

        return Encoding(table, count, tag_scores), backprop

    def score(self, encoding: Encoding, features: np.ndarray, dropout: float = 0) -> tuple[np.ndarray, Backprop]:
        """The action scores of states, and the pass back to the encoding's table."""
        slots = len(self.spec.slots)
        symbols_start, numbers, words = encoding.word_count * slots, np.arange(slots), features[:, :slots]
        rows = np.empty_like(features)
        rows[:, :slots] = np.where(words < 0, symbols_start, words * slots) + numbers
        rows[:, slots:] = symbols_start + self.offsets[:-1] + features[:, slots:]
        hidden, backprop_activation = layers.activate(sum_rows(encoding.table, rows), self.spec.activation)
        backprop_drop = self.noise.drop(hidden, dropout)
        self._note("output", hidden)
        scores, backprop_output = self.linears["output"](hidden, True)

        def backprop(d_scores: np.ndarray) -> np.ndarray:
            d_table = np.zeros_like(encoding.table)
            spread_rows(d_table, rows, backprop_activation(backprop_drop(backprop_output(d_scores))))
            return d_table

        return scores, backprop
