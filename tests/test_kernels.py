"""The layer that every network is built from. kernels.c checks other processors' sets."""

import numpy as np
import pytest

import beamparse
from beamparse.kernels import _dense

each_set = pytest.mark.parametrize("name", _dense.instruction_sets())


def plain_layer(weights):
    """Its inputs are their own bytes, and its outputs the integer sums plus one."""
    ones, zeros = np.ones(len(weights), np.float32), np.zeros(weights.shape[1], np.float32)
    return _dense.Dense(weights, ones, 1, ones, zeros + 1, zeros)


def exact(weights, values):
    return values.astype(np.int64) @ weights.T.astype(np.int64) + 1


@each_set
@pytest.mark.parametrize(("inputs", "outputs"), [(5, 3), (100, 70), (64, 130)])
def test_each_set_multiplies_exactly(name, inputs, outputs, monkeypatch):
    monkeypatch.setenv("BEAMPARSE_ISA", name)
    random = np.random.default_rng(0)
    weights = random.choice([-63, -1, 5, 63], (outputs, inputs)).astype(np.int8)
    for layer in plain_layer(weights), plain_layer(weights.astype(np.float32)):
        for rows in *range(1, 19), 131:
            values = random.choice([0, 1, 254, 255], (rows, inputs)).astype(np.float32)
            assert np.array_equal(layer(values), exact(weights, values))


@each_set
@pytest.mark.parametrize("size", [31, 32, 33, 63])
def test_the_largest_and_least_sums_do_not_overflow(name, size, monkeypatch):
    # Eight weights of 32 are the most that AVX2 may add up in 16 bits.
    monkeypatch.setenv("BEAMPARSE_ISA", name)
    signs = np.vstack([np.ones(48), -np.ones(48), np.random.default_rng(0).choice([-1, 1], (30, 48))])
    weights, values = (size * signs).astype(np.int8), 255 * np.vstack([signs > 0, signs < 0]).astype(np.float32)
    assert np.array_equal(plain_layer(weights)(values), exact(weights, values))


def test_a_layer_keeps_the_set_that_it_was_built_with(monkeypatch):
    weights, values = np.full((40, 20), 7, np.int8), np.full((3, 20), 9, np.float32)
    layers = []
    for name in _dense.instruction_sets():
        monkeypatch.setenv("BEAMPARSE_ISA", name)
        layers.append(plain_layer(weights))
    assert [layer.instruction_set for layer in layers] == _dense.instruction_sets()
    assert all(np.array_equal(layer(values), exact(weights, values)) for layer in layers)


def test_an_unknown_set_is_refused_with_the_known_ones(monkeypatch):
    monkeypatch.setenv("BEAMPARSE_ISA", "mmx")
    with pytest.raises(beamparse.BeamparseError, match="'mmx', but this processor runs only portable"):
        beamparse.load("en")
