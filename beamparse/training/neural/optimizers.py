"""Optimizers in thinc's form: callables that Model.finish_update gives each parameter and its gradient."""

import numpy as np
from thinc.api import Adam

from ...structures.batch import Arrays
from ._loops import adagrad

Key = tuple[int, str]


class Optimizer:
    """Keeps its state in named arrays, so that a checkpoint can hold it."""

    def __init__(self, names: dict[int, str], state: Arrays) -> None:
        self.names, self.state = names, state
        # The schedule's factor on the rate.
        self.pace = 1.0

    def slot(self, kind: str, key: Key, like: np.ndarray, start: float = 0) -> np.ndarray:
        name = f"{kind}.{self.names[key[0]]}.{key[1]}"
        if name not in self.state:
            self.state[name] = np.full(like.shape, start, np.float32)
        return self.state[name]

    def __call__(self, key: Key, weights: np.ndarray, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError


class AdaGrad(Optimizer):
    def __init__(
        self, names: dict[int, str], state: Arrays, rate: float, starts: dict[int, float], l2: float = 0
    ) -> None:
        """`starts` has the value at which each layer's sums of squares begin."""
        super().__init__(names, state)
        self.rate, self.starts, self.l2 = rate, starts, l2

    def update_rows(self, key: Key, weights: np.ndarray, rows: np.ndarray, gradient: np.ndarray) -> None:
        squares = self.slot("squares", key, weights, self.starts[key[0]]).reshape(weights.shape)
        adagrad(weights, squares, rows, gradient, self.rate * self.pace, self.l2)

    def __call__(self, key: Key, weights: np.ndarray, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.update_rows(key, weights.reshape(1, -1), np.zeros(1, np.int32), gradient.reshape(1, -1))
        gradient.fill(0)
        return weights, gradient


class Muon(Optimizer):
    """Orthogonalised momentum (Jordan et al. 2024) for the inner matrices, and thinc's Adam for the rest."""

    ADAM_SHARE = 0.4

    def __init__(self, names: dict[int, str], state: Arrays, rate: float, decay: float, inner: set[int]) -> None:
        super().__init__(names, state)
        self.rate, self.decay, self.inner = rate, decay, inner
        self.adam = Adam(rate * self.ADAM_SHARE, beta2=0.99, grad_clip=0, use_averages=False)

    def __call__(self, key: Key, weights: np.ndarray, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        momentum = self.slot("momentum", key, weights)
        if key[0] not in self.inner or key[1] != "W":
            steps = self.slot("steps", key, np.empty(1))
            self.adam.mom1[key], self.adam.mom2[key] = momentum.ravel(), self.slot("variance", key, weights).ravel()
            self.adam.nr_update[key] = int(steps[0])
            steps += 1
            return self.adam(key, weights, gradient, lr_scale=self.pace)
        momentum *= 0.9
        momentum += gradient
        gradient += 0.9 * momentum
        step = self.rate * self.pace
        weights *= 1 - step * self.decay
        weights -= step * max(1, weights.shape[0] / weights.shape[1]) ** 0.5 * _orthogonalised(gradient)
        gradient.fill(0)
        return weights, gradient


def _orthogonalised(matrix: np.ndarray) -> np.ndarray:
    """Newton-Schulz steps that push every singular value towards 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        factor = 2.0315 * (gram @ gram) - 4.775 * gram
        factor.flat[:: len(factor) + 1] += 3.4445
        matrix = factor @ matrix
    return matrix
