"""Write results as JSON Lines: an object for each sentence."""

import json
from collections.abc import Iterator
from itertools import pairwise, repeat

from ..structures import chunks
from ..structures.result import Result
from ._encoding import json_objects, json_strings

NO_PLACE = ("null", "null")
_encode = json.JSONEncoder().encode


def write(result: Result) -> str:
    words = json_objects(result.word_columns(), result.analysis.batch.bounds.tolist())
    parts = zip(_openings(result), words, _last_members(result), strict=True)
    return "".join([f'{opening}, "words": [{objects}]{rest}}}\n' for opening, objects, rest in parts])


def write_sentences(result: Result) -> str:
    """Only the sentences' texts and places."""
    return "".join([f"{opening}}}\n" for opening in _openings(result)])


def _openings(result: Result) -> Iterator[str]:
    assert result.origins is not None
    places = result.sentence_places() or repeat(NO_PLACE)
    for origin, (start, end), text in zip(result.origins, places, json_strings(result.sentence_texts()), strict=False):
        yield f'{{"doc": {_encode(origin.document)}, "start_char": {start}, "end_char": {end}, "text": {text}'


def _last_members(result: Result) -> Iterator[str]:
    """Spans, and an alternative's probability."""
    for start, end in pairwise(result.analysis.batch.bounds.tolist()):
        members = chunks.as_json({column: spans.chunks(start, end) for column, spans in result.analysis.spans.items()})
        if result.alternative:
            members["probability"] = result.alternative.probability
        yield ", " + _encode(members)[1:-1] if members else ""
