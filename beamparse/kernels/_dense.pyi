import numpy as np

def instruction_sets() -> list[str]: ...
def instruction_set() -> str: ...

class Dense:
    inputs: int
    outputs: int
    window: int
    instruction_set: str
    def __init__(
        self,
        weights: np.ndarray,
        bias: np.ndarray,
        window: int = 1,
        scale: np.ndarray | None = None,
        input_step: np.ndarray | None = None,
        input_zero: np.ndarray | None = None,
    ) -> None: ...
    def __call__(self, rows: np.ndarray) -> np.ndarray: ...
