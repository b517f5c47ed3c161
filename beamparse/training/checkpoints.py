"""What lets a stopped run resume: a folder beside the output, with a file for each network."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..base.errors import BeamparseError
from ..base.streams import PathLike, check_output, descriptor_of, open_output
from ..evaluation.measures import Scores
from ..pipeline import model_file
from ..structures.batch import Arrays, part_of, prefixed


@dataclass
class Progress:
    epochs_done: int = 0
    best_scores: Scores = field(default_factory=dict)
    best: Arrays = field(default_factory=dict)


class Checkpoint(NamedTuple):
    path: Path
    # A checksum of the data, the settings and the starting weights.
    fingerprint: int

    def write(self, progress: Progress, state: Arrays) -> None:
        header = {"fingerprint": self.fingerprint, "epochs_done": progress.epochs_done, "scores": progress.best_scores}
        self.path.parent.mkdir(exist_ok=True)
        with open_output(self.path) as file:
            file.write(model_file.pack(header, prefixed(state, "state") | prefixed(progress.best, "best")))

    def read(self) -> tuple[Progress, Arrays]:
        header, arrays, _ = model_file.unpack(self.path)
        if header.get("fingerprint") != self.fingerprint:
            raise BeamparseError(f"{self.path} is from other data or options: repeat those, or do not resume")
        return Progress(header["epochs_done"], header["scores"], part_of(arrays, "best")), part_of(arrays, "state")


def folder_for(output: PathLike | None, inputs: Sequence[PathLike]) -> Path | None:
    if output is None:
        return None
    check_output(output, inputs)
    is_stream = descriptor_of(output) is not None or (os.path.exists(output) and not os.path.isfile(output))
    return None if is_stream else Path(f"{os.fspath(output)}.checkpoint")


def remove(folder: Path | None) -> None:
    """Files that are not ours stay, and so does their folder."""
    if folder and folder.is_dir():
        for file in [*folder.glob("*.state"), *folder.glob(".*.partial")]:
            file.unlink()
        with suppress(OSError):
            folder.rmdir()
