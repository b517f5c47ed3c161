"""What the trainer needs from a scorer's weights."""

from abc import ABC, abstractmethod

import numpy as np

from ..structures.batch import Arrays
from .lesson import Lesson
from .plan import Plan


class Learner(ABC):
    def __init__(self, plan: Plan, keys: np.ndarray) -> None:
        self.spec, self.settings = plan.spec, plan.settings
        self.fixed: Arrays = {"keys": keys, **plan.extras}

    @abstractmethod
    def state(self) -> Arrays:
        """All that a resumed run needs."""

    @abstractmethod
    def restore(self, state: Arrays) -> None: ...

    @abstractmethod
    def begin_epoch(self, objective: str, epoch: int) -> None: ...

    @abstractmethod
    def learn(self, lesson: Lesson, pace: float) -> float:
        """Update on one batch, at this share of the full rate, and return the loss."""

    @abstractmethod
    def weights(self) -> Arrays:
        """A copy of the weights to use now: averaged, where the stage averages."""

    def finish(self, weights: Arrays, sample: Lesson) -> Arrays:
        """The weights as a model file stores them."""
        return weights
