import numpy as np

from .._strings import Strings

TOKEN_COLUMNS: tuple[int, int, int, int, int]

def skeleton(words: Strings, tokens: np.ndarray, bounds: np.ndarray, headers: Strings | None, spacing: bool) -> str: ...
