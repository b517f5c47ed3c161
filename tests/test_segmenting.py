"""What any trained segmenter learns, beyond its treebank."""

import random
import textwrap
from dataclasses import replace

import pytest
import toy

import beamparse
from beamparse.formats.corpus import read_treebank
from beamparse.structures.example import Example, Token
from beamparse.text.usage import Usage
from beamparse.training.data import Data
from beamparse.training.options import Options
from beamparse.training.rewriting.pieces import Piece, glued
from beamparse.training.rewriting.stock import Stock
from beamparse.training.run import Run
from beamparse.training.word_usage import word_usages


def sentences(nlp, text):
    return [sentence.text for sentence in nlp(text)]


@pytest.fixture(scope="module")
def segmenter(tmp_path_factory):
    path = tmp_path_factory.mktemp("segmenter") / "in"
    path.write_text(toy.treebank(500))
    return beamparse.train("segmenter", path, epochs=3)


def test_a_treebank_without_lines_teaches_layout(segmenter):
    lines = [
        "The old garden",
        "The cat helped the dog.",
        "- The green boats",
        "- The lamp",
        "1. The dogs called the cat.",
    ]
    assert sentences(segmenter, "\n".join(lines)) == lines
    prose = ["The quiet teachers painted the small boats.", "The farmer followed the old dog du river."] * 4
    assert [" ".join(text.split()) for text in sentences(segmenter, textwrap.fill(" ".join(prose), 60))] == prose


def test_a_treebank_without_notation_teaches_it(segmenter):
    found = segmenter("The cat painted garden.pdf. The dog called the *lamp*.").words
    assert " ".join(word.form for word in found) == "The cat painted garden.pdf . The dog called the * lamp * ."


def test_addresses_have_no_say_in_how_measures_are_split():
    measure, ordinal, address = glued("5", "km"), [Piece("5th")], [Piece("example.org/5k/a7b")]
    assert Stock([measure, address, address], {}, True, 0).splits("0", "k")
    assert not Stock([measure, ordinal, ordinal], {}, True, 0).splits("0", "k")


def test_long_unspaced_sentences_teach_short_ones(tmp_path):
    chance, words = random.Random(0), ["今天", "下雨", "我們", "公園", "家裡", "去", "留在", "明天", "再", "，"]
    blocks = []
    for _ in range(150):
        forms = [*chance.choices(words, k=chance.randint(25, 40)), "。"]
        blocks.append(toy.rows(*forms).replace("_\n", "SpaceAfter=No\n"))
    (tmp_path / "in").write_text("".join(blocks), encoding="utf-8")
    nlp = beamparse.train("segmenter", tmp_path / "in", epochs=3)
    assert sentences(nlp, "今天下雨。我們留在家裡。明天再去公園。") == [
        "今天下雨。",
        "我們留在家裡。",
        "明天再去公園。",
    ]


def test_model_labelled_text_teaches_sentence_ends_but_not_words(data):
    """Its words are an earlier segmenter's. Here that one always left the comma on the word before."""

    def example(*forms):
        return Example(
            list(forms),
            tokens=[Token(form, 1, after != ",") for form, after in zip(forms, [*forms[1:], ""], strict=True)],
        )

    gold = [*read_treebank(data / "dev.conllu"), *(example("The", noun, ",", "the", "dog", ".") for noun in toy.NOUNS)]
    guessed = [
        replace(example("The", f"{noun},", "the", "dog", "etc"), model_labelled=True) for noun in toy.NOUNS
    ] * 200
    nlp = Run(Options("segmenter")).model(Data(gold, model_labelled=guessed))
    assert [s.column("form") for s in nlp("The cat, the dog etc The boat, the dog etc")] == [
        ["The", noun, ",", "the", "dog", "etc"] for noun in ("cat", "boat")
    ]


def test_usage_is_counted_in_raw_text():
    text = "We met Dr. Lee and Ann near the art show, approx. 3 times. See art. 5 of the art laws. The show ended. " * 5
    usages = word_usages([text])
    assert [usages[word] for word in ("dr", "approx", "art", "ann", "show", "ended")] == [
        Usage.TITLE,
        Usage.ABBREVIATION,
        Usage.SOMETIMES_ABBREVIATION,
        Usage.NAME,
        Usage.COMMON,
        Usage.COMMON,
    ]
