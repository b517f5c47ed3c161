"""Parse a Spark DataFrame's text column, through Arrow batches."""

import os
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.functions import col
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import BinaryType, StringType, StructField, StructType

from . import model_file
from .document import Doc
from .errors import BeamparseError
from .model import Model, load

INTEGERS = ("id", "head", "start", "end")
WORD = pa.struct(
    (name, pa.int32() if name in INTEGERS else pa.string())
    for name in ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "start", "end")
)
SENTENCE = pa.struct([("text", pa.string()), ("words", pa.list_(WORD))])
RESULT = pa.struct([("sentences", pa.list_(SENTENCE)), ("error", pa.string())])
# An Arrow batch is parsed in slices, so that long texts do not fill the memory.
ROWS_AT_ONCE = 256


def parse(
    frame: DataFrame, column: str = "text", output: str = "parse", model: str | os.PathLike[str] | Model = "en"
) -> DataFrame:
    """Add a column of struct<sentences, error>. A row that cannot be parsed has an error, and no sentences.

    A bundled model is read on each worker. Any other is sent from the driver.
    """
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType | BinaryType):
        raise BeamparseError(f"the frame has no text column {column!r}; its columns are {frame.dtypes}")
    if output in frame.columns:
        raise BeamparseError(f"the frame already has a column {output!r}: pass another name as output")
    loaded = model if isinstance(model, Model) else load(model)
    # A model that cannot read text fails here, and not on every row.
    loaded("")
    is_bundled = isinstance(model, str) and model in model_file.bundled()
    source = model if is_bundled else frame.sparkSession.sparkContext.broadcast(loaded)
    schema = StructType([*frame.schema.fields, StructField(output, from_arrow_type(RESULT))])
    # As bytes, since a Spark string may hold invalid UTF-8.
    quoted = "`" + column.replace("`", "``") + "`"
    return frame.withColumn(output, col(quoted).cast("binary")).mapInArrow(
        partial(_parse_batches, source, output), schema
    )


_load_once = cache(load)


def _parse_batches(source: Any, output: str, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    model = _load_once(source) if isinstance(source, str) else source.value
    for batch in batches:
        for start in range(0, batch.num_rows, ROWS_AT_ONCE):
            rows = batch.slice(start, ROWS_AT_ONCE)
            results = _results(model, rows.column(output).to_pylist())
            yield pa.RecordBatch.from_arrays([*rows.columns[:-1], results], rows.schema.names)


def _results(model: Model, values: list[bytes | None]) -> pa.StructArray:
    errors: list[str | None] = []
    try:
        docs = list(model.pipe(value.decode() for value in values))  # type: ignore[union-attr]
        errors = [None] * len(docs)
    except (AttributeError, MemoryError, ValueError):
        docs = []
        for value in values:
            doc, error = _one_result(model, value)
            docs.append(doc)
            errors.append(error)
    sentences = [sentence for doc in docs for sentence in doc]
    fields = [
        pa.array([v for sentence in sentences for v in sentence.column(field.name)], field.type) for field in WORD
    ]
    words = _lists([len(sentence) for sentence in sentences], pa.StructArray.from_arrays(fields, fields=list(WORD)))
    texts = pa.array([sentence.text for sentence in sentences], pa.string())
    nested = _lists([len(doc) for doc in docs], pa.StructArray.from_arrays([texts, words], fields=list(SENTENCE)))
    return pa.StructArray.from_arrays([nested, pa.array(errors, pa.string())], fields=list(RESULT))


def _one_result(model: Model, value: bytes | None) -> tuple[Doc, str | None]:
    if value is None:
        return Doc("", []), "the text is null"
    try:
        return model(value.decode()), None
    except (MemoryError, ValueError) as error:
        return Doc("", []), str(error) or "out of memory"


def _lists(lengths: list[int], values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.cumsum([0, *lengths], dtype=np.int32), values)
