"""Parse a file whose rows give the words already, and keep all else that they give."""

import re
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from ..base.errors import InputError, SearchLimitError
from ..formats import conllu
from ..formats._table import Table
from ..formats.columns import Block, read_heads, word_lines
from ..model import Model
from ..pipeline.constraints import ConstraintError, Constraints
from ..pipeline.request import Request
from ..structures.batch import Batch
from ..structures.result import Origin, Result
from .streaming import Job

NEW_DOCUMENT = re.compile(r"^[ \ufeff]*#\s*newdoc\b(?:\s+id\s*=[^\S\n]*(.*\S))?", re.MULTILINE)
TEXT = re.compile(r"^[ \ufeff]*#\s*text\s*=[^\S\n]*(.*\S)", re.MULTILINE)


class Place(NamedTuple):
    """Where a block of rows starts."""

    document: str
    starts_file: bool


class ColumnParser:
    def __init__(
        self, model: Model, options: Namespace, request: Request, render: Callable[[Result], Any] | None,
        file_number: int, file_id: str,
    ) -> None:  # fmt: skip
        """Without `render`, the rows are written back in their own format."""
        self.model, self.options, self.request, self.render = model, options, request, render
        self.file_number, self.file_id = file_number, file_id
        self.place = Place(file_id, True)

    def job(self, block: Block) -> Job:
        """Blocks must be given in order, but their jobs may run in any."""
        place = self.place
        if self.render and block.text.strip():
            ids = NEW_DOCUMENT.findall(block.text)
            self.place = Place((ids[-1] or self.file_id) if ids else place.document, False)
        return partial(self._parsed, block, place)

    def _parsed(self, block: Block, place: Place) -> list[Any]:
        table = block.table()
        try:
            return self._best(table, place) if self.options.nbest is None else list(self._alternatives(table, place))
        except SearchLimitError as error:
            longest = table.bounds[(table.bounds[1:] - table.bounds[:-1]).argmax()]
            raise InputError(table.source, word_lines(table)[longest], str(error)) from None

    def _best(self, table: Table, place: Place) -> list[Any]:
        result = self.model.annotate(Batch(table.forms, table.bounds), self._request(table))
        if not self.render:
            return [conllu.fill(table, result.analysis, self.options.retag)]
        return [self._rendered(table, result, self._origins(table, place))] if len(table.forms) else []

    def _alternatives(self, table: Table, place: Place) -> Iterator[Any]:
        _, lines, ends = table.layout()
        *sentences, trailing_comments = table.write({}).split("\n\n")
        for text, last_line, origin in zip(
            sentences, lines[ends > 0].tolist(), self._origins(table, place), strict=True
        ):
            one = Table(text, table.source, last_line - text.count("\n"), table.width)
            words, request = Batch(one.forms, one.bounds), self._request(one)
            for result in self.model.annotate_alternatives(words, request, self.options.nbest):
                assert result.alternative
                if self.render:
                    yield self._rendered(one, result, [origin])
                else:
                    copy = conllu.fill(one, result.analysis, self.options.retag)
                    yield conllu.as_alternative(copy, result.alternative, f"{self.file_number}-{last_line}")
        if not self.render:
            yield trailing_comments

    def _rendered(self, table: Table, result: Result, origins: list[Origin]) -> Any:
        assert self.render
        analysis = conllu.with_given_tags(table, result.analysis, self.options.retag)
        texts = [found[1] if (found := TEXT.search(rows)) else None for rows in _sentences(table)]
        return self.render(replace(result, analysis=analysis, origins=origins, given_texts=texts))

    def _origins(self, table: Table, place: Place) -> list[Origin]:
        (document, is_first), origins = place, []
        for text in _sentences(table):
            if found := NEW_DOCUMENT.search(text):
                document = found[1] or self.file_id
            origins.append(Origin(document, "", starts_document=is_first or bool(found)))
            is_first = False
        return origins

    def _request(self, table: Table) -> Request:
        request = self.request
        if self.model.reads_tags and not self.options.retag:
            request = request._replace(tags={name: table.column(name).take() for name in ("upos", "xpos")})
        return request._replace(constraints=self._constraints(table)) if self.options.keep_arcs else request

    def _constraints(self, table: Table) -> list[Constraints]:
        parser, lines = self.model.require("parser", "--keep-arcs"), word_lines(table)
        heads = read_heads(table.column("head").take(), lines, table.source)
        labels = [None if label in ("_", "") else label for label in table.column("deprel").take()]
        constraints = []
        for start, end in pairwise(table.bounds.tolist()):
            try:
                constraints.append(Constraints(parser, heads[start:end], labels[start:end]))
            except ConstraintError as error:
                raise InputError(table.source, lines[start + error.word - 1], str(error)) from None
        return constraints


def _sentences(table: Table) -> list[str]:
    """Each sentence's rows and comments."""
    return table.write({}).split("\n\n")[:-1]
