import numpy as np

from .._beam import Search
from ..base._strings import Strings
from ..kernels._dense import Dense
from ..network._attributes import Attributes
from ..network._encoder import Encoder
from ..network._taggers import Taggers

class HeadSearch:
    leads: np.ndarray
    def __init__(
        self,
        search: Search,
        slots: Dense | None,
        given: np.ndarray | None = None,
        wider: Search | None = None,
        rivals: Search | None = None,
    ) -> None: ...

class Decoder:
    words_encoded: int
    def __init__(
        self,
        attributes: Attributes,
        encoder: Encoder | None,
        words: Strings,
        bounds: np.ndarray,
        hints: np.ndarray | None = None,
    ) -> None: ...
    def best(self, heads: list[HeadSearch], taggers: Taggers | None = None) -> tuple[list[np.ndarray], np.ndarray]: ...
    def final_beam(self, head: HeadSearch) -> tuple[np.ndarray, np.ndarray]: ...
    def judge(self, head: HeadSearch, choices: np.ndarray) -> None: ...
