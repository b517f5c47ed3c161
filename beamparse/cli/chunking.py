"""beamparse chunk"""

from argparse import Namespace
from functools import partial

from ..analysis import Request
from ..chunks import to_iob2
from ..component import Batch
from ..formats.chunk_file import Rows, chunk_blocks
from ..formats.streams import read_blocks, source_name
from ..model import Model
from .streaming import checked_model, write_results


def chunk(options: Namespace) -> None:
    model = checked_model(options)
    model.require("chunker", "`beamparse chunk`")
    blocks = (block for path in options.files for block in chunk_blocks(source_name(path), read_blocks(path)))
    write_results((partial(_chunked, model, options, block) for block in blocks), options)


def _chunked(model: Model, options: Namespace, block: list[Rows]) -> str:
    sentences = [rows.fields if rows.has_words else [] for rows in block]
    request = Request(options.beam, options.confidence)
    if model.components["chunker"].spec.hint_column:
        request = request._replace(tags={"xpos": [tag for rows in block if rows.has_words for tag in rows.tags()]})
    analysis = model.analyser.best(Batch.of([[row[0] for row in rows] for rows in sentences]), request)
    lines: list[str] = []
    for rows, start, words in zip(block, analysis.batch.bounds.tolist(), sentences, strict=False):
        found = analysis.chunks(start, start + len(words))
        added = to_iob2(found, len(rows.fields))
        if options.confidence:
            shares = {i: f"{chunk.confidence:.3f}" for chunk in found for i in range(chunk.start, chunk.end)}
            added = [shares.get(i, "_") + rows.separator + tag for i, tag in enumerate(added)]
        for row, tag in zip(rows.fields, added, strict=True):
            row.append(tag)
        lines += map(rows.separator.join, rows.fields)
        lines.append("")
    return "\n".join([*lines, ""])
