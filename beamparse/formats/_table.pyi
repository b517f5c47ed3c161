import numpy as np

from ..base._strings import Strings
from ..structures.batch import Column

COLUMNS: tuple[str, ...]
ROW_KINDS: tuple[str, ...]

class Table:
    text: Strings
    forms: Strings
    bounds: np.ndarray
    source: str
    width: int
    def __init__(self, text: str, source: str, first_line: int = 1, width: int = 10) -> None: ...
    def column(self, name: str, all_rows: bool = False) -> Strings: ...
    def layout(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
    def write(self, columns: dict[str, Column], heads: np.ndarray | None = None, retag: bool = False) -> str: ...
