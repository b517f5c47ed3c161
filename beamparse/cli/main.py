"""Run a command, and turn whatever stops it into a message and an exit status."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from ..base.errors import BeamparseError

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141


def _terminate(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def run(arguments: list[str]) -> int:
    try:
        from .options import read_options

        options = read_options(arguments)
        if options.module != "training":
            # These commands do no matrix products in numpy, so its thread pool would only slow their start.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        getattr(import_module(f".{options.module}", __package__), options.command)(options)
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except SystemExit as request:
        return int(request.code or 0)
    except BeamparseError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    except MemoryError:
        message = "out of memory"
    print(f"beamparse: {message}", file=sys.stderr)
    return FAILED


def main() -> NoReturn:
    # Unwinding removes a partly written output.
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    # A corpus is millions of objects with no cycles, and by default they are searched again and again.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    # A closed standard stream is None.
    with suppress(AttributeError, OSError, KeyboardInterrupt):
        sys.stdout.flush()
        sys.stderr.flush()
    if status:
        # A normal exit would wait for threads that are still parsing.
        os._exit(status)
    sys.exit()
