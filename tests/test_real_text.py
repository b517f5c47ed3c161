"""The bundled English model on text as people write it."""

import json
import re
import textwrap
from itertools import chain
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
        "The tool lets users sign in|.",
        "On the 14th we walked 32|km with 18|kg each|.",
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
        ("She's eating. She's eaten.", "she be eat . she have eat ."),
        ("We'd gone.", "we have go ."),
        ("THE WOLVES CHASED THE PONIES", "the wolf chase the pony"),
        ("Prices Rose Sharply After The Storms", "price rise sharply after the storm"),
        ("See part b of the form.", "see part b of the form ."),
        ("They made collages from 20 g of paper.", "they make collage from 20 g of paper ."),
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


# Each word, its head and its label.
TREES = [
    "The 3 det|council 3 compound|budget 10 nsubj|that 7 obj|the 6 det|mayor 7 nsubj|proposed 3 acl:relcl|last 9 amod|"
    "week 7 obl:unmarked|cuts 0 root|funding 10 obj|for 14 case|public 14 amod|libraries 11 nmod|. 10 punct",
    "If 4 mark|the 3 det|printer 4 nsubj|jams 6 advcl|, 4 punct|open 0 root|the 9 det|rear 9 amod|cover 6 obj|"
    "and 11 cc|pull 6 conj|the 13 det|sheet 11 obj|out 11 compound:prt|gently 11 advmod|. 6 punct",
    "i 4 nsubj|do 4 aux|n't 4 advmod|think 0 root|this 6 det|hotel 9 nsubj|is 9 cop|very 9 advmod|clean 4 ccomp|"
    "but 15 cc|the 12 det|staff 15 nsubj|were 15 cop|really 15 advmod|kind 4 conj",
    "Samples 3 nsubj:pass|were 3 aux:pass|collected 0 root|from 7 case|three 7 nummod|coastal 7 amod|lakes 3 obl|"
    "to 9 mark|measure 3 advcl|how 11 advmod|quickly 14 advmod|the 13 det|salt 14 nsubj|accumulates 9 ccomp|. 3 punct",
    "She 2 nsubj|gave 0 root|her 4 nmod:poss|brother 2 iobj|the 6 det|key 2 obj|before 8 mark|leaving 2 advcl|"
    "for 11 case|the 11 det|station 8 obl|. 2 punct",
    "Why 4 advmod|would 4 aux|anyone 4 nsubj|want 0 root|to 6 mark|buy 4 xcomp|a 8 det|boat 6 obj|without 11 case|"
    "an 11 det|engine 8 nmod|? 4 punct",
]


def test_most_arcs_are_right(en):
    wanted = [[tuple(word.split()) for word in tree.split("|")] for tree in TREES]
    parsed = en.pipe([form for form, _, _ in words] for words in wanted)
    found = [(word.form, str(word.head), word.deprel) for sentence in parsed for word in sentence]
    right = [one == other for one, other in zip(found, chain.from_iterable(wanted), strict=True)]
    assert sum(right) >= 0.92 * len(right)


@pytest.mark.parametrize("name", ["en", "en-chunk", "zh"])
def test_no_model_holds_a_mail_address(name):
    header, *_ = model_file.unpack(MODELS / f"{name}.beamparse")
    assert not re.search(r"\w@\w|enron", json.dumps(header), re.IGNORECASE)


def test_short_chinese_sentences():
    assert len(beamparse.load(MODELS / "zh.beamparse")("今天下雨。我們留在家裡。明天再去公園。")) == 3
