"""Raw text: nothing is lost, and offsets index the user's string."""

import re
from itertools import chain
from unicodedata import normalize

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from beamparse.base._unicode import INVISIBLES
from beamparse.text import passages
from beamparse.text.multiword import Expander, Multiword

PIECES = [
    "The",
    "cat",
    "don't",
    "can’t",
    ".",
    "!",
    " ",
    " ",
    "\n",
    "\r\n",
    "\n\n",
    "\t",
    "\u2028",
    "\xa0",
    "|",
    "\\",
    "#",
    "_",
    "@",
    "\ufeff",
    "\u200b",
    "\xad",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8"), max_size=4), max_size=40).map("".join)
ESCAPES = {"s": " ", "t": "\t", "n": "\n", "r": "\r", "p": "|", "\\": "\\"}


def rebuilt(conllu):
    def unescaped(value):
        return re.sub(r"\\(u....|.)", lambda m: ESCAPES.get(m[1]) or chr(int(m[1][1:], 16)), value)

    text, covered = "", 0
    for row in (line.split("\t") for line in conllu.split("\n") if not line.startswith("#")):
        if row == [""]:
            covered = 0
        elif "-" in row[0] or int(row[0]) > covered:
            covered = int(row[0].split("-")[-1])
            notes = {key: unescaped(value) for key, _, value in (note.partition("=") for note in row[9].split("|"))}
            after = "" if "SpaceAfter" in notes else notes.get("SpacesAfter", " ")
            text += notes.get("SpacesBefore", "") + notes.get("SpacesInToken", row[1]) + after
    return text


@given(texts)
def test_no_character_is_lost(en, toy_model, text):
    for nlp in (en, toy_model):
        doc = nlp(text)
        visible = {i for i, character in enumerate(text) if not character.isspace() and character not in INVISIBLES}
        assert rebuilt(doc.to_conllu()) == (text if visible else "")
        covered = {i for word in doc.words for i in range(word.start, word.end)}
        assert covered >= visible


def test_offsets_and_multiword_tokens(en):
    text = "  Dogs bark.\tCats don’t.\n\n“Re\u0301sume\u0301” 👩\u200d🔬 🇫🇷 (see https://example.org/a_(b)?q=1)."
    doc = en(text)
    assert [sentence.text for sentence in doc.sentences[:2]] == ["Dogs bark.", "Cats don’t."]
    assert [text[word.start : word.end] for word in doc.words] == [word.form for word in doc.words]
    assert doc.sentences[1].column("form") == ["Cats", "do", "n’t", "."]
    assert {"Re\u0301sume\u0301", "👩\u200d🔬", "🇫🇷", "https://example.org/a_(b)?q=1"} <= {
        word.form for word in doc.words
    }


def test_a_blank_line_ends_a_sentence_and_a_line_end_need_not(en):
    assert len(en("We walked to the\nstation in the\r\nrain.")) == 1
    for gap in ("\n\n", "\r\n \r\n", "\r\r", "\u2029"):
        assert [s.text for s in en(f"We walked to the{gap}station")] == ["We walked to the", "station"]


def test_informal_text_parses_like_edited_text(en):
    edited = en('I think John said "hello" to the driver.').words
    informal = en("i think john said “hello” to the driver").words
    assert [(w.head, w.deprel) for w in informal] == [(w.head, w.deprel) for w in edited[:-1]]


def test_a_treebank_teaches_its_own_tokens(toy_model):
    doc = toy_model("The cat helped the 10 000 dogs du river. The boat called the lamp.")
    first = doc.sentences[0]
    assert first.column("form") == ["The", "cat", "helped", "the", "10 000", "dogs", "of", "the", "river", "."]
    assert first.column("lemma")[2:6] == ["help", "the", "10 000", "dog"]
    assert doc.text[first[7].start : first[7].end] == "du"
    assert "7-8\tdu\t" in doc.to_conllu()
    # This arc crosses the root's.
    assert first[8].head == 2
    assert len(doc) == 2


@pytest.mark.parametrize(
    "text", ["It rains. We stay. " * 1500, "word " * 6000, "x" * 25_000, "a" + " " * 70_000 + "b\n\n\n", "!" * 25_000],
    ids=["sentences", "no end", "one token", "white space", "marks"],
)  # fmt: skip
def test_endless_paragraphs(en, cli, text):
    written = cli("parse in.txt", {"in.txt": text}).out
    # CoNLL-U cannot say that no space ends a document.
    assert rebuilt(written) in (text, text + " ")
    assert written == en(text).to_conllu(doc_id="in.txt").replace("sent_id = in.txt-", "sent_id = ")


def test_a_long_paragraph_is_cut_between_sentences(en):
    assert {sentence.text for sentence in en("The ferry left the harbour at noon. " * 1000)} == {
        "The ferry left the harbour at noon."
    }


@given(texts, st.integers(1, 9))
def test_passages_do_not_depend_on_how_the_text_arrives(text, size):
    text = text.replace("\r", "")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "MOST_CHARACTERS", 7)
        whole, in_pieces = (
            list(chain.from_iterable(passages.cut_passages(pieces, lambda window: len(window) - 2)))
            for pieces in ([text], [text[i : i + size] for i in range(0, len(text), size)])
        )
    assert whole == in_pieces
    assert "".join(passage.text for passage in whole) == (text if passages.VISIBLE.search(text) else "")


