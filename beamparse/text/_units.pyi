from collections.abc import Sequence

import numpy as np

from ..base._strings import Strings

UNIT_FORMAT: int
RUN_CLASSES: tuple[str, ...]
SPACE_CLASS: int
USAGE_STEP: int
ADDRESS_USAGE: int
PICTURE_USAGE: int

def character_classes(text: Strings) -> np.ndarray: ...
def cut_units(
    passages: Strings, columns: np.ndarray, run_classes: Sequence[str], unit_format: int = ...
) -> tuple[Strings, np.ndarray, np.ndarray]: ...
