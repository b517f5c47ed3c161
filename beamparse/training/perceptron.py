"""The averaged perceptron: local as a classifier of states, or global with early update."""

import numpy as np

from .._beam import Search
from ..network._scorer import Perceptron
from ..structures.batch import Arrays, prefixed
from ._lattice import contrast, follow_gold
from .learner import Learner
from .lesson import Lesson
from .plan import Plan


class PerceptronLearner(Learner):
    def __init__(self, plan: Plan, keys: np.ndarray) -> None:
        super().__init__(plan, keys)
        (self.head,) = self.spec.heads
        self.system = self.head.system()
        self.table = np.zeros(self.head.table_size, np.float32)
        # Each update times its step, from which the average follows at any time.
        self.timed = np.zeros(self.head.table_size, np.float32)
        self.steps = np.ones(1, np.float32)
        self.scorer = Perceptron(self.system, self.head.templates, len(self.spec.attributes), self.table)

    def state(self) -> Arrays:
        places = np.flatnonzero((self.table != 0) | (self.timed != 0)).astype(np.int32)
        return {"places": places, "table": self.table[places], "timed": self.timed[places], "steps": self.steps}

    def restore(self, state: Arrays) -> None:
        self.table[state["places"]], self.timed[state["places"]] = state["table"], state["timed"]
        self.steps[:] = state["steps"]

    def begin_epoch(self, objective: str, epoch: int) -> None:
        self.objective = objective

    def learn(self, lesson: Lesson, pace: float) -> float:
        gold = lesson.actions[self.head.column].ravel()
        if self.objective == "global":
            search = Search(self.scorer, self.settings.beam)
            loss, features, edges, slopes = contrast(
                search, lesson.bounds, lesson.hints, gold, lesson.rows, None, False
            )
            places = self.scorer.stretches(lesson.rows, features)[edges[:, 0]] + edges[:, 1:]
        else:
            features, masks = follow_gold(self.system, lesson.bounds, lesson.hints, gold)
            starts = self.scorer.stretches(lesson.rows, features)
            stretches = np.lib.stride_tricks.sliding_window_view(self.table, len(self.head.actions))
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
        average = state["table"] - state["timed"] / self.steps
        return prefixed({"places": state["places"], "weights": average}, self.head.column)
