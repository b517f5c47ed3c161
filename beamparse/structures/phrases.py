"""Base noun phrases, read off a Universal Dependencies tree."""

from collections.abc import Sequence

from . import trees
from .chunks import Chunk

NOMINALS = {"NOUN", "PROPN", "PRON"}
# The dependents that a base noun phrase takes in: those that precede its head, and the rest of a name.
PREMODIFIERS = {"advmod", "amod", "compound", "det", "nmod", "nummod"}
NAME_PARTS = {"fixed", "flat", "goeswith"}


def noun_phrases(tags: Sequence[str], below: list[list[int]], deprels: Sequence[str]) -> list[Chunk]:
    """`below` lists each word's children, as `trees.children` does. The phrases do not overlap or nest."""
    labels = [deprel.partition(":")[0] for deprel in deprels]
    phrases: list[Chunk] = []
    # From the right, so that a phrase comes before the possessors inside it.
    free_words = len(tags)
    for head in range(len(tags), 0, -1):
        if head > free_words or tags[head - 1] not in NOMINALS or labels[head - 1] in (*NAME_PARTS, "compound"):
            continue
        ids = [head]
        for child in below[head]:
            if labels[child - 1] in (PREMODIFIERS if child < head else NAME_PARTS):
                ids += [child, *trees.descendants(below, child)]
        phrases.append(Chunk("NP", min(ids) - 1, min(max(ids), free_words)))
        free_words = phrases[-1].start
    return phrases[::-1]
