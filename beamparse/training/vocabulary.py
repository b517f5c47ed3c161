"""Choose the attribute values that get an embedding of their own, and start words from pretrained vectors."""

from typing import NamedTuple

import numpy as np

from ..base.errors import BeamparseError
from ..base.streams import PathLike
from ..network._attributes import Attributes
from ..structures.batch import Batch

# Of a large file of vectors only the commonest words are read.
MOST_VECTORS = 200_000
# The share of its count that a key keeps where it only repeats the word's own row.
REPEATED_WORTH = 0.01


class Vectors(NamedTuple):
    """Pretrained vectors, commonest word first, under the keys of the `lower` attribute."""

    keys: np.ndarray
    values: np.ndarray

    @staticmethod
    def read(path: PathLike) -> Vectors:
        from ..formats.vectors import read_vectors

        words, values = read_vectors(path, MOST_VECTORS)
        batch = Batch.of([words])
        keys = Attributes(["lower"]).keys(batch.words, batch.bounds)[:, 0]
        firsts = np.sort(np.unique(keys, return_index=True)[1])
        if not values.std():
            raise BeamparseError(f"{path} holds no vectors that differ")
        return Vectors(keys[firsts], values[firsts])

    def fitted(self, width: int) -> np.ndarray:
        """Centred, at most `width` wide, and of a size that suits the network."""
        values = self.values - self.values.mean(axis=0)
        if values.shape[1] > width:
            values = values @ np.linalg.eigh(values.T @ values)[1][:, ::-1][:, :width]
        return values * (0.3 / max(float(values.std()), 1e-9))


def ranked_keys(seen: np.ndarray, names: list[str], weights: np.ndarray) -> np.ndarray:
    """The keys in `seen`, which has a row for each word and a column for each attribute, most useful first.

    A key is worth the weights of the words that have it, less those for which the `lower` row says as much.
    """
    keys, worths = [], []
    lower = seen[:, names.index("lower")].astype(np.uint64) << 32
    for name, column in zip(names, seen.T, strict=True):
        pairs, pair_numbers = np.unique(lower | column, return_inverse=True)
        worth: np.ndarray = np.bincount(pair_numbers, weights)
        own = pairs.astype(np.uint32)
        # A word's usual spelling needs no row, and an affix needs none for its commonest word.
        if name == "form" or name.startswith(("prefix", "suffix")):
            best_first = np.argsort(-worth, kind="stable")
            groups = (pairs >> 32 if name == "form" else own)[best_first]
            worth[best_first[np.unique(groups, return_index=True)[1]]] *= REPEATED_WORTH
        distinct, numbers = np.unique(own, return_inverse=True)
        keys.append(distinct)
        worths.append(np.bincount(numbers, worth))
    return np.concatenate(keys)[np.argsort(-np.concatenate(worths), kind="stable")]


def first_distinct(most: int, *keys: np.ndarray) -> np.ndarray:
    candidates = np.concatenate(keys)
    return candidates[np.sort(np.unique(candidates, return_index=True)[1])][:most]
