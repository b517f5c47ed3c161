import numpy as np

from ..kernels._dense import Dense

class Encoder:
    width: int
    def __init__(
        self, table: np.ndarray, row_scale: np.ndarray | None, places: list[tuple[int, int]], layers: list[Dense]
    ) -> None: ...
