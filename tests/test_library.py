import copy
import itertools
import json
import multiprocessing
import pickle
import subprocess
import sys
import tracemalloc
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_trees

import beamparse
from beamparse.kernels import _dense
from beamparse.structures import trees

TEXT = (Path(__file__).parent.parent / "examples" / "news.txt").read_text()
WORDS = ["The", "old", "man", "saw", "a", "bird", "with", "a", "telescope", "."]
visible_words = st.lists(st.text(st.characters(codec="utf-8"), min_size=1, max_size=50), min_size=1, max_size=25)


def analysis(sentence):
    return [(word.head, word.deprel) for word in sentence]


def test_parse(en):
    sentence = en.parse(["Dogs", "barked", "."])
    assert [(w.id, w.form, w.lemma, w.upos, w.head, w.deprel) for w in sentence] == [
        (1, "Dogs", "dog", "NOUN", 2, "nsubj"),
        (2, "barked", "bark", "VERB", 0, "root"),
        (3, ".", ".", "PUNCT", 2, "punct"),
    ]
    assert sentence.to_conllu().split("\n")[0] == "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_"


def test_walking_a_tree(en):
    sentence = en.parse(["My", "sister", "'s", "old", "cat", "visited", "New", "York", "."])
    assert sentence.root.form == "visited"
    assert [word.form for word in sentence.root.children] == ["cat", "York", "."]
    assert [word.id for word in sentence[4].subtree] == [1, 2, 3, 4, 5]
    assert [word.form for word in sentence[0].ancestors] == ["sister", "cat", "visited"]
    assert [(phrase.start, phrase.end) for phrase in sentence.noun_phrases] == [(0, 5), (6, 8)]
    assert json.loads(sentence.to_json())["words"][4]["head"] == sentence.column("head")[4] == 6
    assert repr(sentence[-1]) == "Word(9, '.', upos='PUNCT', head=6, deprel='punct')"


def test_chunk():
    words = ["The", "old", "ferry", "will", "sail", "on", "Monday", "."]
    nlp = beamparse.load("en-chunk")
    assert [chunk[:3] for chunk in nlp.chunk(words)] == [("NP", 0, 3), ("VP", 3, 5), ("PP", 5, 6), ("NP", 6, 7)]
    assert all(0.8 < chunk.confidence <= 1 for chunk in nlp.chunk(words, confidence=True))
    assert nlp.chunk([]) == []
    assert next(nlp.pipe([words])).chunks == nlp.chunk(words)


@given(visible_words, st.sampled_from([1, 4, 32]))
def test_any_words_give_one_tree_and_sound_conllu(en, words, beam):
    sentence = en.parse(words, beam=beam)
    assert sentence.column("form") == words
    assert trees.fault(sentence.column("head")) is None
    assert [word.deprel == "root" for word in sentence] == [word.head == 0 for word in sentence]
    lines = sentence.to_conllu().splitlines()
    assert [len(line.split("\t")) for line in lines] == [10] * len(words) + [1]


def test_pipe_is_lazy_ordered_and_keeps_empty_items(en):
    results = list(en.pipe(["", WORDS, [], "Hello there.", " \n"]))
    assert [(type(r).__name__, len(r)) for r in results] == [
        ("Doc", 0),
        ("Sentence", 10),
        ("Sentence", 0),
        ("Doc", 1),
        ("Doc", 0),
    ]
    assert list(en.pipe([])) == []
    for threads in (1, 3):
        endless = en.pipe(([str(number)] for number in itertools.count()), threads=threads)
        assert [s[0].form for s in itertools.islice(endless, 9000)] == list(map(str, range(9000)))


def test_results_depend_on_no_neighbour_thread_or_instruction_set(en, monkeypatch):
    monkeypatch.setattr("beamparse.piping.BATCH_CHARACTERS", 2000)
    items = [*(s.column("form") for s in en(TEXT)), TEXT, WORDS, WORDS * 50] * 8
    alone = [(en(item) if isinstance(item, str) else en.parse(item)).to_conllu() for item in items]
    assert [result.to_conllu() for result in en.pipe(items, threads=8)] == alone
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: [r.to_conllu() for r in en.pipe(items)], range(8))) == [alone] * 8
    exact = [(s.probability, s.to_conllu()) for s in en.parse(WORDS, nbest=10)]
    for name in _dense.instruction_sets():
        monkeypatch.setenv("BEAMPARSE_ISA", name)
        nlp = beamparse.load("en")
        assert _dense.instruction_set() == name
        assert [result.to_conllu() for result in nlp.pipe(items[:6])] == alone[:6]
        assert [(s.probability, s.to_conllu()) for s in nlp.parse(WORDS, nbest=10)] == exact


