import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

TEXTS = ["Dogs bark loudly. Cats don't.", "", " \n", "\n The  ferry\nleft.\n\nWe waved.\n"]


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("beamparse")
    return pipeline


def summary(doc):
    return [(t.text, t.lemma_, t.pos_, t.tag_, str(t.morph), t.head.i, t.dep_) for t in doc]


def test_annotations(nlp):
    doc = nlp(TEXTS[0])
    assert summary(doc)[:2][0] == ("Dogs", "dog", "NOUN", "NNS", "Number=Plur", 1, "nsubj")
    assert [(sentence.text, sentence.root.dep_) for sentence in doc.sents] == [
        ("Dogs bark loudly.", "ROOT"),
        ("Cats don't.", "ROOT"),
    ]
    assert [chunk.text for chunk in doc.noun_chunks] == ["Dogs", "Cats"]


def test_noun_chunks_are_the_librarys_noun_phrases(nlp, en, tmp_path):
    text = "She gave the boy a book about ships. My sister's old car stood in New York."
    expected = ["She", "the boy", "a book", "ships", "My sister's old car", "New York"]
    assert [text[s[p.start].start : s[p.end - 1].end] for s in en(text) for p in s.noun_phrases] == expected
    nlp.to_disk(tmp_path)
    made_elsewhere = spacy.blank("en")(text)
    docs = [nlp(text), pickle.loads(pickle.dumps(nlp(text))), spacy.load(tmp_path)(text), nlp(made_elsewhere)]
    for doc in (*docs, *nlp.pipe([text], n_process=2)):
        assert [chunk.text for chunk in doc.noun_chunks] == expected
    assert [chunk.text for chunk in list(docs[0].sents)[1].noun_chunks] == expected[4:]


def test_spacys_own_trees_keep_their_noun_chunks(nlp):
    words, tags = ["Ask", "Ann", "'s", "cat"], ["VERB", "PROPN", "PART", "NOUN"]
    doc = Doc(nlp.vocab, words, pos=tags, heads=[0, 3, 1, 0], deps=["ROOT", "poss", "case", "dobj"])
    assert [(chunk.start, chunk.end) for chunk in doc.noun_chunks] == [(1, 4)]


def test_white_space_tokens_hang_from_a_neighbour(nlp):
    doc = nlp(TEXTS[3])
    assert [(t.pos_, t.head.text) for t in doc if t.is_space] == [
        ("SPACE", word) for word in ("The", "The", "ferry", ".", ".")
    ]
    assert [sentence.text.split() for sentence in doc.sents] == [["The", "ferry", "left."], ["We", "waved."]]


def test_given_sentence_starts_are_kept(nlp):
    words = ["Dogs", "bark", ".", "Cats", "purr", "."]
    for starts, lengths in (([True] + [False] * 5, [6]), ([True, False, False, False, True, False], [4, 2])):
        assert [len(sentence) for sentence in nlp(Doc(nlp.vocab, words, sent_starts=starts)).sents] == lengths


def test_the_model_decides_the_starts_that_are_unset(nlp):
    doc = nlp.make_doc("Note well dogs bark. Cats purr. Birds sing.")
    doc[2].is_sent_start, doc[8].is_sent_start = True, False
    assert [sentence.text for sentence in nlp(doc).sents] == ["Note well", "dogs bark.", "Cats purr. Birds sing."]


def test_documents_of_one_batch_may_have_different_vocabularies(nlp):
    docs = [spacy.blank("en")(TEXTS[0]) for _ in range(2)]
    assert list(map(summary, nlp.pipe(docs))) == [summary(nlp(TEXTS[0]))] * 2


def test_earlier_entities_stay():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "SHIP", "pattern": "Old Gull"}])
    pipeline.add_pipe("beamparse")
    assert [(e.text, e.label_, e.root.dep_) for e in pipeline("Old Gull sailed.").ents] == [
        ("Old Gull", "SHIP", "nsubj")
    ]


def test_scores_and_labels(nlp):
    gold = nlp("Dogs bark.")
    gold[0].dep_, gold[0].lemma_ = "obj", "cat"
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert [scores[name] for name in ("tag_acc", "pos_acc", "morph_acc", "dep_uas", "sents_f")] == [1] * 5
    assert (scores["dep_las"], scores["lemma_acc"]) == pytest.approx((1 / 2, 2 / 3))
    assert nlp.config["training"]["score_weights"]["dep_las"] > 0
    labels = nlp.pipe_labels["beamparse"]
    assert {token.dep_ for text in TEXTS for token in nlp(text)} <= set(labels)
    assert not {"", "root"} & set(labels)


def test_failures_go_to_the_error_handler():
    pipeline, failed = spacy.blank("en"), []
    pipeline.add_pipe("beamparse", config={"model": "en-chunk"})
    with pytest.raises(ValueError, match="needs a parser"):
        list(pipeline.pipe(["We left."]))
    pipeline.set_error_handler(lambda name, _, docs, error: failed.append((name, [doc.text for doc in docs])))
    assert list(pipeline.pipe(["We left."])) == []
    pipeline("They left.")
    assert failed == [("beamparse", ["We left."]), ("beamparse", ["They left."])]


def test_loading_the_package_as_a_pipeline_says_what_to_do():
    with pytest.raises(ValueError, match="add_pipe"):
        spacy.load("beamparse")


def test_saving_and_processes(nlp, tmp_path):
    expected = [summary(nlp(text)) for text in TEXTS]
    nlp.to_disk(tmp_path)
    assert list(map(summary, spacy.load(tmp_path).pipe(TEXTS))) == expected
    assert list(map(summary, nlp.pipe(TEXTS, n_process=2))) == expected


def test_a_saved_pipeline_carries_its_model(toy_model, tmp_path):
    toy_model.save(tmp_path / "model")
    pipeline = spacy.blank("en")
    pipeline.add_pipe("beamparse", config={"model": str(tmp_path / "model")})
    pipeline.to_disk(tmp_path / "saved")
    (tmp_path / "model").unlink()
    assert spacy.load(tmp_path / "saved")("The cat helped the dog.")[4].dep_ == "obj"
