"""A JSON file of measurements, so that a script of experiments resumes where it stopped."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from beamparse.base.streams import open_output

# The beam widths of the paper's sweep.
WIDTHS = (1, 4, 8, 16, 32, 64)


class Results:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.values: dict[str, Any] = json.loads(path.read_text()) if path.exists() else {}

    def get(self, name: str, measure: Callable[[], Any]) -> Any:
        if name not in self.values:
            self.values[name] = measure()
            with open_output(self.path) as file:
                file.write(json.dumps(self.values, indent=1).encode())
            print(name, self.values[name], flush=True)
        return self.values[name]
