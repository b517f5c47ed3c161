"""Folders and records in; CoNLL-U, JSON Lines and Parquet out."""

import json
import os
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from beamparse.base import streams
from beamparse.formats import arrow, json_lines
from beamparse.pipeline.request import Request

RECORDS = {"007": "The ferry sailed. We didn't wave.", "b 2": 'She said, "Wait."\nNobody did', "NA": "NA"}
JSONL = "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in RECORDS.items())
CSV = 'id,text\n007,The ferry sailed. We didn\'t wave.\nb 2,"She said, ""Wait.""\nNobody did"\nNA,NA\n'
SAVED_AS = {
    "plain.csv": CSV,
    "marked.csv": "\ufeff" + CSV.replace("id,text", "ID,Text"),
    "windows.csv": CSV.replace("\n", "\r\n").replace('"\r\nNobody', '"\nNobody'),
    "semicolons.csv": CSV.replace(",", ";").replace("said;", "said,"),
    "excel.csv": "sep=;\n" + CSV.replace(",", ";").replace("said;", "said,"),
    "tabs.tsv": CSV.replace(",", "\t").replace("said\t", "said,"),
    "spaced.csv": CSV.replace(",", ", ").replace("said,  ", "said, "),
    "empty-rows.csv": "\n,\n" + CSV.replace("\nb 2", "\n\n,\nb 2") + ",\n\n",
    "unended.csv": CSV.rstrip(),
    "windows.jsonl": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "capitals.ndjson": JSONL.replace('"text"', '"TEXT"').rstrip(),
}


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def rows_of(documents):
    return [
        {"doc": name, "sentence": number, "confidence": None, **word.to_dict()}
        for name, doc in documents
        for number, sentence in enumerate(doc)
        for word in sentence
    ]


@pytest.mark.parametrize("name", SAVED_AS)
def test_records_read_alike_however_they_are_saved(cli, monkeypatch, name):
    expected = cli("parse in.jsonl", {"in.jsonl": JSONL})
    assert expected.out.count("# newdoc") == 3
    monkeypatch.setattr(streams, "READ_BYTES", 5)
    assert cli(f"parse {name}", {name: SAVED_AS[name]}) == expected


def test_json_lines_hold_what_python_gives(cli, en):
    assert cli("parse in.csv --confidence -o out.json", {"in.csv": CSV}).status == 0
    assert objects(Path("out.json").read_text()) == [
        {"doc": name, "start_char": sentence.start_char, "end_char": sentence.end_char, **sentence.to_dict()}
        for name, text in RECORDS.items()
        for sentence in en(text, confidence=True)
    ]


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_any_text_survives_json_and_arrow(toy_model, text):
    doc = toy_model(text)
    written = "".join(map(json_lines.write, toy_model.annotate_documents([(text, text)], Request())))
    found = [(s["doc"], text[s["start_char"] : s["end_char"]], s["words"]) for s in objects(written)]
    assert found == [(text, sentence.text, sentence.to_dict()["words"]) for sentence in doc]
    table = toy_model.table([text])
    table.validate(full=True)
    assert table.to_pylist() == rows_of([(0, doc)])


def test_parquet_in_and_out(cli, en, monkeypatch):
    """The second text runs through several batches and row groups."""
    monkeypatch.setattr(arrow, "ROW_GROUP_WORDS", 1000)
    ids, texts = [7, 8, 9, 7], ["We left.", "It rains. We stay.\n\n" * 1500, None, "Go."]
    pq.write_table(pa.table({"key": ids, "body": texts}), "in.parquet")
    status, _, message = cli("parse in.parquet --field body --id-field key -o out.parquet --threads 2")
    assert (status, message) == (0, "beamparse: 1 record has a null or empty text, and so no sentences\n")
    written = pq.read_table("out.parquet")
    assert written.to_pylist() == rows_of((name, en(text or "")) for name, text in zip(ids, texts, strict=True))
    assert written.equals(en.table(texts, ids))


def test_ids_that_change_their_type(cli, monkeypatch):
    files = {"in.jsonl": '{"id": 1, "text": "Go."}\n' * 6000 + '{"id": 1.10, "text": "Go."}\n'}
    assert cli("parse in.jsonl -o out.parquet", files).status == 0
    assert set(pq.read_table("out.parquet")["doc"].to_pylist()) == {"1", "1.10"}
    monkeypatch.setattr(arrow, "ROW_GROUP_WORDS", 1)
    assert "'1.10' is no whole number" in cli("parse in.jsonl -o other.parquet").err
    assert not Path("other.parquet").exists()


