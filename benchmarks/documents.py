"""Time each way from documents to tables against nlp.pipe on the same raw text, on one core. Needs Linux and Java."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from common import BEAMPARSE, as_prose, command, drain, folders, heading, news_sentences, row, seconds
from pyspark.sql import SparkSession

import beamparse
from beamparse import spark

options = folders(__doc__)
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", OPENBLAS_NUM_THREADS="1")
nlp, sentences = beamparse.load("en"), news_sentences(options.data) * 10
records = options.work / "records.jsonl"
INPUTS = {
    "long documents": [
        "\n\n".join(as_prose(sentences[first : first + 5]) for first in range(start, start + 200, 5))
        for start in range(0, 100_000, 200)
    ],
    "one-line documents": [as_prose([words]) for words in sentences[:100_000]],
}


def contestants(texts: list[str], session: SparkSession) -> dict[str, Callable[[], Any]]:
    records.write_text("".join(json.dumps({"id": f"d{n}", "text": text}) + "\n" for n, text in enumerate(texts)))
    parsed = spark.parse(session.createDataFrame([(text,) for text in texts], "text string").cache())
    parse = partial(command, BEAMPARSE, "parse", records, "-o")
    return {
        "`nlp.pipe`": lambda: drain(nlp.pipe(texts)),
        "`parse`, JSON Lines to Parquet": parse(options.work / "out.parquet"),
        "`parse`, JSON Lines to JSON Lines": parse(options.work / "out.jsonl"),
        "`parse`, JSON Lines to CoNLL-U": parse(options.work / "out.conllu"),
        "`nlp.table`": lambda: nlp.table(texts),
        "Spark, one local core": parsed.write.format("noop").mode("overwrite").save,
        "`split`": command(BEAMPARSE, "split", records, "-o", options.work / "out.txt"),
        "`nlp.split`": lambda: drain(nlp.split(texts)),
    }


ratios: dict[str, list[str]] = {}
with SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate() as session:
    for texts in INPUTS.values():
        timed = contestants(texts, session)
        rounds = [{name: seconds(work) for name, work in timed.items()} for _ in range(options.rounds)]
        best = {name: min(times[name] for times in rounds) for name in timed}
        for name, time in best.items():
            ratios.setdefault(name, []).append(f"{best['`nlp.pipe`'] / time:.2f}")
heading("speed, as a share of `nlp.pipe`'s", *(f"{len(texts):,} {name}" for name, texts in INPUTS.items()))
for name, cells in ratios.items():
    row(name, *cells)
