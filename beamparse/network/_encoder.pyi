import numpy as np

from ._dense import Dense

class Encoder:
    width: int
    slots: Dense
    taggers: Dense | None
    def __init__(
        self,
        table: np.ndarray,
        row_scale: np.ndarray | None,
        places: list[tuple[int, int]],
        layers: list[Dense],
        slots: Dense,
        taggers: Dense | None,
        tagger_sizes: list[int],
    ) -> None: ...
