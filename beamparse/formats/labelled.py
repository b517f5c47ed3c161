"""Write a teacher's sentences in the forms that corpus.py reads back."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ..base._strings import Strings
from ..structures.analysis import Analysis
from ..structures.batch import Batch, Column
from ..structures.example import Example, column_values
from ..structures.result import Layout, Origin, Result
from . import conllu


def as_model_labelled(examples: Sequence[Example]) -> str:
    if not examples or not examples[0].heads:
        return "".join(map(_chunk_rows, examples))
    columns = {name: Column.of(list(column_values(examples, name))) for name in examples[0].columns}
    confidence = np.array(columns.pop("confidence").take(), float)
    heads = np.fromiter(chain.from_iterable(example.heads for example in examples), np.int32)
    analysis = Analysis(Batch.of([example.forms for example in examples]), columns, heads, confidence)
    origins = [Origin(None, str(n), starts_paragraph=e.starts_paragraph) for n, e in enumerate(examples, 1)]
    return conllu.write(Result(analysis, origins, _layout(examples)), "# labels = model-labelled\n")


def _chunk_rows(example: Example) -> str:
    return "".join(f"{form} {tag}\n" for form, tag in zip(example.forms, example.columns["chunk"], strict=True)) + "\n"


def _layout(examples: Sequence[Example]) -> Layout:
    tokens = [token for example in examples for token in example.surface()]
    lengths, spaces, sizes = np.array([(len(token.form), token.space_after, token.size) for token in tokens]).T
    afters = (lengths + spaces).cumsum()
    ends, starts = afters - spaces, afters - spaces - lengths
    return Layout(
        Strings("".join(token.form + " " * token.space_after for token in tokens)),
        np.column_stack([starts, starts, ends, afters, sizes]).astype(np.int32),
        np.cumsum([0, *(len(example.surface()) for example in examples)], dtype=np.int32),
        np.column_stack([starts, ends]).repeat(sizes, axis=0),
    )
