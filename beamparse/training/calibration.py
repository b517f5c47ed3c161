"""Learn how often a decision is right, given its lead over the best rival."""

from collections.abc import Sequence

import numpy as np

from ..analysis import Analyser, Request
from ..component import Component
from ..example import Example
from .task import Task

MOST_BINS, LEAST_IN_BIN = 40, 100


def calibrate(task: Task, component: Component, dev: Sequence[Example]) -> list[tuple[float, float]]:
    analyser, batch = Analyser(component), task.batch(dev)
    analysis = analyser.best(batch, Request())
    words, right = task.hits(dev, analysis)
    if not len(words):
        return []
    leads = analyser.leads(analysis, component.decoder(batch).best(), Request())[words]
    order = np.argsort(leads, kind="stable")
    # Isotonic regression over bins: pool neighbours until both leads and shares rise.
    pools: list[np.ndarray] = []
    for members in np.array_split(order, min(MOST_BINS, max(1, len(order) // LEAST_IN_BIN))):
        pools.append(np.array([leads[members].sum(), right[members].sum(), len(members)]))
        while len(pools) > 1 and (pools[-1][:2] / pools[-1][2] <= pools[-2][:2] / pools[-2][2] + 1e-9).any():
            last = pools.pop()
            pools[-1] += last
    return [(round(float(lead / size), 4), round(float((hits + 0.5) / (size + 1)), 4)) for lead, hits, size in pools]
