"""beamparse chunk"""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from ..base.errors import InputError
from ..base.streams import Progress, blocks_of, is_live, plain_suffix, read_text, source_name
from ..formats.chunk_file import Rows, chunk_blocks
from ..formats.sniffing import Content, content_of
from ..model import Model
from ..pipeline.request import Request
from ..structures.batch import Batch
from ..structures.chunks import to_iob2
from .inputs import progress_bar
from .streaming import checked_model, write_text

ONE_WORD_A_LINE = "chunk reads one word a line, in the first column; for raw text call the model from Python"


def chunk(options: Namespace) -> None:
    model = checked_model(options)
    column = model.require("chunker", "`beamparse chunk`", options.column).column
    request = Request(options.beam, options.confidence, words=False, spans=(column,))
    with progress_bar(options) as progress:
        blocks = (block for path in options.files for block in _blocks(path, options.encoding, progress))
        write_text((partial(_chunked, model, request, block) for block in blocks), options)


def _blocks(path: str, encoding: str, progress: Progress | None) -> Iterator[list[Rows]]:
    source = source_name(path)
    if plain_suffix(path) in (".csv", ".parquet"):
        raise InputError(source, 1, f"by its name this file holds records, but {ONE_WORD_A_LINE}")
    content, pieces = content_of(read_text(path, encoding, progress=progress), is_live(path))
    if content in (Content.PROSE, Content.CONLL, Content.JSON):
        raise InputError(source, 1, f"this is {content.value}, but {ONE_WORD_A_LINE}")
    return chunk_blocks(source, blocks_of(source, pieces))


def _chunked(model: Model, request: Request, block: list[Rows]) -> list[str]:
    sentences = [rows.fields if rows.has_words else [] for rows in block]
    if model.reads_tags:
        request = request._replace(tags={"xpos": [tag for rows in block if rows.has_words for tag in rows.tags()]})
    analysis = model.annotate(Batch.of([[row[0] for row in rows] for rows in sentences]), request).analysis
    (spans,) = analysis.spans.values()
    lines: list[str] = []
    for rows, start, words in zip(block, analysis.batch.bounds.tolist(), sentences, strict=False):
        found = spans.chunks(start, start + len(words))
        added = to_iob2(found, len(rows.fields))
        if request.confidence:
            shares = {i: f"{chunk.confidence:.3f}" for chunk in found for i in range(chunk.start, chunk.end)}
            added = [shares.get(i, "_") + rows.separator + tag for i, tag in enumerate(added)]
        for row, tag in zip(rows.fields, added, strict=True):
            row.append(tag)
        lines += map(rows.separator.join, rows.fields)
        lines.append("")
    return ["\n".join([*lines, ""])]
