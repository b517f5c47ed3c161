"""Find a model by its name or its path."""

import os
from importlib import import_module
from pathlib import Path

from ..base.errors import ModelError

SUFFIX = ".beamparse"


def bundled() -> dict[str, Path]:
    folder = Path(next(iter(import_module("beamparse.models").__path__)))
    return {path.stem: path for path in sorted(folder.glob(f"*{SUFFIX}"))}


def locate(model: str | os.PathLike[str]) -> Path:
    """A bundled name means the bundled model in any working directory; ./en names a file."""
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"pass a bundled model's name or a path, not {type(model).__name__}")
    names = bundled()
    path = names.get(model, Path(model)) if isinstance(model, str) else Path(model)
    if not path.is_file():
        raise ModelError(f"{model} is neither a model file nor a bundled model ({', '.join(names)})")
    return path
