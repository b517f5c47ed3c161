"""Errors whose message is all that a user needs."""

from collections.abc import Iterator
from contextlib import contextmanager


class BeamparseError(ValueError):
    """Input, options or a model that beamparse cannot work with."""


class InputError(BeamparseError):
    """A fault at a known line of a file."""

    def __init__(self, source: str, line: int, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source, self.line, self.cause = source, line, cause

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}: {self.cause}"


class SearchLimitError(BeamparseError):
    """A sentence too long for the width of its search."""


class ModelError(BeamparseError):
    """A model that is missing, damaged, or unable to do what was asked."""


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of what only an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BeamparseError(f"{purpose} needs {error.name}: install beamparse with its [{extra}] extra") from None
