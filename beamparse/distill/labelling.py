"""Have a teacher label text, and write its labels in the formats that training reads."""

from collections.abc import Iterator, Sequence

from ..example import Example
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


def lines_of(example: Example) -> Iterator[str]:
    if "chunk" in example.columns:
        yield from map(" ".join, zip(example.forms, example.columns["chunk"], strict=True))
    else:
        yield "# labels = model-labelled"
        if example.starts_paragraph:
            yield "# newpar"
        yield from _conllu_rows(example)
    yield ""


def _conllu_rows(example: Example) -> Iterator[str]:
    blank = ["_"] * len(example.forms)
    upos, xpos, feats, deprel = (example.columns.get(name, blank) for name in ("upos", "xpos", "feats", "deprel"))
    first = 0
    for token in example.tokens:
        spacing = "" if token.space_after else "SpaceAfter=No"
        if token.size > 1:
            yield f"{first + 1}-{first + token.size}\t{token.form}" + "\t_" * 7 + f"\t{spacing or '_'}"
        for i in range(first, first + token.size):
            notes = f"Confidence={example.columns['confidence'][i]}" + f"|{spacing}" * (
                token.size == 1 and bool(spacing)
            )
            form = " ".join(example.forms[i].split())
            yield f"{i + 1}\t{form}\t_\t{upos[i]}\t{xpos[i]}\t{feats[i]}\t{example.heads[i]}\t{deprel[i]}\t_\t{notes}"
        first += token.size
