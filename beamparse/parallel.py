"""Work on several threads, with results in order and a bounded number of them waiting."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Queue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, live: bool = False
) -> Iterator[Result]:
    """With `live`, another thread reads the items, so a result never waits for later input."""
    pool = ThreadPoolExecutor(threads)
    futures = (pool.submit(work, item) for item in items)
    try:
        for future in (_in_background if live else _ahead)(futures, 2 * threads):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _ahead(futures: Iterator[Future[Result]], count: int) -> Iterator[Future[Result]]:
    waiting: deque[Future[Result]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def _in_background(futures: Iterator[Future[Result]], count: int) -> Iterator[Future[Result]]:
    waiting: Queue[Future[Result] | None] = Queue(count)

    def feed() -> None:
        try:
            for future in futures:
                waiting.put(future)
        except BaseException as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            waiting.put(failed)
        waiting.put(None)

    Thread(target=feed, daemon=True).start()
    return iter(waiting.get, None)
