import numpy as np

from ..base._strings import Strings

LABELS: tuple[str, ...]

def join_units(
    units: Strings,
    bounds: np.ndarray,
    hints: np.ndarray,
    labels: np.ndarray,
    passages: Strings,
    unsplit: list[bool],
    spaced_words: bool,
) -> tuple[np.ndarray, list[int], list[int], list[int]]: ...
