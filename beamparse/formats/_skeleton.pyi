import numpy as np

from ..base._strings import Strings

def skeleton(
    text: Strings,
    words: Strings,
    table: np.ndarray,
    bounds: np.ndarray,
    headers: Strings | None,
    ends_document: np.ndarray | None,
) -> str: ...
