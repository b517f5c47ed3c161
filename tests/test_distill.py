"""The whole path, with a tiny random encoder in place of a pretrained one."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
import toy

from beamparse.formats.corpus import read_annotated
from beamparse.formats.labelled import as_model_labelled
from beamparse.structures.example import Example
from beamparse.training.data import Data

transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = [*toy.NOUNS, *toy.VERBS, *toy.ADJECTIVES, "the", "of", "du", "10", "000", ",", ".", "##s", "##ed"]
    (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]))
    config = transformers.BertConfig(
        vocab_size=len(words) + 5, hidden_size=32, num_hidden_layers=3, num_attention_heads=2, intermediate_size=32
    )
    transformers.set_seed(0)
    model = transformers.BertModel(config)
    # The teacher never trains these, so they must be large enough to tell words apart as they are.
    model.get_input_embeddings().weight.data.normal_(std=0.2)
    model.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("precision", ["half", "bfloat16"])
def test_a_half_precision_checkpoint_trains_in_full_precision(encoder, tmp_path, precision):
    from beamparse.distill.teacher import Teacher

    shutil.copy(encoder / "vocab.txt", tmp_path)
    getattr(transformers.BertModel.from_pretrained(encoder), precision)().save_pretrained(tmp_path)
    teacher = Teacher(str(tmp_path), {"chunk": ["B-NP", "O"]})
    assert {str(weights.dtype) for weights in teacher.parameters()} == {"torch.float32"}


TEACHER_EPOCHS = 20
TEXT = "".join(line[9:] + "\n\n" for line in toy.treebank(40, seed=9).split("\n") if line.startswith("# text"))


def test_a_pipeline_is_distilled_and_the_stages_are_kept(cli, data, encoder):
    command = f"distill --train {data}/train.conllu --dev {data}/dev.conllu --text raw --teacher {encoder}"
    command += " --epochs 3 -o model"
    first = cli(f"{command} --teacher-epochs 2", {"raw": TEXT})
    assert first.status == 0
    assert "teacher 2/2, UPOS" in first.err
    labelled = gzip.decompress(Path("model.work/labelled-0000.conllu.gz").read_bytes()).decode()
    assert labelled.startswith("# labels = model-labelled")
    assert str(encoder) in cli("info model").out
    assert toy.word_rows(cli("parse in.txt -m model", {"in.txt": "The cat helped the dog."}).out)[2][1:3] == [
        "helped",
        "help",
    ]
    made = Path("model").read_bytes()
    # A treebank has no use for --segmenter, whose default is the very file that rebuilding `en` writes.
    again = cli(f"{command} --teacher-epochs 2 --segmenter model")
    assert again.status == 0
    assert "teacher" not in again.err
    assert Path("model").read_bytes() == made
    assert "other inputs" in cli(f"{command} --teacher-epochs 3").err


@pytest.mark.parametrize(
    ("file", "gold", "floors"),
    [("conllu", toy.treebank, {"UPOS": 98, "UFeats": 98, "LAS": 45}), ("chunks", toy.chunk_file, {"F1": 95})],
)
def test_the_teachers_labels_are_right(cli, data, encoder, monkeypatch, file, gold, floors):
    """The floor for trees is low, since so small an encoder cannot tell like phrases apart."""
    from beamparse.distill import labelling, lessons
    from beamparse.distill.run import Stages

    # The encoder starts from nothing, and has few sentences to learn from.
    monkeypatch.setattr(lessons, "ENCODER_RATE", 0.005)
    monkeypatch.setattr(lessons, "BATCH_PIECES", 100)
    Path("gold").write_text(gold(40, seed=9))
    stages = Stages(Path(), Data(list(read_annotated(data / f"train.{file}"))), str(encoder), TEACHER_EPOCHS, 0)
    bare = [Example(example.forms, tokens=example.tokens) for example in read_annotated("gold")]
    Path("found").write_text(as_model_labelled(labelling.label(stages.teacher(), bare, resplit=False)))
    scores = json.loads(cli("evaluate gold found --json").out)
    assert all(scores[name] > floor for name, floor in floors.items()), scores


def test_a_chunker_is_distilled(cli, data, encoder):
    command = (
        f"distill --train {data}/train.chunks --text raw --teacher {encoder} --teacher-epochs 1 --epochs 3 -o model"
    )
    assert cli(command, {"raw": TEXT[:200]}).status == 0
    cli(f"chunk {data}/dev.chunks -m model -o found")
    assert json.loads(cli(f"evaluate {data}/dev.chunks found --json").out)["F1"] > 80
