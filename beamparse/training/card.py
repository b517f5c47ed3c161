"""The facts that a model's card records about its training."""

from pathlib import Path
from typing import Any

from .. import __version__
from ..evaluation.measures import Scores
from ..model import Model
from ..structures.example import Example, word_count
from .data import Data


def training_facts(data: Data, seed: int, scores: dict[str, Scores], start: Model | None) -> dict[str, Any]:
    by_file: dict[str, list[Example]] = {}
    for example in data.gold:
        by_file.setdefault(example.source, []).append(example)
    files = (f"{Path(path).name}: {len(own):,} sentences, {word_count(own):,} words" for path, own in by_file.items())
    facts: dict[str, Any] = {"trained by": f"beamparse {__version__}, seed {seed}", "trained on": "; ".join(files)}
    if scores:
        facts["dev scores"] = scores
    if start:
        facts["fine-tuned from"] = start.card
    return facts
