"""Parse a Spark DataFrame's text column, through Arrow batches."""

import os
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.functions import col
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import BinaryType, StringType, StructField, StructType

from .base import parallel
from .base.errors import BeamparseError
from .formats import arrow
from .model import Model, load
from .pipeline import registry
from .pipeline.request import Request
from .structures.batch import Column
from .structures.result import Result

INTEGERS = ("id", "head", "start", "end")
WORD = pa.struct(
    (name, pa.int32() if name in INTEGERS else pa.string())
    for name in ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "start", "end")
)
SENTENCE = pa.struct([("text", pa.string()), ("words", pa.list_(WORD))])
RESULT = pa.struct([("sentences", pa.list_(SENTENCE)), ("error", pa.string())])
# An Arrow batch is parsed in slices of about this much text, so that long texts do not fill the memory.
BYTES_AT_ONCE = 500_000
REQUEST = Request(spans=())


def parse(
    frame: DataFrame, column: str = "text", output: str = "parse", model: str | os.PathLike[str] | Model = "en"
) -> DataFrame:
    """Add a column of struct<sentences, error>. A row that cannot be parsed has an error, and no sentences.

    A bundled model is read on each worker. Any other is sent from the driver.
    """
    names, place = frame.columns, _text_place(frame, column)
    if output.lower() in map(str.lower, names):
        raise BeamparseError(f"the frame already has a column {output!r}: pass another name as output")
    loaded = model if isinstance(model, Model) else load(model)
    # A model that cannot read text fails here, and not on every row.
    loaded("")
    source = model if isinstance(model, str) and model in registry.bundled() else loaded.to_bytes()
    # mapInArrow fails on names that have a dot or are repeated.
    plain = frame.toDF(*(f"column{number}" for number in range(len(names))))
    schema = StructType([*plain.schema.fields, StructField("result", from_arrow_type(RESULT))])
    # As bytes, since a Spark string may hold invalid UTF-8.
    with_bytes = plain.withColumn("result", col(f"column{place}").cast("binary"))
    return with_bytes.mapInArrow(partial(_parse_batches, source), schema).toDF(*names, output)


def _text_place(frame: DataFrame, column: str) -> int:
    """Spark's names ignore case."""
    places = [place for place, name in enumerate(frame.columns) if name == column]
    places = places or [place for place, name in enumerate(frame.columns) if name.lower() == column.lower()]
    if len(places) > 1:
        raise BeamparseError(f"the frame has {len(places)} columns called {column!r}: rename the one to parse")
    if not places or not isinstance(frame.schema.fields[places[0]].dataType, StringType | BinaryType):
        raise BeamparseError(f"the frame has no text column {column!r}; its columns are {frame.dtypes}")
    return places[0]


@lru_cache(4)
def _load_once(source: str | bytes) -> Model:
    return load(source) if isinstance(source, str) else Model.from_bytes(source)


def _parse_batches(source: str | bytes, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    model = _load_once(source)
    for batch in batches:
        values = batch.columns[-1].to_pylist()
        for part in parallel.batches(enumerate(values), lambda row: 1 + len(row[1] or b""), BYTES_AT_ONCE):
            rows = batch.slice(part[0][0], len(part))
            results = _results(model, [value for _, value in part])
            yield pa.RecordBatch.from_arrays([*rows.columns[:-1], results], rows.schema.names)


def _results(model: Model, values: list[bytes | None]) -> pa.StructArray:
    errors: list[str | None] = [None] * len(values)
    texts = []
    for row, value in enumerate(values):
        try:
            if value is None:
                raise BeamparseError("the text is null")
            texts.append((row, value.decode()))
        except ValueError as error:
            errors[row] = str(error)
    results = _annotated(model, texts, errors)
    rows = [origin.document for result in results for origin in result.origins or ()]
    sentences = pa.concat_arrays([pa.array([], SENTENCE), *map(_sentences, results)])
    bounds = np.searchsorted(rows, np.arange(len(values) + 1))
    return pa.StructArray.from_arrays([_lists(bounds, sentences), pa.array(errors, pa.string())], fields=list(RESULT))


def _annotated(model: Model, texts: list[tuple[int, str]], errors: list[str | None]) -> list[Result]:
    """A text that fails has its cause put in `errors`, and costs the others nothing."""
    try:
        return list(model.annotate_documents(texts, REQUEST))
    except (MemoryError, ValueError) as error:
        if len(texts) > 1:
            return [result for text in texts for result in _annotated(model, [text], errors)]
        errors[texts[0][0]] = str(error) or "out of memory"
        return []


def _sentences(result: Result) -> pa.StructArray:
    words = pa.StructArray.from_arrays(arrow.word_arrays(result, WORD), fields=list(WORD))
    texts = arrow.as_array(Column(result.sentence_texts()), pa.string())
    return pa.StructArray.from_arrays([texts, _lists(result.analysis.batch.bounds, words)], fields=list(SENTENCE))


def _lists(bounds: np.ndarray, values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(arrow.as_array(bounds, pa.int32()), values)
