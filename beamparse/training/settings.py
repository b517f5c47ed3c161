"""What a training run can choose, and the defaults for each task, preset and amount of data."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from . import templates


@dataclass(frozen=True)
class Settings:
    # The network. An attribute is (name, offset, width) in the word's vector.
    attributes: list[tuple[str, int, int]]
    slots: list[str]
    symbols: list[str]
    layers: list[str] = field(default_factory=list)
    hidden: int = 128
    activation: str = "relu"
    # The attributes that each slot reads, where that is not all of them.
    slot_attributes: dict[str, list[str]] = field(default_factory=dict)
    # If set, symbols are embedded this wide, in one table for all of them.
    symbol_width: int = 0
    # Conjunctions of features make the scorer a perceptron.
    templates: list[str] = field(default_factory=list)
    reads_tags: bool = False
    predicts_tags: bool = False
    most_rows: int = 60_000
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
OUTERMOST = ["s0.left", "s0.right", "s1.left", "s1.right"]
CHILDREN = [side + child for side in OUTERMOST for child in ("", "2", ".outer")]
WINDOW = ["p2", "p1", "q0", "q1", "q2"]
CLOSED_CHUNKS = [f"{chunk}.{word}" for chunk in ("c1", "c2") for word in ("first", "last", "head")]

DEFAULT = {
    "parser": Settings(
        summed(WORD_ATTRIBUTES, 160),
        ["s0", "s1", "s2", "q0", *OUTERMOST],
        ["distance", *(f"{child}.label" for child in [*OUTERMOST, "s0.left2", "s1.left2", "s1.right2"])],
        ["conv", "scan", "conv", "scan", "conv"],
        predicts_tags=True,
        beam=4,
        margin=3.0,
        most_rows=64_000,
    ),
    "chunker": Settings(
        summed(WORD_ATTRIBUTES, 128),
        ["q0", "q1", "c0.first", "c1.last"],
        ["p1.action", "c1.action"],
        ["conv", "scan", "conv", "scan"],
        hidden=64,
        predicts_tags=True,
        beam=4,
        margin=3.0,
        most_rows=32_000,
    ),
    "tagger": Settings(
        summed(WORD_ATTRIBUTES, 96), ["q0"], ["p1.action", "p2.action"], ["conv", "scan", "conv"],
        predicts_tags=True, beam=4, margin=5.0,
    ),
    "segmenter": Settings(
        summed("form lower shape_pair suffix3 pair line_end usage", 96), ["q0"], ["p1.action"],
        ["conv", "scan", "conv"], hidden=64, beam=2, margin=3.0, most_rows=24_000, rewritten_copies=3,
    ),
}  # fmt: skip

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
AFFIXES = [f"{end}{length}" for end in ("prefix", "suffix") for length in (1, 2, 3)]
PAPER = {
    "parser": Settings(
        side_by_side(lower=50, hint=50),
        ["s0", "s1", "s2", "q0", "q1", "q2", *CHILDREN],
        [f"{child}.label" for child in CHILDREN],
        global_rate=0.01,
        global_batch_words=2000,
        **PAPER_TRAINING,
    ),
    "chunker": Settings(
        side_by_side(lower=50, hint=50, capitals=5, hint_pair=50, **dict.fromkeys(AFFIXES, 20)),
        [*WINDOW, "c0.first", *CLOSED_CHUNKS],
        ["p2.action", "p1.action", "c0.action", "c1.action", "c2.action"],
        slot_attributes={
            **{slot: ["lower", "hint", "capitals", "hint_pair"] for slot in ("p2", "p1", "q1")},
            "q0": ["lower", "hint", "capitals", "hint_pair", *AFFIXES],
            "q2": ["lower", "hint", "capitals"],
            **{slot: ["hint"] for slot in ["c0.first", *CLOSED_CHUNKS]},
        },
        global_rate=0.05,
        global_epochs=10,
        global_noise=2.5,
        global_batch_words=6000,
        **PAPER_TRAINING,
    ),
}


def perceptron(task: str, batch_words: int) -> Settings:
    conjunctions = templates.TEMPLATES[task]
    slots, symbols, attributes = templates.features_of(conjunctions)
    return Settings(
        summed(" ".join(attributes), 1), slots, symbols, templates=conjunctions, reads_tags=task != "tagger",
        beam=16, local_epochs=8, global_epochs=8, batch_words=batch_words, global_batch_words=batch_words,
        training_beam=1, most_rows=1 << 22,
    )  # fmt: skip


def for_data(task: str, words: int, preset: str | None = None, scorer: str = "neural") -> Settings:
    """Small treebanks get more passes, smaller batches and more dropout."""
    batch_words = min(1500, max(50, words // 40))
    if scorer == "perceptron":
        return perceptron(task, min(200, batch_words // 5))
    if preset and task in PAPER:
        return replace(PAPER[task], batch_words=batch_words)
    epochs = min(60, max(4, round(7500 / math.sqrt(words))))
    if task != "parser":
        epochs = max(4, epochs // 2)
    if task == "segmenter":
        # Each of its epochs shows the data several times.
        epochs = max(3, epochs // 3)
    is_small = words < 150_000
    return replace(
        DEFAULT[task],
        local_epochs=epochs,
        global_epochs=max(2, round(epochs / 5)),
        batch_words=batch_words,
        global_batch_words=min(2000, max(100, words // 20)),
        dropout=0.2 if is_small else 0.15,
        hidden_dropout=0.3 if is_small else 0.2,
        word_dropout=0.3 if is_small else 0.2,
        embedding_rate=0.2,
        global_noise=1.25,
    )


DISTILLING: dict[str, dict[str, Any]] = {
    "parser": {
        "attributes": overlapping(WORD_ATTRIBUTES, 112, 160),
        "most_rows": 88_000,
        "margin": 2.5,
        "local_epochs": 8,
        "global_epochs": 2,
        "embedding_rate": 0.15,
        "upos_weight": 2.0,
    },
    "segmenter": {
        "local_epochs": 2,
        "global_epochs": 2,
        "dropout": 0.05,
        "hidden_dropout": 0.1,
        "word_dropout": 0.1,
        "informal_share": 0.03,
        "most_rows": 20_000,
        "rewritten_copies": 6,
        # Its words are vague answers, which only the local stage can learn from.
        "global_labelled_words": 0,
    },
    "chunker": {"local_epochs": 5, "global_epochs": 1, "dropout": 0.05, "word_dropout": 0.1},
}
LABELLED_WORDS_PER_GOLD = {"parser": 10, "chunker": 5}


def for_distilling(task: str, gold_words: int, labelled_words: int) -> Settings:
    """Much data needs few passes and little dropout. Gold is repeated so that it is not drowned."""
    batch_words = max(50, (gold_words + labelled_words) // 700)
    settings = replace(
        DEFAULT[task],
        batch_words=min(4000, batch_words),
        global_batch_words=min(3000, batch_words),
        gold_repeats=max(1, round(labelled_words / gold_words / LABELLED_WORDS_PER_GOLD.get(task, math.inf))),
        global_labelled_words=min(labelled_words, 4_000_000),
        dropout=0.0,
        hidden_dropout=0.0,
        word_dropout=0.05,
        rate=0.016,
        decay=0.02,
        informal_share=0.1,
    )
    return replace(settings, **DISTILLING[task])