def test_no_words_give_a_file_without_rows(cli, en):
    assert cli("parse in -o out.parquet", {"in": ""}).status == 0
    assert pq.read_table("out.parquet").column_names == en.table([]).column_names


def test_columns_to_tables_keep_given_tags_and_documents(cli):
    given = toy.rows("Go") + "# newdoc id = d\n" + toy.tree(0, 1) + toy.rows("Stay")
    found = objects(cli("parse in --output jsonl", {"in": given}).out)
    assert [(s["doc"], s["words"][0]["upos"]) for s in found] == [("in", "VERB"), ("d", "X"), ("d", "VERB")]
    assert cli("parse in --nbest 2 -o out.parquet").status == 0
    best = pq.read_table("out.parquet", filters=[("rank", "=", 1), ("id", "=", 1)])
    assert (best["doc"].to_pylist(), best["sentence"].to_pylist()) == (["in", "d", "d"], [0, 0, 1])


def test_records_without_ids_and_long_ones(cli):
    long = "We left. " * 20_000
    found = objects(cli("split in.csv --output jsonl", {"in.csv": f'text\nGo.\n""\n\n{long}\n'}).out)
    assert (found[0]["doc"], found[-1]["doc"], found[-1]["end_char"]) == ("in.csv:1", "in.csv:3", len(long) - 1)