def expander(tokens, plain_tokens=()):
    return Expander.learn([Multiword(*token) for token in tokens], plain_tokens)


def test_unseen_multiword_tokens_lose_their_clitics():
    suffixing = expander([("don't", ["do", "n't"]), ("isn't", ["is", "n't"]), ("du", ["de", "le"])])
    assert [suffixing(token) for token in ("MUSTN’T", "Du", "plain")] == [["MUST", "N’T"], ["De", "le"], ["plain"]]
    prefixing = expander([("wakitab", ["wa", "kitab"]), ("wabayt", ["wa", "bayt"])])
    assert prefixing("waqalam") == ["wa", "qalam"]


def test_a_rare_misspelling_that_is_a_word_too_stays_whole():
    tokens = [("let's", ["let", "'s"])] * 10 + [("lets", ["let", "s"], True)] * 5
    assert expander(tokens)("lets") == ["let", "s"]
    assert expander(tokens, ["lets"] * 2)("lets") == ["lets"]


def test_output_from_several_texts_is_valid(cli, validate):
    files = {
        "a.txt": "\n  Hello,\u00a0world!\tI can't\nstay.\n\n\nSee www.example.org, please",
        "b.txt": "Fine.\u2028“Go,” I said.\n",
    }
    written = cli("parse a.txt b.txt --confidence", files).out
    assert written.count("# newpar") == 3
    validate(written)
    validate(cli("parse a.txt b.txt --nbest 3").out)


def test_lines(cli, validate):
    written = cli("parse --input lines in.txt", {"in.txt": "I don't  know. Really\n\n\tYes \n"}).out
    assert [row[1] for row in toy.word_rows(written)] == ["I", "don't", "know.", "Really", "Yes"]
    assert written.count("# sent_id") == 2
    validate(written)


def test_decomposed_accents_parse_like_composed_ones(en):
    words = ["Her", "fiancé", "sent", "a", "résumé", "to", "the", "café"]
    composed, decomposed = (en.parse([normalize(form, word) for word in words], nbest=2) for form in ("NFC", "NFD"))
    assert [sentence.probability for sentence in composed] == [sentence.probability for sentence in decomposed]


def test_marks_addresses_and_gaps_that_should_split_nothing(en):
    assert en("\ufeffSee https://example.org/Köln/café?a=1.").words[0].form == "See"
    assert en("See https://example.org/Köln/café?a=1.").words[1].form == "https://example.org/Köln/café?a=1"
    assert [s.text for s in en("The ferry left." + " " * 10_000 + "Next.")] == ["The ferry left.", "Next."]


def test_a_plural_is_no_misspelt_possessive():
    plurals = [f"{noun}s" for noun in [*toy.NOUNS, *toy.VERBS]] * 10
    expand = expander([("cats", ["cat", "s"]), ("its", ["it", "s"]), ("cat's", ["cat", "'s"])], plurals)
    assert [expand(token) for token in ("Cats", "Owls", "Owl's", "its")] == [
        ["Cats"],
        ["Owls"],
        ["Owl", "'s"],
        ["it", "s"],
    ]


def test_a_misspelling_is_split_only_if_its_words_often_make_a_token():
    usual = [("don't", ["do", "n't"])] * 10 + [(f"{w}'ve", [w, "'ve"]) for w in ("I", "we", "you")]
    usual += [("cannot", ["can", "not"])]
    expand = expander([*usual, ("dont", ["do", "nt"], True), ("males", ["male", "s"], True)])
    assert [expand(token) for token in ("dont", "males", "knot", "don´t", "Mustn’t’ve")] == [
        ["do", "nt"],
        ["males"],
        ["knot"],
        ["do", "n´t"],
        ["Must", "n’t", "’ve"],
    ]
