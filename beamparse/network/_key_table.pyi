import numpy as np

class KeyTable:
    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None: ...