def test_documents_join_into_valid_conllu(cli, en, validate):
    ids = ["a b", "a%20b", "a\n1\tb", "a/b/c", "a-1", "a"]
    validate("".join(en("We left. They didn't").to_conllu(doc_id=name) for name in ids))
    records = "".join(json.dumps({"id": name, "text": "We left"}) + "\n" for name in ids)
    validate(cli("parse in.jsonl a a", {"in.jsonl": records, "a": "We left"}).out)


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        (
            "in.csv",
            "key,body\n1,Hi\n",
            "line 1",
            "no field 'text': name another with --field; the fields are 'key', 'body'",
        ),
        ("in.csv", CSV + "\n9,Hi, you\n", "line 7", "3 fields and the header 2; the fields are 'id', 'text'"),
        ("in.csv", CSV + "9\n", "line 6", "1 fields"),
        ("in.csv", CSV + '9,"Hi\n10,you\n', "line 6", "not CSV"),
        ("in.tsv", 'id\ttext\n1\t"Hello she said.\n2\tHe is 6 foot 2"\n', "line 2", "further rows"),
        ("in.parquet.gz", CSV, "in.parquet.gz", "decompress"),
        ("in.csv", "text,text\na,b\n", "line 1", "2 fields are called 'text'"),
        ("in.csv", CSV.replace("Nobody", "Né").encode("cp1252"), "line 4", "--encoding"),
        ("in.jsonl", JSONL + '\n{"id": 1, "text": "Hi\n', "line 5", "not JSON"),
        ("in.jsonl", JSONL + '{"body": "Hi"}\n', "line 4", "the fields are 'body'"),
        ("in.jsonl", '{"text": ["Hi"]}\n', "line 1", "not a string"),
        ("in.jsonl", '{"text": "\\ud83d"}\n', "line 1", "half of a character"),
        ("in.jsonl", "[" * 100_000, "line 1", "not JSON"),
        ("in.json", '[{"text": "Hi"}]', "line 1", "not an object"),
        ("in.parquet", CSV, "in.parquet", "cannot be read as Parquet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_record_is_named_and_the_output_kept(cli, name, content, place, cause):
    status, _, message = cli(f"parse {name} -o out.parquet", {name: content, "out.parquet": "old"})
    assert status == 1
    assert name in message and place in message and cause in message
    assert {path.name: path.read_bytes() for path in Path().glob("*out*")} == {"out.parquet": b"old"}


def test_a_folder_is_read_in_order_without_hidden_files_or_the_output(cli):
    for folder in ("notes/b", "notes/.git", "empty"):
        os.makedirs(folder)
    os.symlink("..", "notes/b/up")
    files = dict.fromkeys(["notes/c.md", "notes/b/x", "notes/a.txt", "notes/.hidden", "notes/.git/x"], "We left.")
    for _ in range(2):
        assert cli("parse notes -o notes/out.jsonl", files).status == 0
        documents = [found["doc"] for found in objects(Path("notes/out.jsonl").read_text())]
        assert documents == [os.path.normpath(path) for path in ("notes/a.txt", "notes/b/x", "notes/c.md")]
    assert "has no files" in cli("parse empty").err


@pytest.mark.parametrize("suffix", ["conllu", "jsonl", "parquet", "jsonl.gz"])
def test_an_output_inside_the_folder_replaces_only_an_earlier_output(cli, suffix):
    os.mkdir("notes")
    output = Path(f"notes/out.{suffix}")
    assert [cli(f"parse notes -o {output}", {"notes/a.txt": "We left."}).status for _ in range(2)] == [0, 0]
    if suffix == "parquet":
        pq.write_table(pa.table({"text": ["Mine."]}), output)
    else:
        with streams.open_output(output) as file:
            file.write(("# newdoc id = gold\n" + toy.tree(0) if suffix == "conllu" else JSONL).encode())
    source = output.read_bytes()
    assert "also an input" in cli(f"parse notes -o {output}").err
    assert output.read_bytes() == source


def test_quotation_marks_in_a_table_without_quoting_are_text(cli):
    found = objects(cli("split in.tsv --output jsonl", {"in.tsv": 'id\ttext\n1\t"Hi," she said.\n2\tA 6" nail.\n'}).out)
    assert [(sentence["doc"], sentence["text"]) for sentence in found] == [
        ("1", '"Hi," she said.'),
        ("2", 'A 6" nail.'),
    ]


def test_joined_output_reads_back_with_its_documents_and_texts(cli):
    cli("parse a.txt b.conllu -o both.conllu", {"a.txt": "I didn't go, Bob.", "b.conllu": toy.rows("We", "left")})
    found = objects(cli("parse both.conllu --output jsonl").out)
    assert [(s["doc"], s["text"]) for s in found] == [("a.txt", "I didn't go, Bob."), ("b.conllu", "We left")]
    assert "holds records" in cli("chunk in.csv", {"in.csv": "id,text\n1,Hi.\n"}).err


def test_a_line_is_never_split_or_joined(cli, en, validate):
    text = "\ngreat service and\n  It cost $5. Really?\n\nwe left"
    found = objects(cli("parse in --input sentences --output jsonl", {"in": text}).out)
    lines = ["great service and", "It cost $5. Really?", "we left"]
    assert [text[s["start_char"] : s["end_char"]] for s in found] == [s["text"] for s in found] == lines
    validate(cli("parse in --input sentences").out)
    assert [len(doc) for doc in en.pipe([text, ""], one_sentence=True)] == [1, 0]


@pytest.mark.parametrize("name", ["utf-16", "cp1252", "utf-8-sig"])
def test_other_encodings(cli, name):
    text = "The café didn’t open.\n"
    assert cli(f"parse in --encoding {name}", {"in": text.encode(name)}) == cli("parse in", {"in": text})
    assert cli("parse in --encoding rot13").status == 2


def test_split_runs_no_parser(cli, en, monkeypatch):
    text = "We sailed on the old\nferry at noon. They waved.\n"
    expected = [(sentence.text, sentence.start_char, sentence.end_char) for sentence in en(text)]
    monkeypatch.setattr(en.components["parser"], "decoder", lambda *_: pytest.fail("the parser ran"))
    assert en.split(text) == expected
    assert list(en.split([text, ""])) == [expected, []]
    assert cli("split in", {"in": text}).out == "We sailed on the old ferry at noon.\nThey waved.\n"


def test_a_table_from_a_frame(en):
    frame = pd.DataFrame({"text": ["Go.", float("nan"), "Stay.", pd.NA]}, index=["a", "b", "c", "d"], dtype=object)
    assert en.table(frame["text"], frame.index)["doc"].to_pylist() == ["a", "a", "c", "c"]
    assert en.table(pa.chunked_array([[None, "Go."]]), threads=2)["doc"].to_pylist() == [1, 1]
    with pytest.raises(TypeError, match="one column"):
        en.table(frame)
    with pytest.raises(TypeError, match="index 1"):
        en.table(["Go.", 5])
    with pytest.raises(ValueError, match="1 ids for 2 texts"):
        en.table(["Go.", "Stay."], ["a"])


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "beamparse.formats.arrow")
    for command in ("parse in -o out.parquet", "parse in.parquet"):
        assert "[arrow] extra" in cli(command, {"in": "Go.", "in.parquet": ""}).err
