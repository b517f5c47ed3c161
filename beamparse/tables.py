"""Texts from a Python caller, such as a data frame's column, as one Arrow table of words."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from . import arguments
from .base.errors import BeamparseError
from .formats import arrow
from .structures.result import Result

# Gives the results for pairs of an id and a text.
Annotate = Callable[[Iterable[tuple[int, str]]], Iterator[Result]]


def word_table(annotate: Annotate, texts: Iterable[Any], ids: Iterable[Any] | None) -> pa.Table:
    texts = _values("texts", texts)
    names = arrow.as_array(np.arange(len(texts)), pa.int64()) if ids is None else _id_array(ids)
    if len(names) != len(texts):
        raise BeamparseError(f"there are {len(names):,} ids for {len(texts):,} texts: pass one for each")
    given = ((index, text) for index, text in enumerate(texts) if not _is_null(text))
    documents = ((index, arguments.check_text(text, f"the text at index {index}")) for index, text in given)
    column = pa.field("doc", names.type)
    batches = []
    for rows in arrow.numbered_rows(annotate(documents)):
        indices = arrow.as_array(np.repeat(rows.documents, rows.lengths), pa.int64())
        batches.append(rows.batch.add_column(0, column, names.take(indices)))
    return pa.Table.from_batches(batches, arrow.row_schema().insert(0, column))


def _values(name: str, values: Any) -> list[Any]:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values.to_pylist()
    # Looping over a whole frame would give the names of its columns.
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable) or hasattr(values, "columns"):
        raise TypeError(f"pass {name} as a list or as one column of a frame, not as {type(values).__name__}")
    return list(values)


def _id_array(ids: Iterable[Any]) -> pa.Array:
    try:
        return pa.array(_values("ids", ids), from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise BeamparseError(f"the ids must be of one type, such as str or int: {error}") from None


def _is_null(text: Any) -> bool:
    """pandas has NaN or NA for a missing text."""
    return text is None or (isinstance(text, float) and text != text) or type(text).__name__ == "NAType"