def test_nbest(en, validate):
    found = en.parse(WORDS, nbest=10)
    shares = [sentence.probability for sentence in found]
    assert len({tuple(analysis(sentence)) for sentence in found}) == 10
    assert shares == sorted(shares, reverse=True)
    assert 0.5 < sum(shares) <= 1 + 1e-9
    assert analysis(found[0]) == analysis(en.parse(WORDS))
    assert {4, 6} <= {sentence[8].head for sentence in found}
    assert len(en.parse(["Hi"], nbest=5)) == 1
    validate("".join(sentence.to_conllu() for sentence in found))


def test_confidence_is_lowest_at_the_ambiguous_arc_and_changes_no_tree(en):
    sentence = en.parse(WORDS, confidence=True)
    assert analysis(sentence) == analysis(en.parse(WORDS))
    assert min(sentence, key=lambda word: word.confidence).form == "telescope"
    assert 0.95 < sentence[0].confidence <= 1
    assert en.parse(WORDS)[0].confidence is None


def test_fixing_one_arc_relabels_it(en):
    for head, label in ((4, "obl"), (6, "nmod")):
        sentence = en.parse(WORDS, heads=[None] * 8 + [head, None])
        assert (sentence[8].head, sentence[8].deprel, sentence[2].deprel) == (head, label, "nsubj")


@given(any_trees(), st.data())
def test_any_subset_of_a_tree_is_honoured(en, tree, data):
    labels = [data.draw(st.sampled_from(["obj", "amod", "unheard:of"])) if head else "root" for head in tree]
    heads, labels = ([data.draw(st.sampled_from([value, None])) for value in column] for column in (tree, labels))
    words = (WORDS * 2)[: len(tree)]
    for sentence in [
        en.parse(words, heads=heads, deprels=labels),
        *en.parse(words, heads=heads, deprels=labels, nbest=2),
    ]:
        assert trees.fault(sentence.column("head")) is None
        for word, head, label in zip(sentence, heads, labels, strict=True):
            assert head in (None, word.head)
            assert label in (None, word.deprel)
            assert (word.deprel == "root") == (word.head == 0)


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        ({"heads": [2, 1, None]}, "words 1, 2 form a cycle"),
        ({"heads": [0, None, 0]}, "words 1 and 3 are both roots"),
        ({"heads": [9, None, None]}, "word 1 has head 9"),
        ({"heads": [1]}, "1 entries for 3 words"),
        ({"heads": [2, None, None], "deprels": ["root", None, None]}, "word 1 is labelled root but has head 2"),
        ({"deprels": ["obj", "obj", "obj"]}, "none can be the root"),
    ],
)
def test_impossible_constraints_are_named(en, arcs, message):
    with pytest.raises(beamparse.BeamparseError, match=message):
        en.parse(["a", "b", "c"], **arcs)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda nlp: nlp.parse("Dogs bark"), TypeError, "list of words"),
        (lambda nlp: nlp.parse(None), TypeError, "list of words"),
        (lambda nlp: nlp.parse([b"Dogs"]), TypeError, "word 1 must be a str.*decode"),
        (lambda nlp: nlp.parse(["a", None]), TypeError, "word 2 must be a str"),
        (lambda nlp: nlp.parse(["a", ""]), ValueError, "word 2 is empty"),
        (lambda nlp: nlp.parse(["\ud800"]), ValueError, "lone surrogate"),
        (lambda nlp: nlp.parse(["a"] * 20_001), ValueError, "limit of 20,000"),
        (lambda nlp: nlp.parse(["a"] * 9000, beam=1000), ValueError, "narrower beam"),
        (lambda nlp: nlp.parse(["a"], beam=0), ValueError, "beam must be from 1"),
        (lambda nlp: nlp.parse(["a"], nbest="2"), TypeError, "nbest must be an int"),
        (lambda nlp: nlp(b"Dogs"), TypeError, "decode"),
        (lambda nlp: nlp(["Dogs"]), TypeError, "nlp.parse"),
        (lambda nlp: nlp("a\udfff"), ValueError, "lone surrogate at index 1"),
        (lambda nlp: nlp.pipe("Dogs bark"), TypeError, "iterable of texts"),
        (lambda nlp: list(nlp.pipe([None])), TypeError, "index 0. Each item"),
        (lambda nlp: nlp.chunk(["a"]), beamparse.ModelError, "needs a chunker"),
        (lambda nlp: beamparse.load("nowhere"), beamparse.ModelError, "en-chunk"),
    ],
)
def test_wrong_arguments_say_what_to_pass(en, call, error, message):
    with pytest.raises(error, match=message):
        call(en)


