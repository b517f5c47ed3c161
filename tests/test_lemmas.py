"""What the lexicon learns from a treebank and a dictionary."""

import pytest
import toy

import beamparse
from beamparse.formats.dictionary import Entry, read_dictionary

PAST = "Tense=Past"


def rows(*words):
    """One sentence of (form, lemma, UPOS, features, head, label)."""
    lines = (f"{i}\t{w[0]}\t{w[1]}\t{w[2]}\t_\t{w[3]}\t{w[4]}\t{w[5]}\t_\t_\n" for i, w in enumerate(words, 1))
    return "".join(lines) + "\n"


def lemma(nlp, words, index):
    return nlp.parse(words.split())[index].lemma


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lemmas")
    cat = ("cat", "cat", "NOUN", "Number=Sing", 2, "nsubj")
    broken = rows(("Ann", "AnnLee@EXAMPLE", "PROPN", "_", 0, "root"), ("Lee@EXAMPLE", "_", "X", "_", 1, "goeswith"))
    typo = rows(cat, ("wandered", "wonder", "VERB", f"{PAST}|Typo=Yes", 0, "root"))
    name = rows(("Bo", "Bo", "PROPN", "_", 0, "root"))
    active, passive = (
        rows((*cat[:4], 3, "nsubj"), ("'s", word, "AUX", "_", 3, label), (form, form, "VERB", features, 0, "root"))
        for word, label, form, features in [
            ("have", "aux", "run", "VerbForm=Part"),
            ("be", "cop", "go", "VerbForm=Ger"),
        ]
    )
    (folder / "in").write_text(toy.treebank(120) + broken * 5 + name * 5 + typo + active * 10 + passive * 20)
    listed = [
        "fled flee VERB",
        "bake bake VERB",
        "lambs lamb NOUN",
        "lamb lamb NOUN",
        "Tibet Tibet NOUN",
        "geese goose _",
    ]
    (folder / "lemmas").write_text("\n".join(row.replace(" ", "\t") for row in listed))
    return beamparse.train("parser", folder / "in", epochs=8, lemmas=folder / "lemmas")


def test_broken_words_and_typos_teach_no_lemmas(trained):
    assert lemma(trained, "Ann", 0) == "Ann"
    assert lemma(trained, "The cat wandered the dog .", 2) == "wander"
    assert b"example" not in trained.to_bytes().lower()


def test_a_dictionary_gives_irregular_lemmas_and_casing(trained):
    assert trained.parse(["The", "geese", "fled", "the", "tibet", "."]).column("lemma")[1:5] == [
        "goose",
        "flee",
        "the",
        "Tibet",
    ]


def test_a_lemma_may_depend_on_the_tree_and_not_on_the_apostrophe_or_capitals(trained):
    assert [lemma(trained, words, 1) for words in ("cat 's run", "cat ’s run", "cat 's go")] == ["have", "have", "be"]
    assert lemma(trained, "The cat helped the Dogs .", 4) == "dog"


def test_a_repeated_typo_that_is_a_real_word_keeps_that_words_lemma(tmp_path):
    typo = rows(("collages", "college", "NOUN", "Number=Plur|Typo=Yes", 0, "root"))
    (tmp_path / "in").write_text(toy.treebank(30) + typo * 6)
    (tmp_path / "lemmas").write_text("collage\tcollage\tNOUN\ncollages\tcollage\tNOUN\n")
    without, checked = (
        beamparse.train("parser", tmp_path / "in", epochs=8, lemmas=lemmas) for lemmas in (None, tmp_path / "lemmas")
    )
    assert [lemma(nlp, "collages", 0) for nlp in (without, checked)] == ["college", "collage"]


def test_a_dictionary_chooses_among_the_rules(tmp_path):
    verbs = [(stem + "ed", stem) for stem in toy.VERBS] + [
        (s + "d", s) for s in ("move", "love", "dive", "save", "wave")
    ]
    (tmp_path / "in").write_text("".join(rows((form, stem, "VERB", PAST, 0, "root")) for form, stem in verbs))
    (tmp_path / "lemmas").write_text("bake\tbake\tVERB\nrev\trev\tVERB\n")
    without, checked = (
        beamparse.train("tagger", tmp_path / "in", epochs=1, lemmas=f) for f in (None, tmp_path / "lemmas")
    )
    assert [lemma(without, form, 0) for form in ("baked", "reved")] == ["bak", "reve"]
    assert [lemma(checked, form, 0) for form in ("baked", "reved")] == ["bake", "rev"]


@pytest.mark.parametrize(
    "content",
    [
        "geese\tgoose\tNOUN\nfled\tflee\t_\n",
        "\ufeffForm\tLemma\tUPOS\r\n\r\ngeese\tgoose\tNOUN\t\r\n\t\t\r\nfled \tflee\t_",
        '"geese"\t"goose"\t"NOUN"\nfled  flee  _\n',
        "geese;goose;noun\n;;\nfled,flee,_\n",
    ],
)
def test_dictionaries_as_people_save_them(tmp_path, content):
    (tmp_path / "in").write_bytes(content.encode())
    assert read_dictionary(tmp_path / "in", set()) == [Entry("geese", "goose", "NOUN"), Entry("fled", "flee", "_")]


@pytest.mark.parametrize(
    ("task", "content", "message"),
    [
        ("parser", "a\ta\t_\ngeese\tgoose\n", "d, line 2: expected a form, a lemma and a UPOS"),
        ("parser", "geese\tNOUN\tgoose\n", "d, line 1: the third column, 'goose', is neither"),
        ("parser", "\n", "d has no lemmas"),
        ("segmenter", "a\ta\t_\n", "is for the default neural parser"),
    ],
)
def test_a_bad_dictionary_stops_training_at_once(cli, data, task, content, message):
    status, _, messages = cli(f"train {task} --train {data}/dev.conllu --lemmas d -o model", {"d": content})
    assert status == 1
    assert message in messages
    assert "loss" not in messages
