"""Choose the raw text that the teacher labels."""

import heapq
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..base.streams import PathLike, read_text
from ..structures.example import Example
from ..text.passages import Passage, cut_passages
from ..text.segmenter import Segmenter
from ..training.tasks.segmenter import bare_examples

# More than a word ever takes on average, with its space.
CHARACTERS_A_WORD = 12
SHARD_CHARACTERS = 500_000


def _sample(path: PathLike, segmenter: Segmenter, characters: int) -> list[str]:
    """Distinct passages in the order of their hashes, so that a larger sample starts with the smaller one."""
    heap: list[tuple[int, str]] = []
    held: set[str] = set()
    for passages in cut_passages(read_text(path), segmenter.find_cut):
        for text in {passage.text.strip() + " " for passage in passages} - held:
            heapq.heappush(heap, (zlib.crc32(text.encode()), text))
            held.add(text)
            characters -= len(text)
        while characters < 0 and len(heap) > 1:
            text = heapq.heappop(heap)[1]
            held.remove(text)
            characters += len(text)
    return [text for _, text in sorted(heap, reverse=True)]


def shards(paths: Sequence[PathLike], segmenter: Segmenter, words: int) -> Iterator[list[Example]]:
    """Segmented text, taken evenly from all the files for as long as each lasts."""
    placed = []
    for number, path in enumerate(paths):
        place = 0
        for text in _sample(path, segmenter, max(words * CHARACTERS_A_WORD, 2 * SHARD_CHARACTERS)):
            placed.append((place, number, text))
            place += len(text)
    texts, size = [], 0
    for _, _, text in sorted(placed):
        texts.append((size // SHARD_CHARACTERS, text))
        size += len(text)
    for _, members in groupby(texts, key=lambda pair: pair[0]):
        yield bare_examples(segmenter([Passage(text) for _, text in members]))


def keeps_hyphens(gold: Sequence[Example]) -> bool:
    """Whether the data has well-known as one word, as the Penn Treebank's chunks do."""
    forms = [form for example in gold for form in example.forms]
    return sum("-" in form.strip("-") for form in forms) > forms.count("-")


def as_chunk_words(example: Example, join_hyphens: bool) -> Example:
    """The sentence as a chunk file would have it: words without spacing."""
    words: list[str] = []
    forms, glued = iter(example.forms), False
    for token in example.tokens:
        parts = [next(forms) for _ in range(token.size)]
        if join_hyphens and glued and (parts[0] == "-" or words[-1].endswith("-")) and words[-1][0].isalnum():
            words[-1] += parts.pop(0)
        words += parts
        glued = not token.space_after
    return Example([piece for word in words for piece in word.split()])
