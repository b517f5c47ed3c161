"""What the benchmarks share: their arguments, inputs and output."""

import argparse
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from beamparse.formats.corpus import read_chunked

BEAMPARSE = str(Path(sys.executable).parent / "beamparse")
PEER = [sys.executable, Path(__file__).parent / "peers.py"]


def folders(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("peers", type=Path, help="the folder with the peers' models, which peers.py trains")
    parser.add_argument("data", type=Path, help="the folder with en_ewt, conll2000 and zh_gsd")
    parser.add_argument("--work", type=Path, default=Path("work/benchmarks"), help="for inputs and results")
    parser.add_argument("--rounds", type=int, default=3, help="each timing is the best of this many")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    return options


def news_sentences(data: Path) -> list[list[str]]:
    """The distinct sentences of CoNLL-2000, which the parser was not trained on."""
    files = (data / "conll2000" / f"{part}.txt" for part in ("train", "test"))
    return [list(words) for words in dict.fromkeys(tuple(e.forms) for path in files for e in read_chunked(path))]


def as_prose(sentences: list[list[str]]) -> str:
    text = " ".join(map(" ".join, sentences))
    for before, after in [("`` ", '"'), (" ''", '"'), *((f" {end}", end) for end in (".", ",", "'s", "n't", "%", ";"))]:
        text = text.replace(before, after)
    return text


def paragraphs(sentences: list[list[str]]) -> list[str]:
    return [as_prose(sentences[first : first + 5]) for first in range(0, len(sentences), 5)]


def bare_conllu(sentences: Iterable[list[str]]) -> str:
    return "".join("".join(f"{i}\t{word}" + "\t_" * 8 + "\n" for i, word in enumerate(s, 1)) + "\n" for s in sentences)


def run(*command: object, env: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True, env=os.environ | (env or {})
    )


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def drain(results: Iterable[Any]) -> None:
    deque(results, 0)


def command(*arguments: object) -> Callable[[], Any]:
    quiet = subprocess.DEVNULL
    return partial(subprocess.run, list(map(str, arguments)), stdout=quiet, stderr=quiet, check=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
