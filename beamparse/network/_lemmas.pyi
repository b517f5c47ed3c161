import numpy as np

from ..base._strings import Strings
from ._lemma_cues import Surroundings
from ._lexicon import Lexicon

LEXICON_FORMAT: int

class Lemmatizer:
    def __init__(self, lexicon: Lexicon, lexicon_format: int = ...) -> None: ...
    def __call__(self, words: Surroundings, guesses: np.ndarray) -> Strings: ...
