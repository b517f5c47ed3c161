"""Have a teacher label text."""

from collections.abc import Sequence

from ..structures.example import Example
from .lessons import batches, fast_arithmetic, readable_passages
from .teacher import Teacher

BATCH_PIECES = 1500


def label(teacher: Teacher, examples: Sequence[Example], resplit: bool = True) -> list[Example]:
    """Sentences too long for the encoder are left out."""
    items = readable_passages(teacher, examples)
    labelled: dict[int, list[Example]] = {}
    teacher.eval()
    with fast_arithmetic():
        for indices in batches(teacher, items, BATCH_PIECES):
            labelled.update(zip(indices, teacher.label([items[index] for index in indices], resplit), strict=True))
    return [example for index in range(len(items)) for example in labelled[index]]