@pytest.mark.parametrize("method", [m for m in ("spawn", "fork") if m in multiprocessing.get_all_start_methods()])
def test_models_and_results_cross_processes(en, method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(en, (TEXT,)).to_conllu() == en(TEXT).to_conllu()
    assert pickle.loads(pickle.dumps(en.parse(WORDS))) == en.parse(WORDS)


def test_inference_imports_no_thinc_and_leaves_blas_alone():
    script = (
        "import os, sys; before = dict(os.environ); import beamparse; beamparse.load('en')('Hi.');"
        "assert 'thinc' not in sys.modules and before == dict(os.environ)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", script]).returncode == 0


def test_word_lists_make_valid_conllu_with_an_id(en, validate):
    assert toy.word_rows(en.parse(["a\tb", "c\n"]).to_conllu())[0][1] == "a b"
    validate(en.parse(WORDS).to_conllu(sent_id="x"))
    assert en.parse(WORDS).to_conllu(sent_id=0).startswith("# sent_id = 0\n")


@pytest.mark.parametrize("threads", [1, 2])
def test_results_before_a_bad_item_are_given(en, threads):
    results = en.pipe([["a"], "b", ["c", 3]], threads=threads)
    assert [next(results).text, next(results).text] == ["a", "b"]
    with pytest.raises(TypeError, match="index 2"):
        next(results)


@pytest.mark.parametrize("threads", [1, 2])
def test_results_before_a_failing_source_are_given(en, threads):
    def source():
        yield from ["We left."] * 5000
        raise OSError("the source died")

    docs = []
    with pytest.raises(OSError, match="died"):
        for doc in en.pipe(source(), threads=threads):
            docs.append(doc)
    assert len(docs) == 5000


def test_a_result_holds_only_its_own_document(en):
    docs = list(en.pipe(f"Private note {number}." for number in range(100)))
    for kept in (docs[5], docs[5][0], docs[5][0][2]):
        data = pickle.dumps(kept)
        assert len(data) < 3000 and b"77" not in data
        assert pickle.loads(data) == copy.deepcopy(kept) == kept
    tracemalloc.start()
    words = [doc[0][0] for doc in islice(en.pipe(["A short note."] * 5000), 0, None, 200)]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 30_000 * len(words)


def test_a_reused_container_gives_each_of_its_states(en):
    def states(container):
        for word in ("Dogs", "Cats"):
            container[0] = word
            yield container

    for container in (deque(["", "run"]), np.array(["....", "run"]), ["", "run"]):
        assert [sentence.text for sentence in en.pipe(states(container))] == ["Dogs run", "Cats run"]


def test_words_of_different_sentences_differ(en):
    one, other = en("Dogs bark. Cats sleep.")
    assert one[2] != other[2] and one[2] == one[-1]


def test_a_beam_is_any_whole_number_from_1(en):
    assert en("Dogs bark.", beam=np.int64(4)) == en("Dogs bark.", beam=4)
    with pytest.raises(ValueError, match="beam must be") as raised:
        en.pipe(["Dogs bark."], beam=0)
    assert not hasattr(raised.value, "__notes__")


def test_contexts(en):
    pairs = [("The ferry sailed.", "id-1"), ("", None)]
    assert [(len(doc), context) for doc, context in en.pipe(pairs, as_tuples=True)] == [(1, "id-1"), (0, None)]
    with pytest.raises(TypeError, match="as_tuples"):
        list(en.pipe(pairs))
    with pytest.raises(TypeError, match="as_tuples"):
        list(en.pipe([("a17", "The ferry sailed.")]))
    assert next(en.pipe([("Dogs", "bark")])).text == "Dogs bark"


def test_the_smallest_install_parses():
    blocked = "import sys; sys.modules.update(dict.fromkeys(['thinc', 'tqdm', 'pyarrow', 'spacy']))"
    command = [sys.executable, "-P", "-c", f"{blocked}; from beamparse.cli.main import main; main()", "parse"]
    assert "\tnsubj\t" in subprocess.run(command, input="We left.", text=True, capture_output=True).stdout
