"""The trainable layers, as thinc models. network/_encoder.pyx and _scorer.pyx compute the same at inference."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Linear, Model, NumpyOps

from ._loops import scan, spread_rows, sum_rows

Backprop = Callable[[np.ndarray], Any]
OPS = NumpyOps(use_blis=False)


class Words(NamedTuple):
    """A row for each word of several sentences."""

    data: np.ndarray
    lengths: np.ndarray


class Noise:
    """All of a network's randomness, so that a seed repeats a run."""

    def __init__(self) -> None:
        self.reseed([0])

    def reseed(self, seed: list[int], strength: float = 1) -> None:
        """`strength` multiplies every dropout rate."""
        self.random, self.strength = np.random.default_rng(seed), strength
        self.masks: dict[float, np.ndarray] = {}

    def drop(self, values: np.ndarray, rate: float) -> Backprop:
        """Apply dropout in place, and return the backward pass."""
        rate *= self.strength
        if not rate:
            return lambda gradient: gradient
        # Drawing a fresh mask costs as much as a layer, so masks are cut from one long draw.
        if len(self.masks.get(rate, ())) < 2 * values.size + 1:
            kept = self.random.random(4 * values.size + 1, np.float32) >= rate
            self.masks[rate] = kept / np.float32(1 - rate)
        start = self.random.integers(len(self.masks[rate]) - values.size)
        mask = self.masks[rate][start : start + values.size].reshape(values.shape)
        values *= mask
        return lambda gradient: gradient * mask


def affine(weights: np.ndarray) -> Model:
    layer = Linear(*weights.shape)
    layer.ops = OPS
    layer.set_param("W", weights.astype(np.float32))
    layer.set_param("b", np.zeros(len(weights), np.float32))
    return layer


def embed(table: np.ndarray, places: list[tuple[int, int]]) -> Model:
    """Adds each attribute's row at its (offset, width). attrs["gradient"] is sparse: (rows, values)."""
    groups = {place: [column for column, other in enumerate(places) if other == place] for place in places}
    attrs = {"groups": groups, "width": max(map(sum, places))}
    return Model("embed", _embed, params={"E": table}, attrs=attrs, ops=OPS)


def _embed(model: Model, words: Words, is_train: bool) -> tuple[Words, Backprop]:
    table, groups = model.get_param("E"), model.attrs["groups"]
    vectors = np.zeros((len(words.data), model.attrs["width"]), np.float32)
    for (offset, width), columns in groups.items():
        vectors[:, offset : offset + width] += sum_rows(table, words.data[:, columns])[:, :width]

    def backprop(d_vectors: np.ndarray) -> None:
        used, places = np.unique(words.data, return_inverse=True)
        places = places.reshape(words.data.shape).astype(np.int32)
        gradient = np.zeros((len(used), table.shape[1]), np.float32)
        for (offset, width), columns in groups.items():
            spread_rows(gradient, places[:, columns], np.ascontiguousarray(d_vectors[:, offset : offset + width]))
        model.attrs["gradient"] = used, gradient

    return Words(vectors, words.lengths), backprop


def context(kind: str, linear: Model, noise: Noise, dropout: float) -> Model:
    """A residual layer: a convolution over three words, or a gated scan through the sentence."""
    attrs = {"noise": noise, "dropout": dropout, "mix": {"conv": _convolve, "scan": _scan}[kind]}
    return Model(kind, _residual, layers=[linear], attrs=attrs, ops=OPS)


def _residual(model: Model, words: Words, is_train: bool) -> tuple[Words, Backprop]:
    change, backprop_mix = model.attrs["mix"](model.layers[0], words, is_train)
    backprop_drop = model.attrs["noise"].drop(change, model.attrs["dropout"] * is_train)
    change += words.data

    def backprop(d_output: np.ndarray) -> np.ndarray:
        d_input = backprop_mix(backprop_drop(d_output))
        d_input += d_output
        return d_input

    return Words(change, words.lengths), backprop


def _convolve(linear: Model, words: Words, is_train: bool) -> tuple[np.ndarray, Backprop]:
    sums, backprop_linear = linear(OPS.seq2col(words.data, 1, lengths=words.lengths), is_train)
    output, backprop_activation = relu(sums)
    return output, lambda d: OPS.backprop_seq2col(backprop_linear(backprop_activation(d)), 1, lengths=words.lengths)


def _scan(linear: Model, words: Words, is_train: bool) -> tuple[np.ndarray, Backprop]:
    gates, backprop_linear = linear(words.data, is_train)
    output, backprop_scan = scan(gates, words.lengths)
    return output, lambda d_output: backprop_linear(backprop_scan(d_output))


def relu(sums: np.ndarray) -> tuple[np.ndarray, Backprop]:
    slope = sums > 0
    return np.maximum(sums, 0, out=sums), lambda d_output: d_output * slope


def symbol_table(table: np.ndarray) -> Model:
    """Each missing word's and each symbol's share of the hidden layer."""

    def forward(model: Model, _: None, is_train: bool) -> tuple[np.ndarray, Backprop]:
        return model.get_param("table"), lambda d_table: model.inc_grad("table", d_table)

    return Model("symbols", forward, params={"table": table}, ops=OPS)


def embedded_symbol_table(missing: np.ndarray, vectors: np.ndarray, weights: np.ndarray) -> Model:
    """The same table, where symbols share `vectors` and each has its own block of hidden `weights`."""

    def forward(model: Model, _: None, is_train: bool) -> tuple[np.ndarray, Backprop]:
        missing, vectors, weights = map(model.get_param, ("missing", "vectors", "weights"))

        def backprop(d_table: np.ndarray) -> None:
            d_symbols = d_table[len(missing) :].reshape(len(weights), len(vectors), -1)
            model.inc_grad("missing", d_table[: len(missing)])
            model.inc_grad("vectors", (d_symbols @ weights.transpose(0, 2, 1)).sum(axis=0))
            model.inc_grad("weights", vectors.T @ d_symbols)

        return np.concatenate([missing, *(vectors @ weights)]), backprop

    return Model("symbols", forward, params={"missing": missing, "vectors": vectors, "weights": weights}, ops=OPS)
