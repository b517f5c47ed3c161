"""Stated limits, far above real use. docs/formats.md lists them."""

from operator import index
from typing import Any

from .errors import BeamparseError

SENTENCE_WORDS = 20_000
TOKEN_WORDS = 100
LINE_CHARACTERS = 1_000_000
SENTENCE_CHARACTERS = 10_000_000
RECORD_CHARACTERS = 100_000_000
BEAM = 1024
NBEST = 256
THREADS = 256
LABELS = 16_384
HEADS = 64
# A sentence's actions times the beam width: this bounds the search's memory.
SEARCH_STATES = 3_000_000
LONG_SENTENCE = f"the sentence is longer than the limit of {SENTENCE_WORDS:,} words"


def check_count(name: str, value: Any, most: int) -> int:
    """The value as a plain int. numpy's integers count too."""
    if isinstance(value, bool) or not hasattr(type(value), "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not 1 <= index(value) <= most:
        raise BeamparseError(f"{name} must be from 1 to {most:,}, not {value:,}")
    return index(value)
