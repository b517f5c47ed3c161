import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import beamparse
from beamparse import Model, ModelError
from beamparse.pipeline import model_file
from beamparse.structures import trees

FIXTURES = Path(__file__).parent / "fixtures"
FORMAT_1 = (FIXTURES / "format1.beamparse").read_bytes()
FORMAT_2 = (FIXTURES / "format2.beamparse").read_bytes()
MODELS = [model_file.unpack(content) for content in (FORMAT_1, FORMAT_2)]
HEADER, ARRAYS, _ = MODELS[-1]


@pytest.mark.parametrize("name", ["format1", "format2"])
def test_a_saved_model_gives_the_results_that_it_always_gave(name):
    """Never regenerate the files of a released format: a new format adds its own pair."""
    text = "The quiet teachers painted the 10 000 boats du old garden. The wombat called the lamp.\n\nUnheard-of!"
    nlp = beamparse.load(FIXTURES / f"{name}.beamparse")
    for model in (nlp, Model.from_bytes(nlp.to_bytes())):
        assert model(text, confidence=True).to_conllu() == (FIXTURES / f"{name}.conllu").read_text()


def test_format_1_keeps_its_own_units_hashes_and_lemmas():
    """The expected file is the output of the release that wrote format 1."""
    text = (FIXTURES / "odd-text.txt").read_text(encoding="utf-8")
    doc = beamparse.load(FIXTURES / "format1.beamparse")(text, confidence=True)
    rows = [line for line in doc.to_conllu().split("\n") if not line.startswith("#")]
    assert "\n".join(rows) == (FIXTURES / "format1-odd-text.conllu").read_text(encoding="utf-8")


def test_a_model_of_format_1_can_be_fine_tuned(data, cli):
    assert "format 1" in cli(f"info {FIXTURES}/format1.beamparse").out
    without_lamps = (block for block in (data / "dev.conllu").read_text().split("\n\n") if "lamp" not in block)
    Path("new").write_text("\n\n".join(without_lamps))
    nlp = beamparse.train("pipeline", "new", init=FIXTURES / "format1.beamparse", epochs=2)
    sentences = nlp("The cat helped the lamps.\nThe dogs called the boat.").sentences
    assert [sentence.column("lemma")[2:5] for sentence in sentences] == [
        ["help", "the", "lamp"],
        ["call", "the", "boat"],
    ]


@pytest.mark.parametrize(
    "content",
    [b"", b"hello", FORMAT_1[:-1], FORMAT_1[:100], FORMAT_1[:-999] + b"\x55" + FORMAT_1[-998:], pickle.dumps({}),
     safetensors.numpy.save({"other": np.zeros(2)})],
    ids=["empty", "text", "short", "shorter", "altered", "pickle", "foreign"],
)  # fmt: skip
def test_broken_files_are_refused(cli, content):
    status, _, message = cli("info model", {"model": content})
    assert status == 1
    assert message.startswith("beamparse: model is ")
    assert "damaged" in message


def test_a_newer_format_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT", 3)
        newer = model_file.pack(HEADER, ARRAYS)
    with pytest.raises(ModelError, match="format 3, newer"):
        Model.from_bytes(newer)


def runs_or_is_refused(header, arrays, version=model_file.FORMAT):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model_file, "FORMAT", version)
        content = model_file.pack(header, arrays)
    try:
        doc = Model.from_bytes(content)("The cat helped du dog. Hm")
    except ModelError:
        return
    doc.to_conllu()
    assert all(trees.fault(sentence.column("head")) is None for sentence in doc)


@settings(max_examples=400)
@given(st.data())
def test_a_forged_header_never_reaches_c(data):
    header, arrays, version = data.draw(st.sampled_from(MODELS))
    header = copy.deepcopy(header)
    holder, key = header, "components"
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 6)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = data.draw(
        st.sampled_from([None, -1, 0, 7, 2**31, 2**70, 0.5, "", "s0", "left", "\ud800", [], [[]], {}, True])
    )
    runs_or_is_refused(header, arrays, version)


@settings(max_examples=400)
@given(st.sampled_from(sorted(ARRAYS)), st.integers(0, 8))
def test_forged_arrays_never_reach_c(name, kind):
    array = ARRAYS[name]
    huge = np.finfo("f").max if array.dtype.kind == "f" else np.iinfo(array.dtype).max
    forged = [
        array[:-1],
        array[..., :-1],
        array[:0],
        array[None],
        array.T,
        array.astype("f"),
        array.astype(np.int32),
        array * 0,
        np.full_like(array, huge),
    ]
    runs_or_is_refused(HEADER, ARRAYS | {name: forged[kind]})
