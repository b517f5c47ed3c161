"""What training prints."""

import sys

from tqdm import tqdm

from ..evaluation.measures import Scores

# The score that picks the best epoch. It is made from the others, so it is not shown.
GOAL = "goal"


def report(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def shown(scores: Scores) -> Scores:
    return {name: round(score, 2) for name, score in scores.items() if name != GOAL}


def describe(scores: Scores) -> str:
    return "".join(f", {name} {score:.2f}" for name, score in shown(scores).items())
