import shutil
import sys

import pytest

sql = pytest.importorskip("pyspark.sql")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")


def test_a_bad_row_gets_an_error_and_the_rest_are_parsed(en, toy_model, monkeypatch, tmp_path):
    from beamparse import spark

    # Workers import from their working directory first, which must not be the unbuilt source.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    builder = sql.SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as session:
        texts = [b"The cat helped du dog. Cats don't.", None, b"", b"\xff"]
        frame = session.createDataFrame(list(enumerate(texts)), "n int, raw binary").selectExpr(
            "n", "string(raw) as text"
        )
        for model, nlp in (("en", en), (toy_model, toy_model)):
            rows = [row.parse for row in spark.parse(frame, model=model).orderBy("n").select("parse").collect()]
            assert rows[0].asDict(recursive=True)["sentences"] == nlp(texts[0].decode()).to_dict()["sentences"]
            assert [(len(row.sentences), bool(row.error)) for row in rows[1:]] == [(0, True), (0, False), (0, True)]
        with pytest.raises(ValueError, match="no text column 'n'"):
            spark.parse(frame, "n")
        odd = frame.select("n", "n", "text").toDF("n", "n", "body.text")
        parsed = spark.parse(odd, "body.text", output="Out.put")
        assert parsed.columns == ["n", "n", "body.text", "Out.put"]
        assert len(parsed.select("`Out.put`").first()[0].sentences) == 2
        with pytest.raises(ValueError, match="already has a column"):
            spark.parse(frame.toDF("Parse", "text"))
