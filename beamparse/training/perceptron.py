"""The averaged perceptron: local as a classifier of states, or global with early update."""

import numpy as np

from .._beam import Search
from ..component import Arrays
from ..network._scorer import Perceptron
from ._lattice import contrast, follow_gold
from .learner import Learner
from .task import Lesson, Task


class PerceptronLearner(Learner):
    def __init__(self, task: Task, keys: np.ndarray) -> None:
        super().__init__(task, keys)
        self.table = np.zeros(self.spec.table_size, np.float32)
        # Each update times its step, from which the average follows at any time.
        self.timed = np.zeros(self.spec.table_size, np.float32)
        self.steps = np.ones(1, np.float32)
        self.scorer = Perceptron(self.system, self.spec.templates, len(self.spec.attributes), self.table)

    def state(self) -> Arrays:
        places = np.flatnonzero((self.table != 0) | (self.timed != 0)).astype(np.int32)
        return {"places": places, "table": self.table[places], "timed": self.timed[places], "steps": self.steps}

    def restore(self, state: Arrays) -> None:
        self.table[state["places"]], self.timed[state["places"]] = state["table"], state["timed"]
        self.steps[:] = state["steps"]

    def begin_epoch(self, objective: str, epoch: int) -> None:
        self.objective = objective

    def learn(self, lesson: Lesson, pace: float) -> float:
        gold = lesson.gold.ravel()
        if self.objective == "global":
            search = Search(self.scorer, self.settings.beam)
            loss, features, edges, slopes = contrast(
                search, lesson.bounds, lesson.hints, gold, lesson.rows, None, False
            )
            places = self.scorer.stretches(lesson.rows, features)[edges[:, 0]] + edges[:, 1:]
        else:
            features, masks = follow_gold(self.system, lesson.bounds, lesson.hints, gold)
            starts = self.scorer.stretches(lesson.rows, features)
            stretches = np.lib.stride_tricks.sliding_window_view(self.table, len(self.spec.actions))
            chosen = (stretches[starts].sum(axis=1) + masks).argmax(axis=1)
            wrong = chosen != gold
            places = np.concatenate([starts[wrong] + chosen[wrong, None], starts[wrong] + gold[wrong, None]])
            loss, slopes = float(wrong.sum()), np.repeat(np.array([1, -1], np.float32), wrong.sum())
        changes = -slopes.repeat(places.shape[1])
        np.add.at(self.table, places.ravel(), changes)
        np.add.at(self.timed, places.ravel(), changes * self.steps)
        self.steps += 1
        return loss

    def weights(self) -> Arrays:
        state = self.state()
        return {"places": state["places"], "weights": state["table"] - state["timed"] / self.steps}
