"""Several heads on one encoder."""

import json
from pathlib import Path

import pytest
import toy

import beamparse
from beamparse import Model
from beamparse.pipeline.component import Component

WORDS = ["The", "cat", "helped", "the", "old", "farmer", "."]
CHUNKS = [("NP", 0, 2), ("VP", 2, 3), ("NP", 3, 6)]
ENTITIES = [("ANIMAL", 1, 2), ("PERSON", 5, 6)]
TYPES = {"cat": "B-ANIMAL", "dog": "B-ANIMAL", "bird": "B-ANIMAL", "farmer": "B-PERSON", "teacher": "B-PERSON"}


@pytest.fixture(scope="module")
def entities(tmp_path_factory):
    """Other sentences than those with trees."""
    rows = (line.split() for line in toy.chunk_file(120, seed=7).split("\n"))
    path = tmp_path_factory.mktemp("entities") / "train"
    path.write_text("\n".join(f"{row[0]} {TYPES.get(row[0].rstrip('s'), 'O')}" if row else "" for row in rows))
    return path


@pytest.fixture(scope="module")
def joint(data, entities):
    spans = {"chunk": data / "train.chunks", "entity": entities}
    return Model.from_bytes(beamparse.train("parser", data / "train.conllu", spans=spans, epochs=5).to_bytes())


@pytest.fixture
def decoders(monkeypatch):
    made, make = [], Component.decoder
    monkeypatch.setattr(Component, "decoder", lambda *arguments: made.append(make(*arguments)) or made[-1])
    return made


def bare(chunks):
    return [chunk[:3] for chunk in chunks]


def test_a_parser_and_two_span_heads_run_from_one_encoding(joint, decoders):
    sentence = joint.parse(WORDS)
    assert sentence.column("head") == [2, 3, 0, 6, 6, 3, 3]
    assert {column: bare(found) for column, found in sentence.spans.items()} == {"chunk": CHUNKS, "entity": ENTITIES}
    assert sum(decoder.words_encoded for decoder in decoders) == len(WORDS)


def test_a_call_runs_only_the_head_that_it_needs(joint, monkeypatch):
    for column in ("deprel", "chunk"):
        monkeypatch.setattr(joint.heads[column], "search", lambda *_: pytest.fail("an unwanted head ran"))
    assert bare(joint.chunk(WORDS, column="entity")) == ENTITIES


def test_heads_through_the_command_line(cli, joint):
    joint.save("model")
    tagged = cli("chunk in -m model --column entity", {"in": "\n".join(WORDS)}).out
    assert tagged.split()[1::2] == ["O", "B-ANIMAL", "O", "O", "O", "B-PERSON", "O"]
    found = json.loads(cli("parse line -m model --input lines --output jsonl", {"line": " ".join(WORDS)}).out)
    assert found == {"doc": "line", "start_char": None, "end_char": None, **joint.parse(WORDS).to_dict()}
    assert "fills chunk, entity" in cli("chunk in -m model --column other").err


def test_a_new_head_on_a_frozen_encoder_leaves_the_trees_alone(cli, en, entities):
    assert cli(f"train chunker --train {entities} --column entity --init en --freeze --epochs 8 -o model").status == 0
    nlp, text = beamparse.load("model"), (Path(__file__).parent.parent / "examples" / "news.txt").read_text()
    assert bare(nlp.chunk(WORDS)) == ENTITIES
    assert nlp(text, confidence=False).to_conllu() == en(text).to_conllu()


def test_fine_tuning_one_head_keeps_the_others(joint, entities, tmp_path):
    joint.save(tmp_path / "model")
    (tmp_path / "new").write_text(entities.read_text().replace("ANIMAL", "PET"))
    nlp = beamparse.train("chunker", tmp_path / "new", column="entity", init=tmp_path / "model", epochs=10)
    assert bare(nlp.chunk(WORDS, column="entity")) == [("PET", 1, 2), ("PERSON", 5, 6)]
    assert nlp.parse(WORDS).chunks == joint.parse(WORDS).chunks
    assert nlp.parse(WORDS).to_conllu() == joint.parse(WORDS).to_conllu()


def test_a_file_with_a_parser_and_a_chunker_runs_both(en):
    chunker = beamparse.load("en-chunk")
    both = Model.from_bytes(Model(en.components | chunker.components, {}).to_bytes())
    assert both.chunk(WORDS) == both.parse(WORDS).chunks == chunker.chunk(WORDS)
    assert both.parse(WORDS).to_conllu() == en.parse(WORDS).to_conllu()


@pytest.mark.parametrize(
    ("options", "message"),
    [("--freeze", "--init"), ("--spans lemma in", "not 'lemma'"), ("--spans a in --spans a in", "a column of its own")],
)
def test_impossible_heads_are_refused(cli, options, message):
    assert message in cli(f"train parser --train in -o model {options}", {"in": toy.tree(0)}).err
