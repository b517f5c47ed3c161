import numpy as np

from ._lemma_cues import Surroundings
from ._lexicon import Lexicon
from ._strings import Strings

LEXICON_FORMAT: int

class Lemmatizer:
    def __init__(self, lexicon: Lexicon, lexicon_format: int = ...) -> None: ...
    def __call__(self, words: Surroundings, guesses: np.ndarray) -> Strings: ...
