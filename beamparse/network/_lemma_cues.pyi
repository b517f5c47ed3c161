from collections.abc import Sequence

import numpy as np

from ..base._strings import Strings

CUES: tuple[str, ...]

def label_codes(labels: Sequence[str]) -> np.ndarray: ...

class Surroundings:
    def __init__(
        self, forms: Strings, bounds: np.ndarray, tags: np.ndarray, fine_tags: np.ndarray, features: np.ndarray,
        heads: np.ndarray, labels: np.ndarray, label_codes: np.ndarray,
    ) -> None: ...  # fmt: skip
    def cues(self) -> np.ndarray: ...
