"""beamparse parse"""

import os
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from .. import limits
from ..analysis import Request
from ..component import Batch
from ..constraints import ConstraintError, Constraints
from ..errors import InputError, ModelError, SearchLimitError
from ..formats import conllu
from ..formats._table import Table
from ..formats.columns import CONLL, Block, column_blocks, read_heads, sniff, word_lines
from ..formats.streams import plain_suffix, read_blocks, read_text, source_name
from ..model import Model
from ..text.passages import Passage, cut_passages
from .streaming import Job, checked_model, write_results

NOT_COLUMNS = "; for raw text pass --input text, and for lines of words already split --input lines"


def parse(options: Namespace) -> None:
    model = checked_model(options)
    if "chunker" in model.components:
        raise ModelError(f"{options.model} is a chunker: run `beamparse chunk`")
    for wanted in ("keep_arcs", "confidence"):
        if getattr(options, wanted):
            model.require("parser", f"--{wanted.replace('_', '-')}")
    write_results(Parsing(model, options).jobs(), options)


class Parsing:
    def __init__(self, model: Model, options: Namespace) -> None:
        self.model, self.options = model, options
        # Passages and lines are numbered through all the files, so that ids are distinct.
        self.numbered = 0

    def jobs(self) -> Iterator[Job]:
        for number, path in enumerate(self.options.files, 1):
            kind = self.options.input or ("text" if plain_suffix(path) == ".txt" else "columns")
            if kind == "text":
                yield from self.text_jobs(path, is_last=number == len(self.options.files))
            elif kind == "lines":
                yield from self.line_jobs(path)
            else:
                for block in column_blocks(source_name(path), read_blocks(path), NOT_COLUMNS):
                    yield partial(self.parse_columns, block, number)

    def text_jobs(self, path: str, is_last: bool) -> Iterator[Job]:
        pieces = read_text(path)
        if self.options.input is None:
            first = next(pieces)
            if sniff(first):
                cause = "this .txt file holds columns: pass --input columns, or --input text to read it as raw text"
                raise InputError(source_name(path), 1, cause)
            pieces = chain([first], pieces)
        live = path == "-" or not os.path.isfile(path)
        for passages in cut_passages(pieces, self.model.segmenter.find_cut, live):
            # A file's end is white space before the next file's first paragraph.
            if not is_last and passages[-1].ends_text and not passages[-1].text[-1].isspace():
                passages[-1] = passages[-1]._replace(text=passages[-1].text + "\n")
            yield partial(self.parse_text, passages, self.numbered + 1)
            self.numbered += len(passages)

    def line_jobs(self, path: str) -> Iterator[Job]:
        for text, first_line in read_blocks(path, by_line=True):
            sentences = []
            for number, line in enumerate(text.split("\n"), first_line):
                words = [word for word in line.lstrip("\ufeff").replace("\t", " ").split(" ") if word.strip()]
                if len(words) > limits.SENTENCE_WORDS:
                    raise InputError(source_name(path), number, limits.LONG_SENTENCE)
                if words:
                    sentences.append(words)
            if sentences:
                yield partial(self.parse_words, sentences, self.numbered + 1)
                self.numbered += len(sentences)

    def parse_columns(self, block: Block, file_number: int) -> str:
        table = block.table()
        try:
            return self.fill(table, file_number)
        except SearchLimitError as error:
            longest = table.bounds[(table.bounds[1:] - table.bounds[:-1]).argmax()]
            raise InputError(table.source, word_lines(table)[longest], str(error)) from None

    def parse_text(self, passages: list[Passage], first_number: int) -> str:
        found = self.model.segmenter(passages)
        sizes = (end - start for start, end in pairwise(found.passage_bounds.tolist()))
        headers = [
            header
            for number, (passage, size) in enumerate(zip(passages, sizes, strict=True), first_number)
            for header in conllu.passage_headers(number, size, passage.starts_paragraph)
        ]
        return self.fill(conllu.text_table(found.batch.words, found.tokens, found.token_bounds, headers))

    def parse_words(self, sentences: list[list[str]], first_number: int) -> str:
        headers = [conllu.header(first_number + index) for index in range(len(sentences))]
        return self.fill(conllu.word_table(Batch.of(sentences), headers))

    def fill(self, table: Table, file_number: int = 1) -> str:
        options, analyser = self.options, self.model.analyser
        if options.nbest is None:
            return conllu.fill(
                table, analyser.best(Batch(table.forms, table.bounds), self.request(table)), options.retag
            )
        written = []
        _, lines, ends = table.layout()
        *sentences, trailing_comments = table.write({}).split("\n\n")
        for text, last_line in zip(sentences, lines[ends > 0].tolist(), strict=True):
            one = Table(text, table.source, last_line - text.count("\n"), table.width)
            found = analyser.alternatives(Batch(one.forms, one.bounds), self.request(one), options.nbest)
            for rank, (analysis, probability) in enumerate(found, 1):
                if table.width != CONLL:
                    raise InputError(table.source, last_line, "--nbest needs CoNLL-U: Penn2Malt has no comments")
                copy = conllu.fill(one, analysis, options.retag)
                written.append(conllu.as_alternative(copy, rank, probability, f"{file_number}-{last_line}"))
        return "".join([*written, trailing_comments])

    def request(self, table: Table) -> Request:
        options = self.options
        request = Request(options.beam, options.confidence)
        if not options.retag and any(part.spec.hint_column for part in self.model.components.values()):
            request = request._replace(tags={name: table.column(name).take() for name in ("upos", "xpos")})
        return request._replace(constraints=self.constraints(table)) if options.keep_arcs else request

    def constraints(self, table: Table) -> list[Constraints]:
        lines = word_lines(table)
        heads = read_heads(table.column("head").take(), lines, table.source)
        labels = [None if label in ("_", "") else label for label in table.column("deprel").take()]
        constraints = []
        for start, end in pairwise(table.bounds.tolist()):
            try:
                constraints.append(
                    Constraints(self.model.components["parser"].spec, heads[start:end], labels[start:end])
                )
            except ConstraintError as error:
                raise InputError(table.source, lines[start + error.word - 1], str(error)) from None
        return constraints
