"""Turn a command's inputs into what a model annotates: passages of raw text, or lines of words."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from ..base import limits
from ..base.errors import InputError
from ..base.streams import Progress, is_live
from ..formats.records import Fields, read_records
from ..model import Model
from ..structures.analysis import Analysis
from ..structures.batch import Batch
from ..structures.result import Origin, Result
from ..text.passages import VISIBLE, Passage, cut_passages, whole_passages
from .inputs import Input


class Documents:
    def __init__(self, model: Model, options: Namespace, progress: Progress | None) -> None:
        self.model, self.options, self.progress = model, options, progress
        # Passages and lines are numbered through all the files, so that the ids of sentences are distinct.
        self.number = 1
        self.empty_records = 0

    def passages(self, file: Input) -> Iterator[Passage | None]:
        """A None says that the input may pause, so that what has come should be parsed now."""
        read = {"text": self._paragraphs, "sentences": self._sentences, "records": self._records}[file.kind]
        for passage in read(file):
            if passage:
                self.number = passage.number + 1
            if passage or is_live(file.path):
                yield passage

    def _paragraphs(self, file: Input) -> Iterator[Passage | None]:
        find_cut = self.model.segmenter.find_cut
        for passages in cut_passages(file.pieces, find_cut, file.document, is_live(file.path), self.number):
            yield from [*passages, None]

    def _sentences(self, file: Input) -> Iterator[Passage | None]:
        document, start, first = file.document, 0, self.number
        for text, _ in file.blocks(by_line=True):
            for line in text.removesuffix("\n").split("\n"):
                if VISIBLE.search(line):
                    is_first = self.number == first
                    yield Passage(line + "\n", False, 0, document, start, self.number, is_first, is_sentence=True)
                start += len(line) + 1
            yield None

    def _records(self, file: Input) -> Iterator[Passage | None]:
        find_cut, row = self.model.segmenter.find_cut, 0
        fields = Fields(self.options.field, self.options.id_field)
        for record in read_records(file.path, fields, self.options.encoding, self.progress):
            if record is None:
                yield None
                continue
            row += 1
            self.empty_records += not VISIBLE.search(record.text)
            document = f"{file.document}:{row}" if record.id is None else record.id
            yield from whole_passages(record.text, find_cut, document, number=self.number)

    def word_lines(self, file: Input) -> Iterator[Result]:
        document, first = file.document, self.number
        for text, first_line in file.blocks(by_line=True):
            sentences, origins = [], []
            for line_number, line in enumerate(text.split("\n"), first_line):
                words = line.lstrip("\ufeff").split()
                if len(words) > limits.SENTENCE_WORDS:
                    raise InputError(file.source, line_number, limits.LONG_SENTENCE)
                if words:
                    sentences.append(words)
                    origins.append(Origin(document, str(self.number), starts_document=self.number == first))
                    self.number += 1
            if sentences:
                yield Result(Analysis(Batch.of(sentences)), origins)

    def report(self) -> None:
        if count := self.empty_records:
            records = "1 record has" if count == 1 else f"{count:,} records have"
            print(f"beamparse: {records} a null or empty text, and so no sentences", file=sys.stderr)
