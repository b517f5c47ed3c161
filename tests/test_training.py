import json
import random
from pathlib import Path

import numpy as np
import pytest
import toy

import beamparse
from beamparse.formats.corpus import read_treebank
from beamparse.network._attributes import Attributes
from beamparse.structures.batch import Batch
from beamparse.training import trainer
from beamparse.training.vocabulary import ranked_keys


def scores(cli, command, gold):
    assert cli(f"{command} -m model -o found").status == 0
    return json.loads(cli(f"evaluate {gold} found --json").out)


@pytest.mark.parametrize("objective", ["local", "global"])
@pytest.mark.parametrize("model", ["--preset paper --beam 4", "--scorer perceptron"])
def test_the_papers_four_models_learn(cli, data, objective, model):
    options = f"{model} --objective {objective} --epochs 6 -o model"
    assert cli(f"train parser --train {data}/train.conllu --jackknife 2 {options}").status == 0
    assert scores(cli, f"parse {data}/dev.conllu --retag", data / "dev.conllu")["LAS"] > 95
    assert cli(f"train chunker --train {data}/train.chunks {options}").status == 0
    Path("words").write_text(
        "".join(line.partition(" ")[0] + "\n" for line in (data / "dev.chunks").read_text().split("\n"))
    )
    assert scores(cli, "chunk words", data / "dev.chunks")["F1"] > 95


def test_a_paper_model_uses_given_tags(data):
    nlp = beamparse.train("chunker", data / "train.chunks", preset="paper", beam=4, epochs=4)
    unknown = ["zzz"] * 4
    assert [c[:3] for c in nlp.chunk(unknown, tags=["DT", "NN", "VBD", "."])] == [("NP", 0, 2), ("VP", 2, 3)]
    assert nlp.chunk(unknown, tags=["other", "set", "of", "tags"]) == nlp.chunk(unknown)


@pytest.mark.parametrize("scorer", ["neural", "perceptron"])
def test_tagger(cli, data, scorer):
    assert cli(f"train tagger --train {data}/train.conllu --scorer {scorer} --epochs 3 -o model").status == 0
    assert scores(cli, f"parse {data}/dev.conllu --retag", data / "dev.conllu")["UPOS"] > 98
    assert toy.word_rows(cli("parse in -m model", {"in": toy.rows("The", "cat")}).out)[1][3::3] == ["NOUN", "_", "_"]


def test_named_entities_in_iob1(cli):
    file = "-DOCSTART- O\n\n" + "Ann I-PER\nLee I-PER\nBo B-PER\nleft O\nRome I-LOC\n\n" * 40
    assert cli("train chunker --train in --dev in --epochs 3 -o model", {"in": file}).status == 0
    assert [line.split()[-1] for line in cli("chunk in -m model").out.split("\n")[2:7]] == [
        "B-PER",
        "I-PER",
        "B-PER",
        "O",
        "B-LOC",
    ]


def test_penn2malt_with_its_own_root_label_and_a_dev_label_unseen_in_training(cli):
    file = "Dogs\tNNS\t2\tSUB\nbark\tVBP\t0\tPred\n.\t.\t2\tP\n\n"
    files = {"train": file * 30 + file.replace("\tP\n", "\tONCE\n"), "dev": file.replace("SUB", "NEW")}
    assert cli("train parser --train train --dev dev --epochs 3 -o model", files).status == 0
    assert cli("parse dev -m model").out == file


def test_a_pipeline_from_bare_columns_says_that_spacing_is_missing(cli):
    bare = toy.tree(0).replace("X", "_") + toy.tree(2, 0).replace("X", "_")
    status, _, messages = cli("train pipeline --train in --epochs 1 -o model", {"in": bare})
    assert status == 0
    assert "has no spacing" in messages
    assert toy.word_rows(cli("parse in.txt -m model", {"in.txt": "w"}).out)[0][1:8] == [
        "w",
        "_",
        "_",
        "_",
        "_",
        "0",
        "root",
    ]
    assert "dev set" in cli("parse in.txt -m model --confidence").err


def test_thousands_of_feature_bundles(tmp_path):
    rows = (f"1\tw{i}\tl{i}\tX\t_\tKind={i}\t0\troot\t_\t_\n\n" for i in range(3000))
    (tmp_path / "in").write_text("".join(rows))
    nlp = beamparse.train("parser", tmp_path / "in", epochs=1)
    assert len(nlp.components["parser"].spec.taggers["feats"]) == 3001
    assert nlp.parse(["w2999"])[0].lemma == "l2999"


