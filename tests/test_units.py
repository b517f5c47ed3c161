"""Characters: the keys of words, the units of text, and what a line end says."""

import textwrap
import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from beamparse.base._unicode import INVISIBLES, lower_case
from beamparse.network._attributes import NAMES, Attributes
from beamparse.network._lexicon import plain
from beamparse.structures.batch import Batch
from beamparse.text._units import RUN_CLASSES, UNIT_FORMAT
from beamparse.text.passages import Passage, cut_passages
from beamparse.text.segmenter import UnitCutter
from beamparse.text.usage import UsageTable

WRAPPED, FULL, ODD, EARLY = range(4)
PROSE = "The ferry left the harbour at noon, and the passengers watched the town grow small behind them. " * 8
# Letters and marks of Latin, Arabic, Devanagari, Bengali, Kannada, Tibetan and Korean that compose or reorder.
TRICKY = "aeEéệ\u0301\u0323\u0302اآأ\u0653\u0654\u064e\u0651कक़़्ষোৌে\u09be\u09d7"
TRICKY += "ಕೊೋೆ\u0cc2\u0cd5ཀ\u0f71\u0f72\u0f73한하\u1112\u1161\u11abÅ"


def units(*passages, runs=RUN_CLASSES):
    cutter = UnitCutter({"runs": runs, "unit_format": UNIT_FORMAT}, UsageTable.arrays({}))
    return cutter([Passage(p) if isinstance(p, str) else p for p in passages])[0]


def line_ends(*passages):
    found = units(*passages)
    ends_line = [found.words.text[end : end + 1] == "\n" for end in found.words.spans[:, 1]]
    return (found.hints[ends_line] >> 2 & 3).tolist()


def keys(word):
    batch = Batch.of([[word]])
    return Attributes(NAMES).keys(batch.words, batch.bounds).tolist()


@settings(max_examples=400)
@given(st.text(TRICKY, min_size=1, max_size=8), st.sampled_from([1, 1, 12]))
def test_equivalent_spellings_have_one_key(letters, repeats):
    word = letters * repeats
    assert plain(word) == unicodedata.normalize("NFC", word)
    assert keys(unicodedata.normalize("NFD", word)) == keys(unicodedata.normalize("NFC", word)) == keys(word)


def test_very_long_words_have_one_key_too():
    word = "대한민국헌법재판소" * 40
    assert keys(unicodedata.normalize("NFD", word)) == keys(word) != keys(word[1:])


def test_keys_ignore_invisible_characters():
    assert keys("com\xadmit\u200etee") == keys("committee")


def test_characters_are_those_of_unicode_14_on_any_python():
    # Both were assigned later: a Cyrillic capital and a Kawi letter.
    assert lower_case("ÉẞⰯ\u1c89") == "éßⱟ\u1c89"
    assert units("\U00011f04\U00011f04").words.take() == ["\U00011f04"] * 2


@settings(max_examples=400)
@given(st.text(TRICKY + "ำก\u0600\u0d4e\u200d\u200c\ufe0f👩🔬🏽🇫🇷1ﾞｶ", min_size=1, max_size=12))
def test_no_unit_ends_inside_a_grapheme_cluster(text):
    cluster_ends = {match.end() for match in regex.finditer(r"\X", text)}
    assert set(units(text, runs=[]).words.spans[:, 1].tolist()) <= cluster_ends


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a.b-c+d@mail.example.org).", "( a.b-c+d@mail.example.org ) ."),
        ("sftp://example.org/a,", "sftp://example.org/a ,"),
        ("#tbt2 @_ann #1 @5pm C# 10@2.50", "#tbt2 @_ann # 1 @ 5 pm C # 10 @ 2 . 50"),
        ("H2O/B12 20mg", "H2O / B12 20 mg"),
        ("\ufeffone\u200btwo \u200ethree\u200f. fo\ufeffur", "one two three . fo\ufeffur"),
    ],
)
def test_units(text, expected):
    assert units(text).words.take() == expected.split()


@pytest.mark.parametrize(
    "text", ["a." * 100_000, "1@1." * 50_000, "#1" * 100_000, "a " + INVISIBLES * 10_000, "a\n" * 99_999], ids=range(5)
)
def test_every_visible_character_is_in_a_unit_of_long_odd_text(text):
    assert "".join(units(text).words.take()) == regex.sub(rf"[\s{INVISIBLES}]", "", text)


@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_wrapped_prose_has_the_hints_of_unwrapped(width):
    assert np.array_equal(units(textwrap.fill(PROSE, width)).hints, units(PROSE.strip()).hints)


def test_line_ends_that_a_writer_meant():
    assert line_ends("Timetable\n" + textwrap.fill(PROSE, 72))[:3] == [EARLY, WRAPPED, WRAPPED]
    assert line_ends(f"- {PROSE[:69]}\n- and an item") == [ODD]
    assert line_ends(f"{PROSE[:69]}\n- and an aside") == [WRAPPED]
    assert line_ends("Tea\n" + PROSE[:61] + "\nCake\nJam") == [EARLY, FULL, EARLY]


def test_a_passage_that_starts_inside_a_line_knows_that_the_line_is_full():
    text = textwrap.fill(PROSE * 30, 72)
    passages = [p for found in cut_passages([text], lambda window: window.rindex("\n", 0, -99) - 9) for p in found]
    assert len(passages) == 3
    assert set(line_ends(*passages)) == {WRAPPED}
