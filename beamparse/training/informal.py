"""Sentences as people type them: in lower case, or without the last mark."""

import random
from collections.abc import Sequence
from dataclasses import replace

from ..structures.example import Example

FINAL_MARKS = {".", "?", "!", "。"}


def informal(example: Example, chance: random.Random) -> Example:
    draw = chance.random()
    if draw < 0.7:
        # Lower case changes which rule gives a name's lemma.
        columns = {name: values for name, values in example.columns.items() if name != "lemma"}
        tokens = [token._replace(form=token.form.lower()) for token in example.tokens]
        example = replace(example, forms=[form.lower() for form in example.forms], columns=columns, tokens=tokens)
    last = len(example.forms)
    is_leaf = last not in example.heads and example.surface()[-1].size == 1
    if draw > 0.35 and last > 1 and example.forms[-1] in FINAL_MARKS and is_leaf:
        tokens = [*example.tokens[:-2], *(token._replace(space_after=True) for token in example.tokens[-2:-1])]
        columns = {name: values[:-1] for name, values in example.columns.items()}
        example = replace(example, forms=example.forms[:-1], columns=columns, heads=example.heads[:-1], tokens=tokens)
    return example


def informal_copies(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    chance = random.Random(seed)
    pairs = ((example, informal(example, chance)) for example in examples if chance.random() < share)
    return [copy for example, copy in pairs if copy.forms != example.forms]


def partly_informal(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    chance = random.Random(seed)
    return [informal(example, chance) if chance.random() < share else example for example in examples]
