"""Read format 1, in which a network had one task and described it among its own fields."""

from typing import Any

from ..structures.batch import Arrays

HEAD_FIELDS = "task column actions slots symbols objective beam margin templates table_size calibration".split()
HEAD_ARRAYS = ("slots", "symbols", "output", "places", "weights")


def upgraded(header: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    specs = {name: _with_head(dict(spec)) for name, spec in header["components"].items()}
    renamed = {}
    for path, array in arrays.items():
        component, _, name = path.partition("/")
        if name.partition(".")[0] in HEAD_ARRAYS:
            path = f"{component}/{header['components'][component]['column']}/{name}"
        renamed[path] = array
    return header | {"components": specs}, renamed


def _with_head(spec: dict[str, Any]) -> dict[str, Any]:
    if spec.pop("activation") != "relu":
        raise ValueError("its activation is not ReLU")
    head = {name: spec.pop(name) for name in HEAD_FIELDS}
    if head_ranks := spec.pop("head_ranks"):
        head["options"] = {"head_ranks": head_ranks}
    return spec | {"heads": [head]}
