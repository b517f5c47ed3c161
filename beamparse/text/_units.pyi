from collections.abc import Sequence

import numpy as np

from .._strings import Strings

RUN_CLASSES: tuple[str, ...]
SPACE_CLASS: int

def character_classes(text: Strings) -> np.ndarray: ...
def cut_units(passages: Strings, run_classes: Sequence[str]) -> tuple[Strings, np.ndarray, np.ndarray]: ...
