"""beamparse parse"""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from ..base.errors import BeamparseError, InputError, ModelError, needing_extra
from ..base.streams import Progress, descriptor_of, open_output, plain_suffix
from ..formats import conllu, json_lines, records
from ..formats.columns import CONLL, column_blocks
from ..model import Model, Source
from ..pipeline.request import Request
from ..pipeline.tasks import Output
from ..structures.result import Result
from ..text.passages import Passage, passage_batches
from .columns import NEW_DOCUMENT, ColumnParser
from .documents import Documents
from .inputs import Input, opened, progress_bar
from .streaming import Job, checked_model, pieces_of, write_text

NOT_COLUMNS = "; for raw text pass --input text, and for lines of words already split --input lines"
OUTPUT_OF_SUFFIX = {".parquet": "parquet", **dict.fromkeys(records.JSON_SUFFIXES, "jsonl")}
# Parquet numbers its sentences, so it is written where the results are in order.
RENDERERS: dict[str, Callable[[Result], Any]] = {
    "conllu": conllu.write,
    "jsonl": json_lines.write,
    "parquet": lambda result: result,
}


def parse(options: Namespace) -> None:
    options.output = options.output or OUTPUT_OF_SUFFIX.get(plain_suffix(options.out or ""), "conllu")
    write = _write_parquet if options.output == "parquet" else write_text
    model = checked_model(options)
    if {head.output for head in model.heads.values()} == {Output.SPANS}:
        raise ModelError(f"{options.model} is a chunker: run `beamparse chunk`")
    for wanted in ("keep_arcs", "confidence"):
        if getattr(options, wanted):
            model.require("parser", f"--{wanted.replace('_', '-')}")
    with progress_bar(options) as progress:
        parsing = Parsing(model, options, progress)
        write(parsing.jobs(), options)
    parsing.documents.report()


def _write_parquet(jobs: Iterable[Job], options: Namespace) -> None:
    with needing_extra("arrow", "writing Parquet"):
        from ..formats.arrow import write_parquet

    if (descriptor := descriptor_of(options.out)) is not None and os.isatty(descriptor):
        raise BeamparseError("Parquet is not for a terminal: name a file with -o")
    with open_output(options.out) as output:
        write_parquet(pieces_of(jobs, options), output, has_ranks=options.nbest is not None)


class Parsing:
    def __init__(self, model: Model, options: Namespace, progress: Progress | None) -> None:
        self.model, self.options, self.progress = model, options, progress
        self.documents = Documents(model, options, progress)
        self.render = RENDERERS[options.output]
        # Only JSON has a place for spans.
        self.request = Request(options.beam, options.confidence, spans=None if options.output == "jsonl" else ())
        # The first file's name, and how many columns it is written with.
        self.first_file: tuple[str, int] | None = None
        # Whether the last document in the output is one that we opened.
        self.is_in_own_document = False

    def jobs(self) -> Iterator[Job]:
        files = enumerate((opened(path, self.options, self.progress) for path in self.options.files), 1)
        # Short documents share their batches.
        for is_text, group in groupby(files, lambda entry: entry[1].kind not in ("columns", "lines")):
            if is_text:
                passages = (passage for _, file in group for passage in self._passages(file))
                yield from (partial(self._annotated, batch) for batch in passage_batches(passages))
                continue
            for number, file in group:
                yield from self._column_jobs(file, number) if file.kind == "columns" else self._line_jobs(file)

    def _passages(self, file: Input) -> Iterator[Passage | None]:
        self._check_width(file, CONLL)
        self.is_in_own_document = True
        return self.documents.passages(file)

    def _line_jobs(self, file: Input) -> Iterator[Job]:
        self._check_width(file, CONLL)
        self.is_in_own_document = True
        return (partial(self._annotated, words) for words in self.documents.word_lines(file))

    def _column_jobs(self, file: Input, number: int) -> Iterator[Job]:
        render = None if self.options.output == "conllu" else self.render
        parser = ColumnParser(self.model, self.options, self.request, render, number, file.document)
        for block in column_blocks(file.source, file.blocks(), NOT_COLUMNS):
            if block.text.strip():
                self._check_width(file, block.width)
                first_sentence = block.text.lstrip().partition("\n\n")[0]
                # Or else its sentences would seem to belong to the document before.
                if self.is_in_own_document and not render and not NEW_DOCUMENT.search(first_sentence):
                    yield partial(list, [conllu.document_comment(file.document)])
                self.is_in_own_document = False
            yield parser.job(block)

    def _check_width(self, file: Input, width: int) -> None:
        if self.options.output != "conllu":
            return
        self.first_file = self.first_file or (file.source, width)
        if self.first_file[1] != width:
            cause = f"Penn2Malt and CoNLL-U rows cannot share one output: parse this apart from {self.first_file[0]}"
            raise InputError(file.source, 1, cause)
        for option in ("nbest", "confidence"):
            if width != CONLL and getattr(self.options, option):
                cause = f"Penn2Malt has no place for --{option}: give CoNLL-U, or pass --output jsonl"
                raise InputError(file.source, 1, cause)

    def _annotated(self, source: Source) -> list[Any]:
        if self.options.nbest is None:
            return [self.render(self.model.annotate(source, self.request))]
        return list(map(self.render, self.model.annotate_alternatives(source, self.request, self.options.nbest)))
