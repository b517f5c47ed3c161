"""The files that a command reads: which they are, and what each holds."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NamedTuple

from ..base.errors import BeamparseError, InputError
from ..base.streams import Progress, blocks_of, is_live, output_status, plain_suffix, read_bytes, read_text, source_name
from ..formats import records
from ..formats.sniffing import Content, content_of

COLUMN_SUFFIXES = (".conllu", ".conll", ".conllx", ".conllup")
# How the CoNLL-U and the JSON Lines that we write from text start.
OWN_START = re.compile(rb'# newdoc id = .*\n(# newpar\n)?# sent_id = 1(-1)*\n|\{"doc": .*?, "start_char": \w+, "end_')
PROGRESS_DELAY_SECONDS = 1.5
ADVICE = {
    Content.TAGGED_WORDS: "`beamparse chunk` reads those; to take them for prose pass --input text",
    Content.JSON: "pass --input records, or --input text to take it for prose",
}


class Input(NamedTuple):
    path: str
    # A value of --input.
    kind: str
    # Nothing is read until these are asked for.
    pieces: Iterator[str]

    @property
    def source(self) -> str:
        return source_name(self.path)

    @property
    def document(self) -> str:
        """The path as an id, which must be valid text."""
        return os.fsencode(self.path).decode(errors="backslashreplace")

    def blocks(self, by_line: bool = False) -> Iterator[tuple[str, int]]:
        return blocks_of(self.source, self.pieces, by_line)


def input_files(paths: list[str], output: str | None) -> list[str]:
    """A folder stands for the files below it. A missing file fails here, before any work is done."""
    files = []
    for path in paths:
        if path != "-" and os.path.isdir(path):
            below = list(_files_below(path, output_status(output), ()))
            if not below:
                raise BeamparseError(f"the folder {path} has no files to read")
            files += below
        else:
            files.append(path)
            if path != "-":
                os.stat(path)
    return files


def _files_below(folder: str, output: os.stat_result | None, parents: tuple[str, ...]) -> Iterator[str]:
    # A link may lead back up.
    if (real := os.path.realpath(folder)) in parents:
        return
    for name in sorted(os.listdir(folder)):
        if name.startswith("."):
            continue
        path = os.path.join(folder, name)
        status = os.stat(path)
        if os.path.isdir(path):
            yield from _files_below(path, output, (*parents, real))
        elif output and os.path.samestat(status, output):
            if os.path.isfile(path) and not _is_earlier_output(path):
                cause = f"the output is also an input ({path}): write to another file"
                raise BeamparseError(f"{cause}, or delete this one if it is an earlier output")
        elif os.path.isfile(path):
            yield path


def _is_earlier_output(path: str) -> bool:
    """Whether a file is empty, or is plainly ours. Anything else may be somebody's only copy."""
    start = next(read_bytes(path), b"")
    if start.startswith(b"PAR1") and plain_suffix(path) == ".parquet":
        return records.parquet_fields(path)[:4] == ["doc", "sentence", "id", "form"]
    return not start or OWN_START.match(start) is not None


def opened(path: str, options: Namespace, progress: Progress | None) -> Input:
    pieces, suffix = read_text(path, options.encoding, progress=progress), plain_suffix(path)
    if options.input:
        return Input(path, options.input, pieces)
    if suffix in records.SUFFIXES:
        return Input(path, "records", pieces)
    content, pieces = content_of(pieces, is_live(path))
    if content in ADVICE:
        raise InputError(source_name(path), 1, f"this is {content.value}: {ADVICE[content]}")
    is_columns = content in (Content.CONLL, Content.MALT) or suffix in COLUMN_SUFFIXES
    return Input(path, "columns" if is_columns else "text", pieces)


@contextmanager
def progress_bar(options: Namespace) -> Iterator[Progress | None]:
    """On a terminal that the results do not go to. The smallest install has no tqdm, and so no bar."""
    is_free = os.isatty(2) and (options.out or not os.isatty(1))
    if not is_free or not find_spec("tqdm"):
        yield None
        return
    from tqdm import tqdm

    total = None if any(map(is_live, options.files)) else sum(map(os.path.getsize, options.files))
    with tqdm(total=total, unit="B", unit_scale=True, leave=False, delay=PROGRESS_DELAY_SECONDS) as bar:
        yield bar.update
