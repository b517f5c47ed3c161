import numpy as np

from .._strings import Strings

def skeleton(words: Strings, tokens: np.ndarray, bounds: np.ndarray, headers: Strings | None, spacing: bool) -> str: ...