@pytest.mark.parametrize("stop_at", [1, 4, 5])
def test_a_resumed_run_gives_the_same_model_as_an_unbroken_one(data, tmp_path, monkeypatch, capfd, stop_at):
    def train(**options):
        return beamparse.train(
            "chunker", data / "dev.chunks", data / "dev.chunks", tmp_path / "model", epochs=6, **options
        )

    run_epoch, unbroken = trainer.Trainer._run_epoch, train().to_bytes()

    def interrupted(self, objective, epoch, title):
        if epoch == stop_at:
            raise KeyboardInterrupt
        return run_epoch(self, objective, epoch, title)

    with monkeypatch.context() as patch:
        patch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
        patch.setattr(trainer.Trainer, "_run_epoch", interrupted)
        with pytest.raises(KeyboardInterrupt):
            train()
    with pytest.raises(beamparse.BeamparseError, match="other data or options"):
        train(resume=True, seed=1)
    assert train(resume=True).to_bytes() == unbroken
    assert f"resuming after epoch {stop_at}" in capfd.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_fine_tuning_learns_a_new_label_and_keeps_the_rest(data, toy_model, tmp_path):
    (tmp_path / "new").write_text(
        toy.treebank(100, seed=5, object_label="theme").replace("nmod", "obl").replace("lamp", "sofa")
    )
    nlp = beamparse.train("parser", tmp_path / "new", init=data / "toy.beamparse", epochs=6)
    sentence = nlp("The sofa helped the lamps.").sentences[0]
    assert sentence.column("deprel") == ["det", "nsubj", "root", "det", "theme", "punct"]
    assert sentence[4].lemma == "lamp"
    assert nlp.parse(["The", "cat"], deprels=["obj", None])[0].deprel == "obj"


def test_fine_tuning_the_bundled_model_does_not_wreck_it(data, en):
    words = ["Engineers", "who", "inspected", "it", "expect", "the", "repair", "to", "take", "a", "week", "."]
    tuned = beamparse.train("parser", data / "dev.conllu", init="en", epochs=2)
    assert tuned.parse(words).column("head") == en.parse(words).column("head")
    assert tuned.parse(words).column("lemma") == en.parse(words).column("lemma")


def test_fine_tuning_gives_a_carried_tagger_no_local_stage(data, capfd, tmp_path):
    options = {"preset": "paper", "epochs": 2, "beam": 2, "jackknife": 0}
    beamparse.train("parser", data / "dev.conllu", output=tmp_path / "paper", **options)
    assert "tagger 1/2 local" in capfd.readouterr().err
    beamparse.train("parser", data / "dev.conllu", init=tmp_path / "paper", **options)
    assert "tagger 1/2 global" in capfd.readouterr().err


def test_a_small_table_keeps_words_before_what_only_repeats_them():
    names = ["lower", "form", "suffix2"]
    words = ["us"] * 9 + ["US"] * 5 + ["walked"] * 4 + ["talked"] * 3 + ["baked"] * 3 + ["yak"]
    batch = Batch.of([words])
    seen = Attributes(names).keys(batch.words, batch.bounds)
    named = {
        key: (name, word) for word, row in zip(words, seen, strict=True) for name, key in zip(names, row, strict=True)
    }
    ranked = [named[key] for key in ranked_keys(seen, names, np.ones(len(words)))]
    assert ranked[:4] == [("lower", "US"), ("suffix2", "baked"), ("form", "US"), ("lower", "walked")]
    assert ranked.index(("lower", "yak")) < ranked.index(("form", "us"))


def test_a_chunker_started_from_a_parser_knows_words_that_its_own_data_lacks(data):
    nlp = beamparse.train("chunker", data / "train.chunks", init="en", epochs=4)
    assert list(nlp.components) == ["chunker"]
    found = nlp.chunk(["A", "clever", "woman", "wrote", "this", "book", "."])
    assert [chunk[:3] for chunk in found] == [("NP", 0, 3), ("VP", 3, 4), ("NP", 4, 6)]


def test_vectors_teach_words_that_training_lacks(tmp_path):
    """Nothing but its vector tells a word's tag."""
    chance = random.Random(0)
    words = list({f"same{''.join(chance.choices('abcdefgh', k=5))}ending": None for _ in range(500)})
    tags = {word: chance.choice(["NOUN", "VERB"]) for word in words}
    (tmp_path / "in").write_text(
        "".join(f"1\t{word}\t_\t{tags[word]}" + "\t_" * 6 + "\n\n" for word in words[:400] * 3)
    )
    vectors = {word: [chance.gauss(1 if tags[word] == "NOUN" else -1, 0.3) for _ in range(32)] for word in words}
    (tmp_path / "v").write_text("".join(f"{word} {' '.join(map(str, vectors[word]))}\n" for word in words))
    shares = []
    for file in (None, tmp_path / "v"):
        nlp = beamparse.train("tagger", tmp_path / "in", vectors=file, epochs=3)
        shares.append(np.mean([nlp.parse([word])[0].upos == tags[word] for word in words[400:]]))
    assert shares[0] < 0.7 and shares[1] > 0.95


def test_confidence_is_fitted_to_the_dev_set(data, tmp_path):
    """Here a third of the objects have a label that no model could foresee."""
    (tmp_path / "dev").write_text(toy.treebank(100, seed=2) + toy.treebank(50, seed=3, object_label="other"))
    means = []
    for dev in (data / "dev.conllu", tmp_path / "dev"):
        nlp = beamparse.train("parser", data / "train.conllu", dev, epochs=3)
        gold = list(read_treebank(dev))
        found = list(nlp.pipe((example.forms for example in gold), confidence=True))
        right = [
            (word.head, word.deprel) == arc
            for sentence, example in zip(found, gold, strict=True)
            for word, arc in zip(sentence, zip(example.heads, example.columns["deprel"], strict=True), strict=True)
        ]
        means.append(np.mean([word.confidence for sentence in found for word in sentence]))
        assert means[-1] == pytest.approx(np.mean(right), abs=0.015)
    assert means[0] > means[1] + 0.02
