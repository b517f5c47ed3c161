"""What a training run can choose. Each task's module holds its defaults, and schedule.py fits them to the data."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Settings:
    # The network. An attribute is (name, offset, width) in the word's vector.
    attributes: list[tuple[str, int, int]]
    slots: list[str]
    symbols: list[str]
    layers: list[str] = field(default_factory=list)
    hidden: int = 128
    # The attributes that each slot reads, where that is not all of them.
    slot_attributes: dict[str, list[str]] = field(default_factory=dict)
    # If set, symbols are embedded this wide, in one table for all of them.
    symbol_width: int = 0
    # Conjunctions of features make the scorer a perceptron.
    templates: list[str] = field(default_factory=list)
    reads_tags: bool = False
    predicts_tags: bool = False
    most_rows: int = 60_000
    # Only the heads learn, on an earlier network's encoder.
    frozen: bool = False
    # The search.
    objective: str = "global"
    beam: int = 8
    # Training searches at least this wide: at narrow beams the global objective does more harm than good.
    training_beam: int = 8
    # The weight of the contrastive loss at the steps where gold is still in the beam. The paper has none.
    step_weight: float = 0.5
    margin: float | None = None
    # The weight of UPOS in the taggers' loss, where the other columns have 1.
    upos_weight: float = 1.0
    # The schedule.
    local_epochs: int = 20
    global_epochs: int = 4
    batch_words: int = 1000
    global_batch_words: int = 2000
    rate: float = 0.01
    embedding_rate: float = 0.1
    global_rate: float = 0.007
    # AdaGrad's first steps are its largest. A high start for the inner layers' sums of squares protects a model.
    inner_squares: float = 1.0
    l2: float = 0.0
    decay: float = 0.05
    dropout: float = 0.2
    hidden_dropout: float = 0.2
    word_dropout: float = 0.1
    # Multiplies dropout and word dropout in the global stage.
    global_noise: float = 1.0
    # The share of sentences that are also shown in lower case or without their last mark.
    informal_share: float = 0.0
    # How often a segmenter is shown the gold data rewritten, for each time that it is shown as it is.
    rewritten_copies: int = 0
    # With model-labelled data: how often an epoch shows the gold data, and how many labelled words a global one does.
    gold_repeats: int = 1
    global_labelled_words: int = 0
    seed: int = 0

    @property
    def width(self) -> int:
        return max(offset + width for _, offset, width in self.attributes)


def summed(names: str, width: int) -> list[tuple[str, int, int]]:
    return [(name, 0, width) for name in names.split()]


def side_by_side(**widths: int) -> list[tuple[str, int, int]]:
    offsets = [sum(list(widths.values())[:i]) for i in range(len(widths))]
    return [(name, offset, width) for (name, width), offset in zip(widths.items(), offsets, strict=True)]


def overlapping(names: str, row_width: int, width: int) -> list[tuple[str, int, int]]:
    """Narrow rows, so that more fit a file. Whole words fill the start of the vector, and their parts its end."""
    return [(name, 0 if name in ("lower", "form") else width - row_width, row_width) for name in names.split()]


WORD_ATTRIBUTES = "lower form shape prefix1 prefix3 suffix1 suffix2 suffix3 suffix4"
PAPER_TRAINING: dict[str, Any] = {
    "local_epochs": 7,
    "hidden": 300,
    "symbol_width": 50,
    "reads_tags": True,
    "beam": 64,
    "l2": 1e-8,
    "most_rows": 100_000,
    "dropout": 0.1,
    "hidden_dropout": 0.1,
    "word_dropout": 0.05,
    "step_weight": 0.0,
}
