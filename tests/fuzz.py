"""Fuzz one reader or the model loader with atheris. Best run against the sanitizer build.

python tests/fuzz.py trees|chunks|text|records|vectors|model CORPUS_FOLDER -max_total_time=600
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np
import toy

with atheris.instrument_imports(include=["beamparse"]):
    from beamparse import BeamparseError, Model
    from beamparse.cli.options import read_options
    from beamparse.cli.parsing import Parsing
    from beamparse.evaluation.chunks import score_chunks
    from beamparse.evaluation.trees import score_trees
    from beamparse.formats import pictures
    from beamparse.formats.corpus import read_annotated
    from beamparse.formats.vectors import read_vectors
    from beamparse.pipeline import model_file
    from beamparse.structures import trees

TINY = (Path(__file__).parent / "fixtures" / "format2.beamparse").read_bytes()
MODEL, (HEADER, ARRAYS, _) = Model.from_bytes(TINY), model_file.unpack(TINY)
FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name, "input")
OPTIONS = {
    name: read_options(["parse", str(FILE), "--output", "conllu", *arguments.split()])
    for name, arguments in {
        "arcs": "--input columns --keep-arcs --confidence",
        "nbest": "--nbest 2",
        "text": "--input text",
        "lines": "--input lines",
        "records": "--input records --output jsonl",
    }.items()
}


def parsed(options):
    return "".join(text for job in Parsing(MODEL, OPTIONS[options], None).jobs() for text in job())


def annotated():
    examples = list(read_annotated(FILE))
    if examples:
        (score_chunks if "chunk" in examples[0].columns else score_trees)(examples, examples)
    for e in examples:
        if e.heads:
            tree = pictures.Tree(e.forms, e.forms, e.heads, e.columns["deprel"], [None] * len(e.forms))
            pictures.outline(tree)
            pictures.svg([tree])
            trees.lift(e.heads, e.columns["deprel"])


def columns():
    with suppress(BeamparseError):
        annotated()
    parsed("nbest")
    parsed("arcs")


def text():
    outputs = parsed("text"), parsed("lines")
    for output in outputs:
        FILE.write_bytes(output.encode())
        try:
            assert all(example.heads for example in read_annotated(FILE))
        except BeamparseError as error:
            raise AssertionError("our own output does not read back") from error


def model():
    """Checksums would stop nearly every mutation, so the input is a header and a patch to one array."""
    data = FILE.read_bytes()
    with suppress(BeamparseError):
        Model.from_bytes(data + TINY[len(data) :])
    patch, _, header = data.partition(b"\n")
    try:
        header = json.loads(header)
    except RecursionError, ValueError:
        return
    name = sorted(ARRAYS)[sum(patch[:1]) % len(ARRAYS)]
    content = (patch[1:] + ARRAYS[name].tobytes())[: ARRAYS[name].nbytes]
    arrays = ARRAYS | {name: np.frombuffer(content, ARRAYS[name].dtype).reshape(ARRAYS[name].shape)}
    Model.from_bytes(model_file.pack(header, arrays))("The cat helped du dog. Hm", confidence=True).to_conllu()


TARGETS = {
    "trees": (columns, [toy.treebank(2, 3), "a\tNN\t0\tROOT\n", toy.rows("a", "b")]),
    "chunks": (annotated, ["-DOCSTART- O\n\n" + toy.chunk_file(2)]),
    "text": (text, ["The cat du dog.\n\nSee http://a.b/(c) 👩\u200d🔬 e\u0301\t10 000!"]),
    "records": (lambda: parsed("records"), ['{"id": 1, "text": "The cat."}\n', 'id,text\na,"The ""cat"".\n"\n']),
    "vectors": (lambda: read_vectors(FILE, 100), ["2 2\na 1 2.5\nb c -1e3 0\n", "1 1\na \0\0\0\1\n"]),
    "model": (model, ["a\n" + json.dumps(HEADER)]),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv.pop(1)]
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        Path(sys.argv[1], f"seed{number}").write_bytes(seed.encode())

    def one_input(data):
        FILE.write_bytes(data)
        with suppress(BeamparseError):
            target()

    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
