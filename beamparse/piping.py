"""Feed a caller's stream of items to a model in batches, and hand back every result that precedes a fault."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from typing import Any, NamedTuple

from .base.parallel import batches, ordered_map
from .text.passages import BATCH_CHARACTERS, ITEM_CHARACTERS

CHARACTERS_A_WORD = 5
# White space, or a sentence's last mark after a letter, shows that a string is a text and not a word.
TEXT_LIKE = re.compile(r"\s|\w[!?。！？]\Z|[^\W\d]{5}\.\Z|\A\Z")
Work = Callable[[list[Any]], Sequence[Any]]


class Outcome(NamedTuple):
    results: Sequence[Any]
    # What stopped the rest of the batch.
    error: Exception | None = None


def results(work: Work, items: Iterable[Any], threads: int = 1, as_tuples: bool = False) -> Iterator[Any]:
    """`work` gives a result for each item of a list."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TypeError(f"pass an iterable of texts or of word lists, not {type(items).__name__}")
    entries = batches(_entries(items, as_tuples), _size, BATCH_CHARACTERS)
    run = partial(_until_fault, work, as_tuples)
    return _raising(ordered_map(run, entries, threads))


def _entries(items: Iterable[Any], as_tuples: bool) -> Iterator[tuple[Any, Any]]:
    """Each item, with its context."""
    for index, item in enumerate(items):
        context = None
        if as_tuples:
            if not isinstance(item, tuple | list) or len(item) != 2:
                raise TypeError(
                    f"with as_tuples=True each item is a (text, context) pair, but that at index {index} is not"
                )
            item, context = item
        elif isinstance(item, tuple) and _is_text_with_context(item):
            cause = f"the item at index {index} looks like a (text, context) pair"
            raise TypeError(f"{cause}: pass as_tuples=True, or a list if it is two words")
        yield (item if isinstance(item, str) else _copied(item)), context


def _is_text_with_context(item: tuple[Any, ...]) -> bool:
    if len(item) != 2:
        return False
    text, context = item
    if not isinstance(text, str) or not isinstance(context, str):
        return True
    # The two may come the other way round.
    return bool(TEXT_LIKE.search(text) or (" " in context and context.endswith((".", "!", "?"))))


def _copied(words: Any) -> Any:
    """The caller may reuse a container before its batch is full. What holds no words is left for `work` to refuse."""
    if type(words) is list or (
        isinstance(words, Iterable) and not isinstance(words, bytes | bytearray | Mapping | Set)
    ):
        return list(words)
    return words


def _size(entry: tuple[Any, Any]) -> int:
    item, _ = entry
    if isinstance(item, list):
        return ITEM_CHARACTERS + CHARACTERS_A_WORD * len(item)
    return ITEM_CHARACTERS + (len(item) if isinstance(item, str) else 0)


def _until_fault(work: Work, as_tuples: bool, entries: list[tuple[Any, Any]]) -> Outcome:
    items, contexts = zip(*entries, strict=True)
    try:
        outcome = Outcome(work(list(items)))
    except TypeError, ValueError:
        outcome = _one_by_one(work, items)
    return outcome._replace(results=list(zip(outcome.results, contexts, strict=False))) if as_tuples else outcome


def _one_by_one(work: Work, items: Sequence[Any]) -> Outcome:
    done: list[Any] = []
    for item in items:
        try:
            done += work([item])
        except (TypeError, ValueError) as error:
            return Outcome(done, error)
    return Outcome(done)


def _raising(outcomes: Iterable[Outcome]) -> Iterator[Any]:
    count = 0
    for done, error in outcomes:
        yield from done
        count += len(done)
        if error:
            error.add_note(f"The fault is in the item at index {count}. Each item is a text or a list of words.")
            raise error
