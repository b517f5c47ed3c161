"""beamparse split"""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial

from ..base.errors import BeamparseError, InputError
from ..base.streams import Progress, plain_suffix
from ..formats import json_lines, records
from ..model import SPLITTING_ONLY, Model
from ..structures.result import Result
from ..text.passages import Passage, passage_batches
from .documents import Documents
from .inputs import opened, progress_bar
from .streaming import checked_model, write_text


def split(options: Namespace) -> None:
    suffix = plain_suffix(options.out or "")
    if suffix == ".parquet" and not options.output:
        raise BeamparseError("split writes text or JSON Lines, not Parquet: name a .txt or .jsonl file")
    is_json = options.output == "jsonl" or (not options.output and suffix in records.JSON_SUFFIXES)
    model = checked_model(options)
    work = partial(_split, model, json_lines.write_sentences if is_json else _as_lines)
    with progress_bar(options) as progress:
        documents = Documents(model, options, progress)
        batches = passage_batches(_passages(documents, options, progress))
        write_text((partial(work, batch) for batch in batches), options)
    documents.report()


def _passages(documents: Documents, options: Namespace, progress: Progress | None) -> Iterator[Passage | None]:
    for path in options.files:
        file = opened(path, options, progress)
        if file.kind == "columns":
            raise InputError(file.source, 1, "these are CoNLL rows, whose sentences are split already")
        yield from documents.passages(file)


def _split(model: Model, render: Callable[[Result], str], passages: list[Passage]) -> list[str]:
    return [render(model.annotate(passages, SPLITTING_ONLY))]


def _as_lines(result: Result) -> str:
    return "".join([" ".join(text.split()) + "\n" for text in result.sentence_texts().take()])
