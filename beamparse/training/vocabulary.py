"""Choose the attribute values that get an embedding of their own, and start words from pretrained vectors."""

from typing import NamedTuple

import numpy as np

from ..component import Batch
from ..errors import BeamparseError
from ..formats.streams import PathLike
from ..network._attributes import Attributes

# Of a large file of vectors only the commonest words are read.
MOST_VECTORS = 200_000


class Vectors(NamedTuple):
    """Pretrained vectors, commonest word first, under the keys of the `lower` attribute."""

    keys: np.ndarray
    values: np.ndarray

    @staticmethod
    def read(path: PathLike) -> "Vectors":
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


def choose_keys(seen: np.ndarray, most: int, required: np.ndarray, wished: np.ndarray) -> np.ndarray:
    """The required keys, then the commonest seen ones, then wished ones while there is room."""
    keys, counts = np.unique(seen, return_counts=True)
    candidates = np.concatenate([required, keys[np.argsort(-counts, kind="stable")], wished])
    return candidates[np.sort(np.unique(candidates, return_index=True)[1])][:most]
