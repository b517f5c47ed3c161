import numpy as np

from .._state import TransitionSystem
from ..kernels._dense import Dense

def symbol_offsets(system: TransitionSystem) -> np.ndarray: ...

class Scorer:
    system: TransitionSystem
    slot_width: int
    attributes: int

class NeuralScorer(Scorer):
    def __init__(self, system: TransitionSystem, symbols: np.ndarray, output: Dense) -> None: ...

class Perceptron(Scorer):
    def __init__(
        self, system: TransitionSystem, templates: list[list[tuple[int, int]]], attributes: int, weights: np.ndarray
    ) -> None: ...
    def stretches(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray: ...
