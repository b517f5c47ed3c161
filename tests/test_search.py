"""The oracle, the beam and the gradient, against plain reference computations."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from strategies import any_trees, projective_trees

from beamparse._state import TransitionSystem
from beamparse.pipeline._decoder import HeadSearch
from beamparse.pipeline.component import Component
from beamparse.structures import trees
from beamparse.structures.batch import Batch
from beamparse.structures.example import Example
from beamparse.training import settings
from beamparse.training.data import Data
from beamparse.training.neural.layers import Words
from beamparse.training.neural.objectives import gold_states
from beamparse.training.plan import Plan
from beamparse.training.tasks.chunker import Chunking
from beamparse.training.tasks.parser import Parsing
from beamparse.training.trainer import Trainer


def parsed(heads, labels=None):
    labels = labels or ["dep" if head else "top" for head in heads]
    forms = [f"w{chr(97 + i)}" for i in range(len(heads))]
    return Example(forms, {"deprel": labels, "upos": [("X", "Y")[i % 2] for i in range(len(heads))]}, heads)


def untrained(task, examples, base=None, **changes):
    small = {"attributes": settings.summed("lower suffix1", 16), "layers": ["conv", "scan"], "hidden": 24}
    chosen, data = replace(base or replace(task.default, **small), margin=None, **changes), Data(examples)
    trainer = Trainer(Plan([task(data, chosen, task.usual_column(data))], data), data)
    random = np.random.default_rng(1)
    for _, array in trainer.learner.network.parameters():
        array += random.normal(0, 0.6 / np.sqrt(array.shape[-1]), array.shape)
    return trainer


def component_of(trainer):
    return Component(trainer.plan.spec, trainer.learner.weights() | trainer.learner.fixed)


def final_beam(component, batch, width, merge=False):
    """The scores, heads and actions of all that the search ends with."""
    (head,) = component.heads.values()
    search = HeadSearch(head.beam(width, head.spec.margin, merge), head.slots)
    scores, choices = component.decoder(batch).final_beam(search)
    return scores, *choices.transpose(1, 0, 2)


def gold_of(lesson):
    (gold,) = lesson.actions.values()
    return gold


def thinc_scores(trainer):
    """Each sentence's gold sequence, scored by the trainable network."""
    lesson, network = trainer.lesson, trainer.learner.network
    (head,), gold = network.heads, gold_of(lesson)
    vectors, _ = network.encode(Words(lesson.rows, lesson.lengths), False)
    scores, _ = head.score(head.rows(vectors)[0], gold_states(head, lesson)[0])
    chosen = scores[np.arange(gold.size), gold.ravel()]
    return np.add.reduceat(chosen, lesson.bounds[:-1] * gold.shape[1]), vectors


@given(projective_trees())
def test_the_oracle_rebuilds_every_projective_tree(heads):
    example = parsed(heads, [f"label{i}" for i in range(len(heads))])
    trainer = untrained(Parsing, [example])
    spec, lesson = trainer.plan.spec.heads[0], trainer.lesson
    features, _ = gold_states(trainer.learner.network.heads[0], lesson)
    rebuilt = {}
    for (s0, s1), action in zip(features[:, :2].tolist(), gold_of(lesson).ravel(), strict=True):
        kind, label = spec.actions[action]
        if kind != "shift":
            child, head = {"left": (s1, s0), "right": (s0, s1), "root": (s0, -1)}[kind]
            rebuilt[child] = head + 1, label
    assert [rebuilt[i] for i in range(len(heads))] == list(zip(heads, example.columns["deprel"], strict=True))


@given(any_trees())
def test_lifting_makes_any_tree_projective_and_restoring_keeps_it_a_tree(heads):
    lifted, labels = trees.lift(heads, [f"label{i}" for i in range(len(heads))])
    assert trees.derivation(lifted) is not None
    assert (lifted == heads) == (trees.derivation(heads) is not None)
    single_lift = sum(old != new for old, new in zip(heads, lifted, strict=True)) == 1
    trees.restore(lifted, labels)
    assert trees.fault(lifted) is None
    assert lifted == heads or not single_lift


def all_trees(length):
    for heads in itertools.product(range(length + 1), repeat=length):
        if 0 in heads and not trees.fault(heads) and trees.derivation(heads):
            yield parsed(list(heads))


def all_chunkings(length):
    for tags in itertools.product(["O", "B-A", "I-A"], repeat=length):
        if "O I" not in " ".join(["O", *tags]):
            yield Example([f"w{chr(97 + i)}" for i in range(length)], {"chunk": list(tags), "xpos": ["NN"] * length})


@pytest.mark.parametrize("length", [2, 3, 4, 5])
@pytest.mark.parametrize("base", [None, Chunking.paper], ids=["default", "paper"])
def test_a_wide_beam_holds_every_chunking_with_thincs_score(length, base):
    examples = list(all_chunkings(length))
    trainer = untrained(Chunking, examples, base)
    expected = dict(
        zip(map(tuple, gold_of(trainer.lesson).reshape(-1, length).tolist()), thinc_scores(trainer)[0], strict=True)
    )
    component, batch = component_of(trainer), trainer.plan.batch(examples[:1])
    scores, _, actions = final_beam(component, batch, 1024)
    found = dict(zip(map(tuple, actions.tolist()), scores, strict=True))
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("length", [2, 3, 4, 5])
def test_a_wide_beam_equals_brute_force_over_all_trees(length, merge):
    examples = list(all_trees(length))
    trainer = untrained(Parsing, examples)
    scores, vectors = thinc_scores(trainer)
    # Of several action sequences for one tree, the oracle gives one and the search may find a better.
    component, batch = component_of(trainer), Batch.of([examples[0].forms])
    found, heads, _ = final_beam(component, batch, 1024, merge)
    sequences = list(all_sequences(length, trainer.plan.spec.heads[0].actions))
    trainer.lesson = trainer.lesson.select(np.zeros(len(sequences), int))
    trainer.lesson.actions["deprel"] = np.array(sequences, np.int32).reshape(-1, 2)
    every_score = np.sort(thinc_scores(trainer)[0])[::-1]
    assert found[0] == pytest.approx(every_score[0], abs=1e-3)
    assert found[0] >= scores.max() - 1e-3
    (tags,) = component.decoder(batch).best([], component.taggers)[1]
    assert tags.tolist() == trainer.learner.network.taggers.predict(vectors[:length]).argmax(axis=1).tolist()
    if not merge:
        assert found == pytest.approx(every_score, abs=1e-3)
        assert set(map(tuple, heads.tolist())) == {tuple(e.heads) for e in examples}


