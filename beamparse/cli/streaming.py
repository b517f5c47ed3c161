"""What `parse` and `chunk` share: jobs run on threads, and their text is written in order."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from operator import call

from .. import model_file
from ..formats.streams import check_output, open_output
from ..model import Model, load
from ..parallel import ordered_map

Job = Callable[[], str]


def checked_model(options: Namespace) -> Model:
    """Fail on a missing input or a bad output before any work is done."""
    for path in options.files:
        if path != "-":
            os.stat(path)
    check_output(options.output, [*options.files, model_file.locate(options.model)])
    return load(options.model)


def write_results(jobs: Iterable[Job], options: Namespace) -> None:
    with open_output(options.output) as output:
        for text in ordered_map(call, jobs, options.threads, live=True):
            output.write(text.encode())
            output.flush()
