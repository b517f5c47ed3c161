from .._state import TransitionSystem

class Chunking(TransitionSystem):
    def __init__(
        self,
        actions: list[tuple[str, int]],
        slots: list[str],
        symbols: list[str],
        head_ranks: list[list[int]] | None = None,
    ) -> None: ...
