import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import toy
from hypothesis import HealthCheck, settings

import beamparse
from beamparse.cli import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
os.environ["PATH"] = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def en():
    return beamparse.load("en")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name, count, seed in (("train", 120, 0), ("dev", 30, 1)):
        (folder / f"{name}.conllu").write_text(toy.treebank(count, seed))
        (folder / f"{name}.chunks").write_text(toy.chunk_file(count, seed))
    return folder


@pytest.fixture(scope="session")
def toy_model(data):
    return beamparse.train("pipeline", data / "train.conllu", data / "dev.conllu", data / "toy.beamparse", epochs=4)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Run a command in this process, in an empty folder, after writing the given files."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=()):
        for name, content in dict(files).items():
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        capfd.readouterr()
        return Outcome(main.run(command.split()), *capfd.readouterr())

    return run


@pytest.fixture
def validate(tmp_path):
    def run(conllu):
        path = tmp_path / "validate.conllu"
        path.write_bytes(conllu.encode())
        command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "2", path]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run
