from typing import ClassVar

class TransitionSystem:
    KINDS: ClassVar[tuple[str, ...]]
    POSITIONS: ClassVar[tuple[str, ...]]
    action_count: int
    kind_count: int
    slot_count: int
    feature_count: int
    steps_per_word: int
    symbol_sizes: list[int]
    def __init__(self, actions: list[tuple[str, int]], slots: list[str], symbols: list[str]) -> None: ...
