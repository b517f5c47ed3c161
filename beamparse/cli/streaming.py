"""What `parse`, `split` and `chunk` share: jobs run on threads, and what they give is written in order."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import call
from typing import Any

from ..base.parallel import ordered_map
from ..base.streams import check_output, is_live, open_output
from ..model import Model, load
from ..pipeline import registry
from .inputs import input_files

# Gives pieces of the output.
Job = Callable[[], list[Any]]


def checked_model(options: Namespace) -> Model:
    """Fail on a missing input or a bad output before any work is done. Folders become their files."""
    options.files = input_files(options.files, options.out)
    check_output(options.out, [*options.files, registry.locate(options.model)])
    return load(options.model)


def pieces_of(jobs: Iterable[Job], options: Namespace) -> Iterator[Any]:
    return chain.from_iterable(ordered_map(call, jobs, options.threads, live=any(map(is_live, options.files))))


def write_text(jobs: Iterable[Job], options: Namespace) -> None:
    with open_output(options.out) as output:
        for text in pieces_of(jobs, options):
            output.write(text.encode())
            output.flush()
