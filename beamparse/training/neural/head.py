"""The trainable layers of one head: word vectors to rows of its hidden layer, and those to scores of actions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ...network._scorer import symbol_offsets
from ..settings import Settings
from ..tasks.task import Task
from . import layers
from ._loops import spread_rows, sum_rows
from .layers import Backprop, Noise

SLACK = 64


class HiddenRows(NamedTuple):
    # One for each word in each slot, then the symbols', then slack for vector loads.
    table: np.ndarray
    word_count: int


class HeadNetwork:
    def __init__(self, task: Task, encoder: Settings, normal: Callable[..., np.ndarray], noise: Noise) -> None:
        """`normal(deviation, *shape)` draws starting weights."""
        self.task, self.column, self.noise = task, task.column, noise
        self.system = task.spec.system()
        self.offsets = symbol_offsets(self.system)
        settings, width = task.settings, encoder.width
        self.hidden, self.slot_count = hidden, slots = settings.hidden, len(settings.slots)
        self.slot_mask = self._slot_mask(encoder)
        self.slots = layers.affine(normal((slots * width) ** -0.5, slots * hidden, width) * self.slot_mask)
        self.output = layers.affine(normal(0.3 * hidden**-0.5, len(task.spec.actions), hidden))
        if size := settings.symbol_width:
            vectors = normal(0.1, self.offsets[1] - self.offsets[0], size)
            weights = normal((len(settings.symbols) * size) ** -0.5, len(settings.symbols), size, hidden)
            self.symbols = layers.embedded_symbol_table(normal(0.02, slots, hidden), vectors, weights)
        else:
            self.symbols = layers.symbol_table(normal(0.02, self.offsets[-1], hidden))

    def _slot_mask(self, encoder: Settings) -> np.ndarray:
        """Zero for the weights from attributes that a slot does not read."""
        mask = np.ones((self.slot_count, encoder.width), np.float32)
        for slot, read in self.task.settings.slot_attributes.items():
            for name, offset, width in encoder.attributes:
                mask[self.task.settings.slots.index(slot), offset : offset + width] = name in read
        return mask.repeat(self.hidden, axis=0)

    def nodes(self) -> dict[str, Model]:
        named = {"symbols": self.symbols, "slots": self.slots, "output": self.output}
        return {f"{self.column}/{name}": node for name, node in named.items()}

    def rows(self, vectors: np.ndarray) -> tuple[HiddenRows, Backprop]:
        slots, backprop_slots = self.slots(vectors, True)
        symbols, backprop_symbols = self.symbols(None, True)
        slack_rows = -len(symbols) % self.slot_count + self.slot_count * (SLACK // self.hidden + 1)
        slack = np.zeros((slack_rows, self.hidden), np.float32)
        first_symbol = len(vectors) * self.slot_count

        def backprop(d_table: np.ndarray) -> np.ndarray:
            backprop_symbols(d_table[first_symbol:-slack_rows].copy())
            return backprop_slots(d_table[:first_symbol].reshape(len(vectors), -1))

        return HiddenRows(np.concatenate([slots.reshape(-1, self.hidden), symbols, slack]), len(vectors)), backprop

    def hidden_layer(self, rows: HiddenRows, features: np.ndarray) -> tuple[np.ndarray, Backprop]:
        """The hidden layer of states, and the pass back to the table of rows."""
        slots = self.slot_count
        first_symbol, words = rows.word_count * slots, features[:, :slots]
        chosen = np.empty_like(features)
        chosen[:, :slots] = np.where(words < 0, first_symbol, words * slots) + np.arange(slots)
        chosen[:, slots:] = first_symbol + self.offsets[:-1] + features[:, slots:]
        hidden, backprop_activation = layers.relu(sum_rows(rows.table, chosen))

        def backprop(d_hidden: np.ndarray) -> np.ndarray:
            d_table = np.zeros_like(rows.table)
            spread_rows(d_table, chosen, backprop_activation(d_hidden))
            return d_table

        return hidden, backprop

    def score(self, rows: HiddenRows, features: np.ndarray, dropout: float = 0) -> tuple[np.ndarray, Backprop]:
        hidden, backprop_hidden = self.hidden_layer(rows, features)
        backprop_drop = self.noise.drop(hidden, dropout)
        scores, backprop_output = self.output(hidden, True)
        return scores, lambda d_scores: backprop_hidden(backprop_drop(backprop_output(d_scores)))
