import numpy as np

class KeyTable:
    def __init__(self, keys: np.ndarray, first_number: int) -> None: ...