def all_sequences(length, actions, done=(), depth=0):
    number = {kind: place for place, (kind, _) in enumerate(actions)}
    if length:
        yield from all_sequences(length - 1, actions, (*done, number["shift"]), depth + 1)
    if depth > 1:
        for kind in ("left", "right"):
            yield from all_sequences(length, actions, (*done, number[kind]), depth - 1)
    elif not length:
        yield (*done, number["root"])


@pytest.mark.parametrize(("objective", "beam"), [("local", 1), ("global", 2), ("global", 64)])
@pytest.mark.parametrize("base", [None, Parsing.paper], ids=["default", "paper"])
def test_gradients_match_finite_differences(objective, beam, base):
    examples = [parsed([2, 0, 2, 5, 3]), parsed([0, 1, 1]), parsed([0])]
    trainer = untrained(Parsing, examples, base, beam=beam, training_beam=beam)
    learner, lesson, random = trainer.learner, trainer.lesson, np.random.default_rng(2)
    learner.begin_epoch(objective, 0)

    def loss():
        return learner.backprop(lesson, lesson.rows, is_train=False)

    loss()
    rows, values = learner.network.embeddings.attrs["gradient"]
    table = learner.network.embeddings.get_param("E")
    pairs = [(table, np.zeros_like(table))]
    pairs[0][1][rows] = values
    for node in learner.network.nodes().values():
        pairs += [(node.get_param(name), node.get_grad(name).copy()) for name in node.param_names if name != "E"]
    assert len(pairs) >= 8
    for weights, gradient in pairs:
        direction = gradient / (np.linalg.norm(gradient) + 1e-9) + random.normal(size=weights.shape) / weights.size**0.5
        # A longer step may change which hypotheses the beam keeps, and there the loss jumps.
        original, step = weights.copy(), 3e-4
        weights[:] = original + step * direction
        above = loss()
        weights[:] = original - step * direction
        below = loss()
        weights[:] = original
        assert (above - below) / (2 * step) == pytest.approx((gradient * direction).sum(), rel=0.03, abs=0.01)


def test_a_long_sentence_gets_thincs_score_too():
    examples = [
        parsed([2, 0, 2]),
        Example([f"w{i % 7}" for i in range(900)], {"deprel": ["top"] + ["dep"] * 899}, list(range(900))),
    ]
    trainer = untrained(Parsing, examples)
    (score,), (heads,), (actions,) = final_beam(component_of(trainer), Batch.of([examples[1].forms]), 1)
    trainer.lesson = trainer.lesson.select(np.array([1]))
    sequence = [0 if step < 0 else actions[step] for step in trees.derivation(heads.tolist())]
    trainer.lesson.actions["deprel"] = np.array(sequence, np.int32).reshape(-1, 2)
    assert score == pytest.approx(thinc_scores(trainer)[0][0], rel=1e-4)


def test_pruning_keeps_only_what_is_within_the_margin():
    examples = list(all_chunkings(4))
    trainer = untrained(Chunking, examples)
    batch = trainer.plan.batch(examples[:1])
    every_score, *_ = final_beam(component_of(trainer), batch, 1024)
    margin = trainer.plan.spec.heads[0].margin = float(every_score[0] - np.median(every_score))
    kept, *_ = final_beam(component_of(trainer), batch, 1024)
    assert 1 < len(kept) < len(every_score)
    assert kept[0] - kept[-1] <= margin


def test_a_transition_system_that_outgrows_the_state_is_refused():
    class Wide(TransitionSystem):
        KINDS, POSITIONS = ("tag",), ("q0",)

    Wide([("tag", 0)], ["q0"], [], {}, 72)
    with pytest.raises(ValueError, match="76 bytes of state"):
        Wide([("tag", 0)], ["q0"], [], {}, 76)
    with pytest.raises(ValueError, match="49 positions and symbols"):
        Wide([("tag", 0)], ["q0"], [], {f"symbol{i}": 2 for i in range(48)}, 0)


def test_a_transition_system_that_outgrows_a_symbol_is_refused():
    trainer = untrained(Chunking, list(all_chunkings(4)))
    head = trainer.learner.network.heads[0]
    head.system.symbol_sizes[0] = 1
    with pytest.raises(ValueError, match="a symbol outside its size"):
        gold_states(head, trainer.lesson)


def test_int8_inference_stays_close_to_thincs_forward_pass():
    examples = list(all_chunkings(4))
    trainer = untrained(Chunking, examples)
    expected = np.sort(thinc_scores(trainer)[0])[::-1]
    learner = trainer.learner
    quantised = Component(trainer.plan.spec, learner.finish(learner.weights(), trainer.lesson) | learner.fixed)
    assert quantised.arrays["chunk/slots"].dtype == np.int8
    scores, *_ = final_beam(quantised, trainer.plan.batch(examples[:1]), 1024)
    assert np.abs(scores - expected).max() < 0.1 * expected.std()
