"""Column files as people save them, and what happens to bad ones."""

import gzip
import lzma
from pathlib import Path

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from beamparse import BeamparseError
from beamparse.base import streams
from beamparse.formats.corpus import read_annotated
from beamparse.formats.vectors import read_vectors
from beamparse.structures import chunks

A, B = toy.rows("The", "café", "opened", "."), toy.rows("We", "queued", ".")
CHUNKS = "The DT\nferry NN\nleft VBD\n\n# #\n40 CD\n\n"
SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order marks": lambda text: "\ufeff" + text.replace("\n\n", "\n\n\ufeff", 1),
    "padded blank lines": lambda text: text.replace("\n\n", "\n \t\t\n"),
    "extra blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n\n"),
    "no last line end": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "aligned with spaces": lambda text: text.replace(" ", "   ").replace("\t", "   "),
    "aligned with tabs": lambda text: text.replace("\t", "\t\t"),
}


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("command", "clean"), [("parse", A + B), ("chunk", CHUNKS)], ids=["trees", "chunks"])
def test_saved_differently_reads_the_same(cli, command, clean, change):
    expected = cli(f"{command} in", {"in": clean})
    assert expected.out.count("\n\n") == 2
    assert cli(f"{command} in", {"in": change(clean)}) == expected


def test_results_do_not_depend_on_where_reads_end(cli, monkeypatch):
    files = {"in": ("# a\n\n" + A + "# b\n" + B + "# end\n").replace("\n", "\r\n")}
    expected = cli("parse in", files)
    for size in (1, 7, 50):
        monkeypatch.setattr(streams, "READ_BYTES", size)
        assert cli("parse in") == expected


def test_all_that_is_not_predicted_is_kept(cli):
    given = (
        "# newdoc\n#bare\n0.1\tThey\t_\t_\t_\t_\t_\t_\t_\t_\n1-2\tcannot\t_\t_\t_\t_\t_\t_\t_\tA=1\n"
        "1\tcan\t_\tMINE\t_\t_\t7\tx\t2:aux\t_\n2\tnot\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "3\t10 000\u2028!\t_\t_\t_\t_\t_\t_\t_\tB=2\n\n"
    )
    before, after = (
        [line.split("\t") for line in text.split("\n")] for text in (given, cli("parse in", {"in": given}).out)
    )
    for old, new in zip(before, after, strict=True):
        if old[0].isdigit():
            assert [new[i] for i in (0, 1, 3, 5, 8, 9)] == [old[i] for i in (0, 1, 3, 5, 8, 9)]
            assert "_" not in (new[2], new[4], new[6], new[7])
        else:
            assert new == old
    assert toy.word_rows(cli("parse in --retag").out)[0][3:6] == ["AUX", "MD", "VerbForm=Fin"]


def test_valid_input_gives_valid_output(cli, validate):
    treebank = toy.treebank(20)
    validate(treebank)
    for options in ("", "--retag --confidence", "--nbest 3"):
        validate(cli(f"parse in {options}", {"in": treebank}).out)
    assert cli("parse in --keep-arcs").out == treebank


@pytest.mark.parametrize(
    "prose",
    ["I scored 0 points\n", "2019 was the year we sold 40 more small boats.\n", "#harbour is trending\n",
     "# Notes\n\nWe left.\n", "1\tBuy some milk\n2\tCall the bank\n",
     "1 was the year we sold 40 more small boats.\n", "Watch the B-movie\n", "{sic} he wrote\n"],
)  # fmt: skip
def test_prose_is_not_taken_for_columns(cli, prose):
    found = cli("parse in", {"in": prose})
    assert "".join(row[1] for row in toy.word_rows(found.out)) == "".join(prose.split())


def test_columns_are_known_under_any_name(cli):
    assert cli("parse in.txt", {"in.txt": A}) == cli("parse in.conllu", {"in.conllu": A})


def test_an_old_confidence_goes_with_the_old_arc(cli):
    given = "# probability = 0.5\n" + B.replace("\t_\t_\n", "\t1:dep\tConfidence=0.123|Note=x\n")
    assert (
        cli("parse in", {"in": given}).out == cli("parse new", {"new": B.replace("\t_\t_\n", "\t1:dep\tNote=x\n")}).out
    )
    assert "0.123" not in cli("parse in --confidence").out


def test_formats_that_cannot_share_a_file_are_refused(cli):
    assert "cannot share one output" in cli("parse a b", {"a": A, "b": "Dogs\tNNS\t0\tROOT\n"}).err
    assert cli("parse a --output jsonl b").out.count("\n") == 2


