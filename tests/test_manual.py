"""Run the manual's examples: every python block, and every sh block that only calls beamparse."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONAL = ("datasets", "pyspark")


def examples():
    for page in PAGES:
        for number, (language, code) in enumerate(
            re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(), re.S | re.M)
        ):
            if language == "python" or all(line.startswith("beamparse ") for line in code.splitlines()):
                yield pytest.param(language, code, id=f"{page.name}-{number}")


@pytest.mark.parametrize(("language", "code"), list(examples()))
def test_example(language, code, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    if language == "sh":
        assert subprocess.run(["bash", "-eo", "pipefail", "-c", code]).returncode == 0
        return
    for module in OPTIONAL:
        if re.search(rf"(import|from) {module}", code):
            pytest.importorskip(module)
    if "pyspark" in code:
        if not shutil.which("java"):
            pytest.skip("Spark needs Java")
        monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    exec(code, {"__name__": "example"})
    # A comment that starts with an arrow shows what is printed.
    printed = capsys.readouterr().out.splitlines()
    assert all(shown in printed for shown in re.findall(r"# → (.*)", code)), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
