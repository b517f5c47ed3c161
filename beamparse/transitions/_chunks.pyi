import numpy as np

from .._state import TransitionSystem

class Chunking(TransitionSystem):
    def __init__(
        self, actions: list[tuple[str, int]], slots: list[str], symbols: list[str], head_ranks: np.ndarray | None = None
    ) -> None: ...
