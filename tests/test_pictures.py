from pathlib import Path
from xml.etree import ElementTree

import toy

HOSTILE = (
    toy.tree(2, 0, 2)
    .replace("w1", "<script>")
    .replace("w3", "\x1b[2J&")
    .replace("dep\t_\t_", "dep\t_\tConfidence=0.4", 1)
)


def test_terminal(cli):
    assert cli("show in", {"in": HOSTILE}).out.split("\n") == [
        "<script> w2 \ufffd[2J&", "root: w2 (2 X)", "├─ dep 40%?: <script> (1 X)", "└─ dep: \ufffd[2J& (3 X)", "", "",
    ]  # fmt: skip


def test_words_stay_text(cli, en):
    cli("show in -o out.svg", {"in": HOSTILE})
    picture = ElementTree.parse("out.svg")
    assert "<script>" in [element.text for element in picture.iter()]
    assert [element.get("class") for element in picture.iter()].count("doubt") == 1
    cli("show in -o out.html")
    for page in (
        Path("out.html").read_text(),
        en.parse(["<script>", "x"])._repr_html_(),
        en("a <script")._repr_html_(),
    ):
        assert "<script" not in page
        assert "&lt;" in page


def test_a_very_deep_tree(cli):
    assert cli("show in", {"in": toy.tree(*range(3000))}).out.count("\n") == 3002
    assert cli("show in -o out.html").status == 0
