import numpy as np

from ._beam import Search
from ._strings import Strings
from .network._attributes import Attributes
from .network._encoder import Encoder

class Decoder:
    def __init__(
        self,
        attributes: Attributes,
        encoder: Encoder | None,
        search: Search,
        words: Strings,
        bounds: np.ndarray,
        hints: np.ndarray | None = None,
        given: np.ndarray | None = None,
    ) -> None: ...
    def best(self) -> np.ndarray: ...
    def final_beam(self) -> tuple[np.ndarray, np.ndarray]: ...
    def leads(self, results: np.ndarray) -> np.ndarray: ...