def test_labels_are_printed_without_control_characters(cli):
    shown = cli("evaluate in in --by label", {"in": toy.tree(0, 1).replace("dep", "d\x1b[2J")}).out
    assert "[2J" in shown and "\x1b" not in shown


def test_penn2malt(cli):
    written = cli("parse in", {"in": "#\t#\t_\t_\n5\tCD\t_\t_\n\nDogs\tNNS\t0\tROOT\nrun\tVBP\t1\tX\n"}).out
    assert written.split("\n\n")[1] == "Dogs\tNNS\t2\tnsubj\nrun\tVBP\t0\troot"
    assert written.startswith("#\t#\t")


@pytest.mark.parametrize(
    ("command", "content", "line", "cause"),
    [
        ("parse in", A + "1\tWe\t_\n", 6, "expected 10 tab-separated columns, found 3"),
        ("parse in", A[:-1] + B, 5, "blank line"),
        ("parse in", A.replace("3\t", "7\t"), 3, "expected ID 3"),
        ("parse in", A.replace("2\t", "x\t"), 2, "the ID is not"),
        ("parse in", A.replace("4\t", "4-5\t" + "_\t" * 8 + "_\n4\t"), 4, "range ends at word 5"),
        ("parse in", A.replace("opened", ""), 3, "form is empty"),
        ("parse in", (A + B).encode("latin-1"), 2, "not UTF-8"),
        ("parse in", A.encode("utf-16-le"), 1, "UTF-"),
        ("parse in --input columns", "I have 3 cats\n", 1, "--input"),
        ("parse in", A.replace("\t_\n", "\n"), 1, "found 9"),
        ("parse in", "Title\n\n" + A + B, 1, "found 1"),
        ("parse in", "# sent_id = 1\nThe ferry\n", 2, "found 2"),
        ("parse in", "1\tThe\n2\tferry\n", 1, "found 2"),
        ("parse in", "The DT B-NP\nferry NN I-NP\n", 1, "CoNLL-2000"),
        ("parse in", "-DOCSTART- -X- -X- O\n\nEU NNP B-NP B-ORG\n", 1, "CoNLL-2003"),
        ("parse in", CHUNKS, 1, "words and tags"),
        ("parse in", '{"text": "Hi."}\n', 1, "--input records"),
        ("parse in", "# global.columns = ID FORM NE\n" + A, 1, "CoNLL-U Plus"),
        ("parse in --confidence", "Dogs\tNNS\t0\tROOT\n", 1, "Penn2Malt has no place"),
        ("chunk in", A, 1, "CoNLL-U"),
        ("chunk in", "The old ferry will sail.\n", 1, "raw text"),
        ("split in", A, 1, "split already"),
        ("parse in", A.replace("2\t", "2\t\t"), 2, "found 11"),
        ("parse in --beam 1024", A + toy.rows(*["a"] * 2000), 6, "narrower beam"),
        ("train parser --beam 1024 --train in", toy.tree(*range(2000)), 1, "too long"),
        ("train tagger --train in", toy.tree(0) + B, 3, "no UPOS"),
        ("chunk in", "The\tDT\tB-NP\nNew York\tI-NP\n", 2, "expected 3 columns"),
        ("parse in --input lines", "x" * 1_100_000, 1, "limit of 1,000,000 characters"),
        ("parse in", toy.rows(*["a"] * 20_001), 20_001, "limit of 20,000 words"),
        ("parse in --input lines", "a\n" + "b " * 20_001, 2, "limit of 20,000 words"),
        ("parse in --keep-arcs", A + toy.tree(0, 3, 2), 7, "cycle"),
        ("chunk in", "The DT\nleft\n", 2, "expected 2 columns"),
        ("train parser --train in", toy.tree(0) + toy.tree(0, 3, 2), 4, "words 2, 3 form a cycle"),
        ("train parser --train in", toy.tree(0, 0), 2, "both roots"),
        ("train parser --train in", toy.tree(0, 9), 2, "has head 9"),
        ("train parser --train in", toy.tree(0) + B, 3, "no head"),
        ("train chunker --train in", "a B-NP\nb NN\n", 2, "no chunk tag"),
        ("show in", A, 1, "no tree"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_named_and_the_output_kept(cli, command, content, line, cause):
    status, _, message = cli(f"{command} -o out", {"in": content, "out": "old"})
    assert status == 1
    assert f"in, line {line}: " in message
    assert cause in message
    assert Path("out").read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {"in", "out"}


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("xz", lzma)])
def test_compressed_files(cli, suffix, codec):
    packed = codec.compress(b"We queued.\n")
    assert cli(f"parse in.txt.{suffix} -o out.{suffix}", {f"in.txt.{suffix}": packed}).status == 0
    written = codec.decompress(Path(f"out.{suffix}").read_bytes()).decode()
    assert written == cli("parse in.txt", {"in.txt": "We queued.\n"}).out.replace("in.txt", f"in.txt.{suffix}")
    for broken in (packed[:-9], b"plain"):
        assert f"in.{suffix} cannot be read" in cli(f"parse in.{suffix}", {f"in.{suffix}": broken}).err


def test_chunk_files_keep_their_columns_and_document_marks(cli):
    written = cli("chunk in", {"in": "-DOCSTART- -X- -X- O\n\nNew York\tx\nsleeps\tx\n"}).out
    assert written == "-DOCSTART- -X- -X- O O\n\nNew York\tx\tB-NP\nsleeps\tx\tB-VP\n\n"


def test_empty_chunk_columns_stay(cli):
    assert cli("chunk in", {"in": "The\t\tx\ndog\ty\tz\n"}).out == "The\t\tx\tB-NP\ndog\ty\tz\tI-NP\n\n"


@pytest.mark.parametrize("content", ["#\t#\t0\tROOT\n5\tCD\t1\tNMOD\n", "1\tLS\t0\tROOT\n", "a DT 2 X\nb NN 0 ROOT\n"])
def test_penn2malt_that_looks_like_something_else(cli, content):
    assert '"UAS": 100.0' in cli("evaluate in in --json", {"in": content}).out
    assert '"F1": 100.0' in cli("evaluate in in --json", {"in": "Hi UH _ O\ndog NN _ B-NP\n"}).out


def test_all_chunk_schemes_read_alike():
    expected = [("A", 0, 2), ("A", 2, 3), ("B", 4, 5)]
    for tags in ("B-A I-A B-A O B-B", "I-A I-A B-A O I-B", "B-A E-A S-A O S-B", "B-A L-A U-A O U-B"):
        assert [chunk[:3] for chunk in chunks.from_tags(tags.split())] == expected


@given(
    st.lists(
        st.tuples(st.integers(0, 400), st.sampled_from(["", "\t", "\n", "-", ".", "#", " ", "9" * 12, "0", "\r"])),
        max_size=4,
    )
)
def test_damaged_files_are_read_or_refused(tmp_path_factory, edits):
    text, path = toy.treebank(2, seed=3), tmp_path_factory.getbasetemp() / "damaged"
    for place, piece in edits:
        text = text[:place] + piece + text[place + 1 :]
    path.write_bytes(text.encode())
    try:
        for example in read_annotated(path):
            assert sum(token.size for token in example.surface()) == len(example.forms)
    except BeamparseError as error:
        assert str(error).startswith(f"{path}, line ")


VECTORS = "the 0.5 -1 2\nat home 1e-1 0 3\nthe 1 1 1\n"
BINARY = b"2 3\n" + b"".join(
    word + b" " + np.array(v, "<f4").tobytes() + b"\n" for word, v in [(b"the", [0.5, -1, 2]), (b"a", [0.1, 0, 3])]
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", VECTORS.encode()),
        ("fasttext.vec", ("3 3\n" + VECTORS.replace("\n", " \n")).encode()),
        ("windows.txt", ("\ufeff3 3\n" + VECTORS + "\n").replace("\n", "\r\n").encode()),
        ("space.txt", (VECTORS + "  1 2 3\n\u00a0 1 2 3\n").encode()),
        ("packed.txt.gz", gzip.compress(VECTORS.encode())),
        ("word2vec.bin", BINARY),
        ("word2vec.bin.gz", gzip.compress(BINARY)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_vector_files(tmp_path, name, content):
    if "bin" in name:
        pytest.importorskip("gensim")
    (tmp_path / name).write_bytes(content)
    words, values = read_vectors(tmp_path / name, 10)
    assert words[:2] == ["the", "a" if "bin" in name else "at home"]
    assert values[:2] == pytest.approx(np.array([[0.5, -1, 2], [0.1, 0, 3]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 2\na 1 2\nb 1\n", "line 3"),
        ("3 2\na 1 2\n", "2 vectors short"),
        ("a 1 nan\n", "line 1"),
        ("2 1\na 1\nb 1e-3 2\n", "line 3"),
        ("", "no vectors"),
        ("\xba\x16O/ cut short", "fastText model"),
    ],
)
def test_bad_vector_files(tmp_path, content, message):
    (tmp_path / "v").write_text(content, "latin-1")
    with pytest.raises(BeamparseError, match=message):
        read_vectors(tmp_path / "v", 10)
