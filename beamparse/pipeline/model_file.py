"""A model as one safetensors file. docs/model-format.md describes it."""

import json
import zlib
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from ..base.errors import ModelError
from ..kernels._dense import instruction_set
from ..structures.batch import Arrays, part_of, prefixed
from . import format1
from .component import Component
from .spec import Spec

FORMAT = 2
DTYPES = {np.dtype(name) for name in ("float32", "int8", "uint8", "uint16", "int32", "uint32")}


class Unpacked(NamedTuple):
    header: dict[str, Any]
    arrays: Arrays
    format: int


def pack(header: dict[str, Any], arrays: Arrays) -> bytes:
    """Arrays with a JSON header, a format number and a checksum."""
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    tensors["header"] = np.frombuffer(json.dumps(header, separators=(",", ":")).encode(), np.uint8)
    tensors["beamparse"] = np.array([FORMAT, _checksum(tensors)], np.uint32)
    return safetensors.numpy.save(tensors)


def unpack(source: Path | bytes) -> Unpacked:
    try:
        tensors = safetensors.numpy.load(source) if isinstance(source, bytes) else safetensors.numpy.load_file(source)
        version, checksum = map(int, tensors.pop("beamparse")[:2])
    except safetensors.SafetensorError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError:
        raise ModelError(f"{_name(source)} is not a beamparse model, or is cut short or damaged") from None
    if version > FORMAT:
        raise ModelError(f"{_name(source)} has format {version}, newer than this beamparse reads: upgrade beamparse")
    if version < 1 or checksum != _checksum(tensors):
        raise ModelError(f"{_name(source)} is damaged: its checksum does not match")
    try:
        return Unpacked(json.loads(tensors.pop("header").tobytes()), tensors, version)
    except KeyError, RecursionError, ValueError:
        raise ModelError(f"{_name(source)} is damaged: its header is not JSON") from None


def format_of(path: Path) -> int:
    with safetensors.safe_open(path, "numpy") as file:
        return int(file.get_tensor("beamparse")[0])


def to_bytes(components: dict[str, Component], card: dict[str, Any]) -> bytes:
    specs = {name: asdict(component.spec) for name, component in components.items()}
    arrays: Arrays = {}
    for name, component in components.items():
        arrays |= prefixed(component.arrays, name)
    return pack({"card": card, "components": specs}, arrays)


def read[Built](source: Path | bytes, assemble: Callable[[dict[str, Component], dict[str, Any]], Built]) -> Built:
    """`assemble` builds the model from its components and card, and may find faults too."""
    # A wrong BEAMPARSE_ISA is no fault of the model's.
    instruction_set()
    header, arrays, version = unpack(source)
    try:
        if version == 1:
            header, arrays = format1.upgraded(header, arrays)
        for name, array in arrays.items():
            if array.dtype not in DTYPES or (array.dtype == np.float32 and not np.isfinite(array).all()):
                raise ValueError(f"{name} holds values of the wrong kind")
        with np.errstate(all="raise", under="ignore"):
            components = {
                name: Component(Spec.from_json(spec), part_of(arrays, name))
                for name, spec in header["components"].items()
            }
        if not components or any(name != part.spec.name for name, part in components.items()):
            raise ValueError("its components are misnamed")
        if any(part.spec.hint_column for part in components.values()) and "tagger" not in components:
            raise ValueError("it lacks its tagger")
        return assemble(components, dict(header["card"]))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{_name(source)} is not a valid model: {error}") from None


def _name(source: Path | bytes) -> str:
    return "the model" if isinstance(source, bytes) else str(source)


def _checksum(tensors: Arrays) -> int:
    total = 0
    for name, array in sorted(tensors.items()):
        total = zlib.crc32(array.data, zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), total))
    return total
