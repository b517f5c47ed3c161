from collections.abc import Sequence

import numpy as np

from ._strings import Strings

def lexicon_keys(forms: Strings, tags: Sequence[int]) -> list[tuple[int, int]]: ...

class Lemmatizer:
    def __init__(self, rules: Sequence[Sequence[str]], keys: np.ndarray, entries: np.ndarray) -> None: ...
    def __call__(self, forms: Strings, tags: np.ndarray, guesses: np.ndarray) -> Strings: ...
