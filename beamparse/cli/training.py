"""beamparse train and beamparse distill"""

import json
from argparse import Namespace
from typing import Any

from ..base.errors import BeamparseError, InputError, needing_extra
from ..base.streams import check_output, read_text


def _arguments(options: Namespace) -> dict[str, Any]:
    arguments = {name: value for name, value in vars(options).items() if name not in ("command", "module")}
    if options.card:
        check_output(options.output, [options.card])
        try:
            arguments["card"] = json.loads("".join(read_text(options.card)))
        except json.JSONDecodeError as error:
            raise InputError(options.card, error.lineno, f"not JSON: {error.msg}") from None
        if not isinstance(arguments["card"], dict):
            raise InputError(options.card, 1, "a card is a JSON object")
    return arguments


def train(options: Namespace) -> None:
    from ..training import run

    arguments = _arguments(options)
    arguments["spans"] = {column: files for column, *files in options.spans or ()}
    if len(arguments["spans"]) < len(options.spans or ()):
        raise BeamparseError("each --spans needs a column of its own")
    run.train(**arguments)


def distill(options: Namespace) -> None:
    with needing_extra("distill", "distill"):
        from ..distill import run

    run.distill(**_arguments(options))
