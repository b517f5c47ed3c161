"""Work in batches and on several threads, with results in order and a bounded number of them waiting.

If the source of the items fails, all that it gave before comes first, and then its error.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Queue
from threading import Thread


def batches[Item](items: Iterable[Item | None], size_of: Callable[[Item], int], full: int) -> Iterator[list[Item]]:
    """A batch ends when its sizes add up to `full`, or at a None, which says that the source is about to wait."""
    batch: list[Item] = []
    total = 0
    try:
        for item in items:
            if item is not None:
                batch.append(item)
                total += size_of(item)
            if batch and (item is None or total >= full):
                yield batch
                batch, total = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def ordered_map[Item, Done](
    work: Callable[[Item], Done], items: Iterable[Item], threads: int, live: bool = False
) -> Iterator[Done]:
    """With `live`, another thread reads the items, so a result never waits for later input."""
    return map(work, items) if threads == 1 and not live else _threaded(work, items, threads, live)


def _threaded[Item, Done](
    work: Callable[[Item], Done], items: Iterable[Item], threads: int, live: bool
) -> Iterator[Done]:
    pool = ThreadPoolExecutor(threads)
    futures = _submitted(pool, work, items)
    try:
        for future in (_in_background if live else _ahead)(futures, 2 * threads):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _submitted[Item, Done](
    pool: ThreadPoolExecutor, work: Callable[[Item], Done], items: Iterable[Item]
) -> Iterator[Future[Done]]:
    try:
        for item in items:
            yield pool.submit(work, item)
    except Exception as error:
        failed: Future[Done] = Future()
        failed.set_exception(error)
        yield failed


def _ahead[Done](futures: Iterator[Future[Done]], count: int) -> Iterator[Future[Done]]:
    waiting: deque[Future[Done]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def _in_background[Done](futures: Iterator[Future[Done]], count: int) -> Iterator[Future[Done]]:
    waiting: Queue[Future[Done] | None] = Queue(count)

    def feed() -> None:
        try:
            for future in futures:
                waiting.put(future)
        finally:
            waiting.put(None)

    Thread(target=feed, daemon=True).start()
    return iter(waiting.get, None)
