"""The one table of tasks. docs/architecture.md has the steps for adding a row."""

from enum import Enum, auto
from typing import NamedTuple


class Output(Enum):
    """What a task's actions build."""

    TREE = auto()
    SPANS = auto()
    # One for each word.
    LABELS = auto()
    # The words and sentences of raw text.
    TOKENS = auto()


class Task(NamedTuple):
    # Its transition system, and the class that trains it. They are named and not imported, so that loading is quick.
    system: str
    training: str
    output: Output
    # The columns that its head may fill, the usual one first. Spans may also fill a column of the user's naming.
    columns: tuple[str, ...]


# Where two networks of a model fill one column, the one that is named first here is taken.
TASKS = {
    "parser": Task(
        "beamparse.transitions._arcs:ArcStandard", "beamparse.training.tasks.parser:Parsing", Output.TREE, ("deprel",)
    ),
    "chunker": Task(
        "beamparse.transitions._chunks:Chunking", "beamparse.training.tasks.chunker:Chunking", Output.SPANS, ("chunk",)
    ),
    "tagger": Task(
        "beamparse.transitions._tags:Tagging",
        "beamparse.training.tasks.tagger:Tagging",
        Output.LABELS,
        ("upos", "xpos", "feats"),
    ),
    "segmenter": Task(
        "beamparse.transitions._tags:Tagging",
        "beamparse.training.tasks.segmenter:Segmenting",
        Output.TOKENS,
        ("token",),
    ),
}
# What `train` makes of a whole treebank.
PIPELINE = ("segmenter", "parser")
