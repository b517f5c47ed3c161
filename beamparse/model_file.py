"""A model as one safetensors file. docs/model-format.md describes it."""

import json
import os
import zlib
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy

from .component import Arrays, Component
from .errors import ModelError
from .network._dense import choose_instruction_set
from .spec import Spec

FORMAT = 2
SUFFIX = ".beamparse"
DTYPES = {np.dtype(name) for name in ("float32", "int8", "uint8", "uint16", "int32", "uint32")}
Built = TypeVar("Built")


def pack(header: dict[str, Any], arrays: Arrays) -> bytes:
    """Arrays with a JSON header, a format number and a checksum."""
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    tensors["header"] = np.frombuffer(json.dumps(header, separators=(",", ":")).encode(), np.uint8)
    tensors["beamparse"] = np.array([FORMAT, _checksum(tensors)], np.uint32)
    return safetensors.numpy.save(tensors)


def unpack(source: Path | bytes) -> tuple[dict[str, Any], Arrays]:
    try:
        tensors = safetensors.numpy.load(source) if isinstance(source, bytes) else safetensors.numpy.load_file(source)
        version, checksum = map(int, tensors.pop("beamparse")[:2])
    except (safetensors.SafetensorError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise ModelError(f"{_name(source)} is not a beamparse model, or is cut short or damaged") from None
    if version > FORMAT:
        raise ModelError(f"{_name(source)} has format {version}, newer than this beamparse reads: upgrade beamparse")
    if version < 1 or checksum != _checksum(tensors):
        raise ModelError(f"{_name(source)} is damaged: its checksum does not match")
    try:
        return json.loads(tensors.pop("header").tobytes()), tensors
    except (KeyError, RecursionError, ValueError):
        raise ModelError(f"{_name(source)} is damaged: its header is not JSON") from None


def format_of(path: Path) -> int:
    with safetensors.safe_open(path, "numpy") as file:
        return int(file.get_tensor("beamparse")[0])


def to_bytes(components: dict[str, Component], card: dict[str, Any]) -> bytes:
    header = {"card": card, "components": {task: asdict(part.spec) for task, part in components.items()}}
    return pack(header, {f"{t}/{name}": array for t, part in components.items() for name, array in part.arrays.items()})


def read(source: Path | bytes, assemble: Callable[[dict[str, Component], dict[str, Any]], Built]) -> Built:
    """`assemble` builds the model from its components and card, and may find faults too."""
    choose_instruction_set()
    header, arrays = unpack(source)
    try:
        for name, array in arrays.items():
            if array.dtype not in DTYPES or (array.dtype == np.float32 and not np.isfinite(array).all()):
                raise ValueError(f"{name} holds values of the wrong kind")
        with np.errstate(all="raise", under="ignore"):
            components = {
                task: Component(Spec(**spec), part_of(arrays, task)) for task, spec in header["components"].items()
            }
        if not components or any(task != part.spec.task for task, part in components.items()):
            raise ValueError("its components are misnamed")
        if any(part.spec.hint_column for part in components.values()) and "tagger" not in components:
            raise ValueError("it lacks its tagger")
        return assemble(components, dict(header["card"]))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{_name(source)} is not a valid model: {error}") from None


def part_of(arrays: Arrays, prefix: str) -> Arrays:
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def bundled() -> dict[str, Path]:
    from . import models

    folder = Path(next(iter(models.__path__)))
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


def _name(source: Path | bytes) -> str:
    return "the model" if isinstance(source, bytes) else str(source)


def _checksum(tensors: Arrays) -> int:
    total = 0
    for name, array in sorted(tensors.items()):
        total = zlib.crc32(array.data, zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), total))
    return total
