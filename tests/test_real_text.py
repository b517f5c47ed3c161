"""The bundled English model on text as people write it."""

import json
import re
import textwrap
from pathlib import Path

import pytest

import beamparse
from beamparse.pipeline import model_file

MODELS = Path(__file__).parent.parent / "models"


@pytest.mark.parametrize(
    "marked",
    [
        "Its roof is flat|.",
        "Only the males sing|.",
        "She should|n't|'ve left|.",
        "We do|n´t know|.",
        "The idea was the students|'|.",
        "A large|-|scale survey found a rise of 3|%|.",
        "Write to t.berg@example.org|, or see docs.example.com|.",
        "Rename notes_old.txt and run setup.py again|.",
        "Thanks @harbour_master for #ferryday2",
        "BRCA1 and p53 differ from B12|.",
        "Add 250|ml and wait 5|–|10 minutes|.",
        "Such a *|lovely|* day|🙂|see you",
        "It stopped|…|and started|—|twice|.",
    ],
)
def test_words(en, marked):
    assert [word.form for word in en(marked.replace("|", "")).words] == re.split(r"[ |]", marked)


def test_invisible_characters_are_no_words(en, validate):
    doc = en("We sailed.\n\ufeffThe pas\xadsen\xadgers\u200b waved\u200e.\n\n\ufeff\n\nNext.")
    assert [sentence.column("lemma") for sentence in doc] == [
        ["we", "sail", "."],
        ["the", "passenger", "wave", "."],
        ["next", "."],
    ]
    validate(doc.to_conllu())


@pytest.mark.parametrize(
    "marked",
    [
        "Last year Ana moved to the U.S. |She works in a bank.",
        "The vaccine prevents hepatitis B. |Doctors recommend it.",
        "Use approx. 400 grams of flour.",
        '"Stop!" Tom shouted.',
        '"Stop!" |The driver did not hear him.',
        "We met Prof. Okafor and Dr. J. Smith on p. 12 of the report.",
        "It rained.|We stayed in.",
        "Getting started\n|Install the package first.",
        "To do\n|- Buy milk\n|- Call the plumber\n|- Post the letter",
        "1. Open the lid.\n|2. Remove the filter.\n|3. Rinse it.",
        "thanks for coming\n|see you next week\n|Maria",
    ],
)
def test_sentences(en, marked):
    assert [sentence.text for sentence in en(marked.replace("|", ""))] == [s.strip() for s in marked.split("|")]


@pytest.mark.parametrize("width", [34, 50, 72, 100])
def test_wrapped_prose_reads_as_if_unwrapped(en, width):
    prose = (
        "The harbour board met on Tuesday and asked Captain Ingrid Olsen to report on the ferry, which had missed "
        "Three Rocks Point twice in March. She blamed the fog. Engineers from Bergen will inspect the radar in "
        "April, and the board expects their answer before the Easter holidays. Fares will not rise."
    )
    wrapped, flat = en(textwrap.fill(prose, width)), en(prose)
    assert len(flat) == 4
    assert [s.column("head") for s in wrapped] == [s.column("head") for s in flat]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Daniel missed the last bus.", "Daniel miss the last bus ."),
        ("They relied on us and fled.", "they rely on we and flee ."),
        ("He was wandering about, planting trees.", "he be wander about , plant tree ."),
        ("The geese sang on the hottest day.", "the goose sing on the hot day ."),
        ("The leaves fell.", "the leaf fall ."),
        ("He leaves at noon.", "he leave at noon ."),
        ("They’re sure that we’ll go, and I’d agree.", "they be sure that we will go , and I would agree ."),
        ("She's eaten.", "she have eat ."),
        ("She's eating.", "she be eat ."),
        ("We'd gone.", "we have go ."),
        ("THE WOLVES CHASED THE PONIES", "the wolf chase the pony"),
        ("Prices Rose Sharply After The Storms", "price rise sharply after the storm"),
        ("See part b of the form.", "see part b of the form ."),
        ("It's been raining.", "it have be rain ."),
        ("The Danish troops reached Athens.", "the Danish troop reach Athens ."),
        pytest.param(
            "The Danish troops reached Ramillies.",
            "the Danish troop reach Ramillies .",
            marks=pytest.mark.xfail(reason="an unlisted name that is tagged as a plural loses its ending", strict=True),
        ),
    ],
)
def test_lemmas(en, text, lemmas):
    assert " ".join(word.lemma for word in en(text).words) == lemmas


@pytest.mark.parametrize("name", ["en", "en-chunk", "zh"])
def test_no_model_holds_a_mail_address(name):
    header, _ = model_file.unpack(MODELS / f"{name}.beamparse")
    assert not re.search(r"\w@\w|enron", json.dumps(header), re.IGNORECASE)


def test_short_chinese_sentences():
    assert len(beamparse.load(MODELS / "zh.beamparse")("今天下雨。我們留在家裡。明天再去公園。")) == 3
