from ..kernels._dense import Dense

class Taggers:
    count: int
    def __init__(self, layer: Dense, sizes: list[int]) -> None: ...
