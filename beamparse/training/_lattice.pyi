import numpy as np

from .._beam import Search
from .._state import TransitionSystem

def follow_gold(
    system: TransitionSystem, bounds: np.ndarray, hints: np.ndarray, gold: np.ndarray
) -> tuple[np.ndarray, np.ndarray]: ...
def contrast(
    search: Search,
    bounds: np.ndarray,
    hints: np.ndarray,
    gold: np.ndarray,
    rows: np.ndarray,
    slots: np.ndarray | None,
    soft: bool = True,
    step_weight: float = 0,
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]: ...
