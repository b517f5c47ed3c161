"""How text uses a word: as an abbreviation, a name or a common word. A segmenter needs this for rare words too."""

from enum import IntEnum

import numpy as np

from ..network._attributes import Attributes
from ..structures.batch import Arrays, Batch
from ._units import ADDRESS_USAGE, PICTURE_USAGE, USAGE_STEP


class Usage(IntEnum):
    UNKNOWN = 0
    ADDRESS = ADDRESS_USAGE
    PICTURE = PICTURE_USAGE
    COMMON = 3
    COMMON_OR_NAME = 4
    NAME = 5
    # Seldom without a full stop: etc.
    ABBREVIATION = 6
    # The same, with a capital, and mostly before another: Dr.
    TITLE = 7
    # Also a word in its own right: fig.
    SOMETIMES_ABBREVIATION = 8


class UsageTable:
    def __init__(self, arrays: Arrays) -> None:
        keys, classes = arrays["usage.keys"], arrays["usage.classes"]
        if keys.shape != classes.shape or classes.dtype != np.uint8:
            raise ValueError("the table of usage is malformed")
        self.words = Attributes(["lower"], keys)
        self.hints = np.append(Usage.UNKNOWN, classes).astype(np.int32) * USAGE_STEP

    @staticmethod
    def arrays(usages: dict[str, Usage]) -> Arrays:
        batch = Batch.of([list(usages)])
        keys = Attributes(["lower"]).keys(batch.words, batch.bounds)[:, 0]
        return {"usage.keys": keys, "usage.classes": np.array(list(usages.values()), np.uint8)}

    def add_to(self, units: Batch, hints: np.ndarray) -> None:
        """Units whose characters show their usage keep that."""
        rows = self.words.rows_of(self.words.keys(units.words, units.bounds))[:, 0]
        np.add(hints, self.hints[rows], out=hints, where=hints < USAGE_STEP)
