"""Dependency trees, chunks and tags by beam search on a CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .base.errors import BeamparseError, InputError, ModelError
    from .document import Doc, Sentence, SentenceText, Word
    from .model import Model, load
    from .structures.chunks import Chunk
    from .training.run import train

__version__ = "0.1.0"
__all__ = [
    "BeamparseError",
    "Chunk",
    "Doc",
    "InputError",
    "Model",
    "ModelError",
    "Sentence",
    "SentenceText",
    "Word",
    "load",
    "train",
]

_MODULES = {
    "structures.chunks": ["Chunk"],
    "document": ["Doc", "Sentence", "SentenceText", "Word"],
    "base.errors": ["BeamparseError", "InputError", "ModelError"],
    "model": ["Model", "load"],
    "training.run": ["train"],
}


def __getattr__(name: str) -> Any:
    # Importing on first use keeps thinc out of inference, and lets the command handle Ctrl-C from its first moments.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
