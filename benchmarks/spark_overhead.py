"""Time beamparse.spark on one local core against nlp.pipe."""

import os
import sys

from common import folders, heading, news_sentences, row, seconds
from pyspark.sql import SparkSession

import beamparse
from beamparse import spark

options = folders(__doc__)
sentences = news_sentences(options.data)
texts = [" ".join(" ".join(words) for words in sentences[i : i + 5]) for i in range(0, len(sentences), 5)] * 4
os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
nlp = beamparse.load("en")
with SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate() as session:
    parsed = spark.parse(session.createDataFrame([(text,) for text in texts], "text string").cache())
    in_spark = min(seconds(parsed.write.format("noop").mode("overwrite").save) for _ in range(options.rounds))
alone = min(seconds(lambda: sum(map(len, nlp.pipe(texts)))) for _ in range(options.rounds))
heading("`nlp.pipe`", "Spark", "ratio")
row(f"{alone:.1f} s", f"{in_spark:.1f} s", f"{in_spark / alone:.2f}")
