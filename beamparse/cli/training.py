"""beamparse train and beamparse distill"""

import json
from argparse import Namespace
from typing import Any

from ..errors import BeamparseError, InputError
from ..formats.streams import check_output, read_text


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

    run.train(**_arguments(options))


def distill(options: Namespace) -> None:
    try:
        from ..distill import run
    except ModuleNotFoundError as error:
        raise BeamparseError(f"distill needs {error.name}: install beamparse with its [distill] extra") from None
    run.distill(**_arguments(options))
