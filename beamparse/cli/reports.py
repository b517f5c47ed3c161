"""beamparse evaluate, show and info"""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from .. import __version__
from ..base.errors import BeamparseError, InputError
from ..base.streams import check_output, open_output, plain_suffix, source_name
from ..evaluation.chunks import chunk_breakdown, score_chunks
from ..evaluation.trees import score_trees, tree_breakdown
from ..formats import pictures
from ..formats.corpus import read_annotated, read_treebank
from ..kernels import _dense
from ..model import load
from ..pipeline import model_file, registry
from ..pipeline.spec import Spec


def _print(lines: Iterator[str] | list[str], path: str | None = None) -> None:
    with open_output(path) as output:
        for line in lines:
            output.write(f"{line}\n".encode(errors="replace"))
            output.flush()


def evaluate(options: Namespace) -> None:
    if options.gold == options.system == "-":
        raise BeamparseError("only one of the two files can be standard input")
    check_output(None, [options.gold, options.system])
    gold, system = list(read_annotated(options.gold)), list(read_annotated(options.system))
    of_chunks = {"chunk" in examples[0].columns for examples in (gold, system) if examples}
    if len(of_chunks) > 1:
        raise BeamparseError("one file holds trees and the other chunks")
    punctuation = not options.no_punct
    if options.by:
        if True in of_chunks:
            groups = chunk_breakdown(gold, system, options.by)
        else:
            groups = tree_breakdown(gold, system, options.by, punctuation)
        rows = [f"{options.by:<14}{'gold':>8}{'precision':>11}{'recall':>8}{'F1':>8}"]
        rows += ("{:<14}{gold:>8}{precision:>11.2f}{recall:>8.2f}{F1:>8.2f}".format(n, **g) for n, g in groups.items())
        _print([json.dumps(groups)] if options.json else map(pictures.printable, rows))
    else:
        scores = score_chunks(gold, system) if True in of_chunks else score_trees(gold, system, punctuation)
        if True not in of_chunks and not any(example.heads for example in gold):
            print(f"beamparse: {source_name(options.gold)} has no trees, so none is scored", file=sys.stderr)
            scores = {name: score for name, score in scores.items() if not name.endswith(("AS", "BLEX"))}
        _print([json.dumps(scores)] if options.json else [f"{name:<10}{score:>7.2f}" for name, score in scores.items()])


def _trees(path: str) -> Iterator[pictures.Tree]:
    for example in read_treebank(path):
        if not example.heads:
            raise InputError(example.source, example.line, "the sentence has no tree: run `beamparse parse` first")
        blank = [""] * len(example.forms)
        shares = [_share(value) for value in example.columns.get("confidence", blank)]
        tags = example.columns.get("upos") or example.columns.get("xpos", blank)
        yield pictures.Tree(example.forms, tags, example.heads, example.columns["deprel"], shares)


def _share(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def show(options: Namespace) -> None:
    check_output(options.output, [options.file])
    if options.output and plain_suffix(options.output) in (".png", ".jpg", ".jpeg", ".pdf"):
        raise BeamparseError(f"cannot draw {options.output}: name an .html or .svg file")
    trees = _trees(options.file)
    if options.output is None:
        _print(map(pictures.outline, trees))
    elif plain_suffix(options.output) == ".svg":
        _print([pictures.svg(list(trees))], options.output)
    else:
        _print(pictures.page(trees), options.output)


def _entries(card: dict[str, Any]) -> Iterator[str]:
    for name, value in card.items():
        yield f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


def _heads(spec: Spec) -> Iterator[str]:
    """The first head's line also names what the encoder's taggers give."""
    tags = [*spec.taggers, *["lemma"] * bool(spec.lemma_guesses)]
    for head in spec.heads:
        scorer, columns = "perceptron" if head.templates else "neural", ", ".join([head.column, *tags])
        yield f"{head.task}: {scorer}, {head.objective}, beam {head.beam}, {len(head.actions)} actions; gives {columns}"
        tags = []


def info(options: Namespace) -> None:
    lines = [f"beamparse {__version__}, instruction set {_dense.instruction_set()}"]
    lines.append(f"bundled models: {', '.join(registry.bundled())}")
    path = registry.locate(options.model or "en")
    model = load(path)
    lines += ["", f"model: {path}", f"size: {path.stat().st_size / 1e6:.1f} MB, format {model_file.format_of(path)}"]
    for component in model.components.values():
        lines += _heads(component.spec)
    _print([pictures.printable(line) for line in [*lines, *_entries(model.card)]])
