"""Trees as lists of heads: ids from 1, and 0 for the root."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

SHIFT = -1
# Joins a lifted arc's label to that of its true head. No field can hold a tab.
LIFT = "\t"
# How many words are searched for a lifted arc's true head. A bound keeps long sentences linear.
RESTORE_REACH = 200


def cycles(heads: Sequence[int | None]) -> Iterator[list[int]]:
    """The ids in each cycle. A head of None is unknown."""
    visitor = [0] * (len(heads) + 1)
    for first in range(1, len(heads) + 1):
        path: list[int] = []
        word: int | None = first
        while word and not visitor[word]:
            visitor[word] = first
            path.append(word)
            word = heads[word - 1]
        if word and visitor[word] == first:
            yield path[path.index(word) :]


def fault(heads: Sequence[int | None]) -> tuple[int, str] | None:
    """Why no tree has these heads, and the id of the word to blame."""
    for word, head in enumerate(heads, 1):
        if head is not None and not 0 <= head <= len(heads):
            return word, f"word {word} has head {head}, but the sentence has {len(heads)} words"
        if head == word:
            return word, f"word {word} is its own head"
    roots = [word for word, head in enumerate(heads, 1) if head == 0]
    if len(roots) > 1:
        return roots[1], f"words {roots[0]} and {roots[1]} are both roots"
    for cycle in cycles(heads):
        return min(cycle), f"the heads of words {', '.join(map(str, sorted(cycle)[:20]))} form a cycle"
    return None


def derivation(heads: Sequence[int]) -> list[int] | None:
    """Arc-standard's steps: SHIFT, or the index of the word that is attached. None if arcs cross."""
    waiting = [0] * (len(heads) + 1)
    for head in heads:
        waiting[head] += 1
    steps: list[int] = []
    stack: list[int] = []
    for word in range(1, len(heads) + 1):
        steps.append(SHIFT)
        stack.append(word)
        while len(stack) > 1:
            if heads[stack[-2] - 1] == stack[-1] and not waiting[stack[-2]]:
                child = stack.pop(-2)
            elif heads[stack[-1] - 1] == stack[-2] and not waiting[stack[-1]]:
                child = stack.pop()
            else:
                break
            waiting[stack[-1]] -= 1
            steps.append(child - 1)
    return [*steps, stack[0] - 1] if len(stack) == 1 else None


def lift(heads: Sequence[int], labels: Sequence[str]) -> tuple[list[int], list[str]]:
    """Raise crossing arcs until none is left, and mark each with its true head's label (Nivre and Nilsson 2005)."""
    lifted = list(heads)
    while derivation(lifted) is None:
        crossing = _crossing(lifted)
        shortest = min(abs(lifted[word - 1] - word) for word in crossing)
        # One at a time is the least change, but a huge tangled sentence would take cubic time.
        for word in crossing if len(heads) > 200 else [w for w in crossing if abs(lifted[w - 1] - w) == shortest][:1]:
            lifted[word - 1] = lifted[lifted[word - 1] - 1] or lifted[word - 1]
    return lifted, [
        label if old == new else label + LIFT + labels[old - 1].partition(":")[0]
        for label, old, new in zip(labels, heads, lifted, strict=True)
    ]


def restore(heads: list[int], labels: Sequence[str]) -> None:
    """Lower each lifted arc to the nearest word below its head that has the marked label."""
    below = children(heads)
    lifted = [word for word, label in enumerate(labels, 1) if LIFT in label]
    # Higher arcs go first, and most sentences have only one.
    for word in lifted if len(lifted) == 1 else list(_breadth_first(below, 0)):
        wanted = labels[word - 1].partition(LIFT)[2]
        if wanted and heads[word - 1]:
            for other in islice(_breadth_first(below, heads[word - 1], word), RESTORE_REACH):
                if labels[other - 1].partition(LIFT)[0].partition(":")[0] == wanted:
                    below[heads[word - 1]].remove(word)
                    below[other].append(word)
                    heads[word - 1] = other
                    break


def children(heads: Sequence[int]) -> list[list[int]]:
    below: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        below[head].append(word)
    return below


def descendants(below: list[list[int]], top: int) -> list[int]:
    return sorted(_breadth_first(below, top))


def _breadth_first(below: list[list[int]], top: int, left_out: int = 0) -> Iterator[int]:
    queue = deque([top])
    while queue:
        for word in below[queue.popleft()]:
            if word != left_out:
                yield word
                queue.append(word)


def _crossing(heads: Sequence[int]) -> list[int]:
    """The words whose arc spans a word that its head does not dominate."""
    below, order, stack = children(heads), [], [0]
    while stack:
        order.append(stack.pop())
        stack += below[order[-1]]
    entry, size = [0] * len(below), [1] * len(below)
    for time, word in reversed(list(enumerate(order))[1:]):
        entry[word] = time
        size[heads[word - 1]] += size[word]
    spanned = ((word, head, entry[min(word, head) : max(word, head) + 1]) for word, head in enumerate(heads, 1) if head)
    return [word for word, head, times in spanned if min(times) < entry[head] or max(times) >= entry[head] + size[head]]
