from .network._scorer import Scorer

class Search:
    def __init__(
        self, scorer: Scorer, width: int, margin: float = ..., merge: bool = False, normalise: bool = False
    ) -> None: ...
