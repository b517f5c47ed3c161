from collections.abc import Sequence

import numpy as np

from ..base._strings import Strings

NAMES: tuple[str, ...]
KEY_FORMAT: int

class Attributes:
    count: int
    rows: int
    def __init__(
        self, names: Sequence[str], known: np.ndarray = ..., key_format: int = ..., lowers_headlines: bool = ...
    ) -> None: ...
    def keys(self, words: Strings, bounds: np.ndarray, hints: np.ndarray | None = None) -> np.ndarray: ...
    def rows_of(self, keys: np.ndarray) -> np.ndarray: ...
