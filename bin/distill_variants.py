"""Two ways of training that distill_experiments.py measures and the product does not use."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch

from beamparse.distill import labelling, lessons
from beamparse.distill.teacher import Teacher
from beamparse.pipeline.spec import HeadSpec, Spec
from beamparse.structures import trees
from beamparse.structures.example import Example, word_count
from beamparse.training.lesson import Lesson
from beamparse.training.neural import quantise
from beamparse.training.neural.head import HeadNetwork
from beamparse.training.neural.learner import NeuralLearner
from beamparse.training.trainer import Trainer

# For each word, the teacher's shares: of each tagger's labels, and of the actions at two steps.
Shares = tuple[np.ndarray, np.ndarray]


class RoundingLearner(NeuralLearner):
    """Runs the weights as int8 will hold them, and applies the gradient to the float ones."""

    def __init__(self, trainer: Trainer) -> None:
        vars(self).update(vars(trainer.learner))
        self.inputs = self.layer_inputs(trainer.sample())

    def backprop(self, lesson: Lesson, rows: np.ndarray, is_train: bool) -> float:
        exact = {name: array.copy() for name, array in self.network.parameters()}
        self._set(quantise.as_floats(quantise.quantised(exact, self.inputs, {}), self.spec.heads))
        loss = super().backprop(lesson, rows, is_train)
        self._set(exact)
        return loss


class SoftLearner(NeuralLearner):
    """On model-labelled words, moves the local targets from the teacher's best choice to all of its shares."""

    def __init__(self, trainer: Trainer, shares: Shares) -> None:
        vars(self).update(vars(trainer.learner))
        self.tags, self.actions = shares
        # This network reads no hints, so they can carry each word's row of shares. Gold words get negative ones.
        trainer.lesson.hints[:] = np.arange(len(self.tags) - len(trainer.lesson.hints), len(self.tags))

    def tag_loss(self, scores: np.ndarray, lesson: Lesson) -> float:
        loss, words = super().tag_loss(scores, lesson), np.flatnonzero(lesson.hints >= 0)
        shares = self.tags[lesson.hints[words]]
        bounds = np.cumsum([0, *map(len, self.spec.taggers.values())])
        for column, (start, end) in enumerate(pairwise(bounds)):
            self._soften(scores[:, start:end], words, lesson.tags[words, column], shares[:, start:end])
        return loss

    def action_loss(self, head: HeadNetwork, scores: np.ndarray, lesson: Lesson) -> float:
        loss, words = super().action_loss(head, scores, lesson), np.flatnonzero(lesson.hints >= 0)
        for step in range(2):
            best = lesson.actions[head.column][words, step]
            self._soften(scores[step::2], words, best, self.actions[lesson.hints[words], step])
        return loss

    def _soften(self, gradient: np.ndarray, rows: np.ndarray, best: np.ndarray, shares: np.ndarray) -> None:
        known = (best >= 0) & shares.any(axis=1)
        targets = shares[known].astype(np.float32)
        gradient[rows[known], best[known]] += 1
        gradient[rows[known]] -= targets / targets.sum(axis=1, keepdims=True)


@torch.inference_mode()
def teacher_shares(teacher: Teacher, examples: Sequence[Example], spec: Spec) -> Shares:
    """They are zero where the teacher cannot read the sentence, and for the actions of a tree that needs lifting."""
    starts = dict(zip(map(id, examples), np.cumsum([0, *(len(e.forms) for e in examples)]), strict=False))
    count = word_count(examples)
    tags = np.zeros((count, sum(map(len, spec.taggers.values()))), np.float16)
    actions = np.zeros((2 * count, len(spec.heads[0].actions)), np.float16)
    items = lessons.readable_passages(teacher.eval(), examples)
    for indices in lessons.batches(teacher, items, labelling.BATCH_PIECES):
        with lessons.fast_arithmetic():
            words, mask = teacher.encode([items[index] for index in indices])
            arcs, child_view, head_view = teacher.score_arcs(words, mask)
            columns = [
                teacher.taggers[name](words).float().softmax(-1)[..., [teacher.ids[name][label] for label in labels]]
                for name, labels in spec.taggers.items()
            ]
        tag_shares = torch.cat(columns, -1).numpy()
        for row, index in enumerate(indices):
            first = 0
            for example in items[index]:
                own, start, size = slice(first, first + len(example.forms)), starts[id(example)], len(example.forms)
                tags[start : start + size] = tag_shares[row, own]
                if steps := trees.derivation(example.heads):
                    views = child_view[row, own].float(), head_view[row, own].float()
                    shares = _action_shares(teacher, spec.heads[0], steps, arcs[row, own, own].softmax(-1), *views)
                    actions[2 * start : 2 * (start + size)] = shares
                first += size
    return tags, actions.reshape(count, 2, -1)


def _choices(steps: list[int]) -> Iterator[tuple[int, int, int]]:
    """The steps that have two words on the stack: the step's number, s1 and s0."""
    stack: list[int] = []
    shifted = 0
    for number, step in enumerate(steps):
        if len(stack) > 1:
            yield number, stack[-2], stack[-1]
        if step == trees.SHIFT:
            stack.append(shifted)
            shifted += 1
        else:
            stack.remove(step)


def _action_shares(
    teacher: Teacher, spec: HeadSpec, steps: list[int], arcs: torch.Tensor, children: torch.Tensor, heads: torch.Tensor
) -> np.ndarray:
    """An arc's share is that of its head and label. A right arc also needs s0 to have no child still to come."""
    shares = np.zeros((len(steps), len(spec.actions)), np.float32)
    if len(arcs) == 1:
        return shares
    numbers, s1, s0 = map(list, zip(*_choices(steps), strict=True))
    shifted = np.cumsum([0, *(step == trees.SHIFT for step in steps)])[numbers]
    waiting = torch.arange(len(arcs)) >= torch.from_numpy(shifted)[:, None]
    complete = (1 - arcs.T[s0] * waiting).prod(-1)
    for kind, child, head, share in (("left", s1, s0, arcs[s1, s0]), ("right", s0, s1, arcs[s0, s1] * complete)):
        labels = teacher.score_relations(children[None, child], heads[None], torch.tensor([head]))[0].softmax(-1)
        ids = teacher.ids["deprel"]
        own = {n: ids[label] for n, (other, label) in enumerate(spec.actions) if other == kind and label in ids}
        shares[np.ix_(numbers, list(own))] = (labels[:, list(own.values())] * share[:, None]).numpy()
    rest = np.maximum(1 - shares[numbers].sum(axis=1), 0)
    shares[numbers, [kind for kind, _ in spec.actions].index("shift")] = rest * (shifted < len(arcs))
    return shares
