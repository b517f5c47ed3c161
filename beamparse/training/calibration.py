"""Learn how often a decision is right, given its lead over the best rival."""

from collections.abc import Sequence

import numpy as np

from ..pipeline.component import Component
from ..pipeline.head import Choices
from ..structures.example import Example
from .plan import Plan
from .tasks.task import Task

MOST_BINS, LEAST_IN_BIN = 40, 100


def calibrate(plan: Plan, task: Task, component: Component, dev: Sequence[Example]) -> list[tuple[float, float]]:
    gold = list(filter(task.is_annotated, dev))
    if not gold:
        return []
    words, right = task.hits(gold, plan.analyse(component, task, gold, None))
    if not len(words):
        return []
    head = component.heads[task.column]
    search = head.search(with_rivals=True)
    (choices,), _ = component.decoder(plan.batch(gold)).best([search])
    return rising_shares(head.leads(search, Choices(*choices))[words], right)


def rising_shares(leads: np.ndarray, right: np.ndarray) -> list[tuple[float, float]]:
    order = np.argsort(leads, kind="stable")
    # Isotonic regression over bins: pool neighbours until both leads and shares rise.
    pools: list[np.ndarray] = []
    for members in np.array_split(order, min(MOST_BINS, max(1, len(order) // LEAST_IN_BIN))):
        pools.append(np.array([leads[members].sum(), right[members].sum(), len(members)]))
        while len(pools) > 1 and (pools[-1][:2] / pools[-1][2] <= pools[-2][:2] / pools[-2][2] + 1e-9).any():
            last = pools.pop()
            pools[-1] += last
    return [(round(float(lead / size), 4), round(float((hits + 0.5) / (size + 1)), 4)) for lead, hits, size in pools]
