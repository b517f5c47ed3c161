"""Write results as Arrow and Parquet: a row for each word.

Arrays are made from buffers, since `pyarrow.array` would import pandas, which is slow and large.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from ..base._strings import Strings
from ..base.errors import BeamparseError
from ..base.parallel import batches
from ..structures.batch import Column
from ..structures.result import WORD_FIELDS, Result
from ._encoding import utf8

NUMBER_TYPES = {"id": "int32", "head": "int32", "confidence": "float64", "start": "int64", "end": "int64"}
WORD_SCHEMA = pa.schema((name, NUMBER_TYPES.get(name, "string")) for name in WORD_FIELDS)
RANK_SCHEMA = pa.schema({"rank": "int32", "probability": "float64"})
ROW_GROUP_WORDS = 100_000


class Rows(NamedTuple):
    """The words of one result, without their documents' ids."""

    batch: pa.RecordBatch
    # For each sentence.
    documents: list[Any]
    lengths: np.ndarray


def as_array(column: Column | np.ndarray, kind: pa.DataType) -> pa.Array:
    if isinstance(column, Column):
        offsets, data = utf8(*column)
        return pa.Array.from_buffers(kind, len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])
    values = np.ascontiguousarray(column, str(kind))
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def word_arrays(result: Result, fields: Iterable[pa.Field]) -> list[pa.Array]:
    """What the model does not predict is null."""
    columns, count = result.word_columns(), len(result.analysis.batch.words)
    return [
        as_array(columns[field.name], field.type) if field.name in columns else pa.nulls(count, field.type)
        for field in fields
    ]


def row_schema(has_ranks: bool = False) -> pa.Schema:
    """All the columns but the first, `doc`, whose type is that of the ids."""
    return pa.schema([pa.field("sentence", "int32"), *WORD_SCHEMA, *(RANK_SCHEMA if has_ranks else ())])


def numbered_rows(results: Iterable[Result]) -> Iterator[Rows]:
    """Sentences are numbered from 0 in each document, which may go on from one result to the next."""
    number = -1
    for result in results:
        origins, lengths = result.origins or [], np.diff(result.analysis.batch.bounds)
        is_repeat = result.alternative is not None and result.alternative.rank > 1
        numbers = []
        for origin in origins:
            if not is_repeat:
                number = 0 if origin.starts_document else number + 1
            numbers.append(number)
        arrays = [as_array(np.repeat(numbers, lengths), pa.int32()), *word_arrays(result, WORD_SCHEMA)]
        for value, field in zip(result.alternative or (), RANK_SCHEMA, strict=False):
            arrays.append(as_array(np.full(lengths.sum(), value), field.type))
        batch = pa.RecordBatch.from_arrays(arrays, schema=row_schema(result.alternative is not None))
        yield Rows(batch, [origin.document for origin in origins], lengths)


def write_parquet(results: Iterable[Result], file: BinaryIO, has_ranks: bool) -> None:
    """`doc` is a column of whole numbers if the ids of the first row group all are, and otherwise of text."""
    import pyarrow.parquet

    groups = batches(numbered_rows(results), lambda rows: rows.batch.num_rows, ROW_GROUP_WORDS)
    first = next(groups, [])
    are_numbers = bool(first) and all(_is_int64(document) for rows in first for document in rows.documents)
    documents = pa.field("doc", "int64" if are_numbers else "string")
    schema = row_schema(has_ranks).insert(0, documents)
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for group in chain([first] if first else [], groups):
            with_ids = [rows.batch.add_column(0, documents, _document_ids(rows, are_numbers)) for rows in group]
            writer.write_table(pa.Table.from_batches(with_ids, schema))


def _is_int64(document: Any) -> bool:
    return type(document) is int and abs(document) < 2**63


def _document_ids(rows: Rows, are_numbers: bool) -> pa.Array:
    if not are_numbers:
        sentences = np.arange(len(rows.lengths), dtype=np.int32).repeat(rows.lengths)
        return as_array(Column(Strings.of(list(map(str, rows.documents))), sentences), pa.string())
    for document in rows.documents:
        if not _is_int64(document):
            cause = f"the id {document!r} is no whole number, as the first ids were, and a Parquet column has one type"
            raise BeamparseError(f"{cause}: write all ids as text, or use --output jsonl")
    return as_array(np.repeat(np.array(rows.documents, np.int64), rows.lengths), pa.int64())
