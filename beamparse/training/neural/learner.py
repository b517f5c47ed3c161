"""Update a neural network on batches of sentences, and hand back its weights."""

from itertools import accumulate, pairwise

import numpy as np

from ...structures.batch import Arrays, part_of
from ..learner import Learner
from ..lesson import Lesson
from ..plan import Plan
from . import objectives, optimizers, quantise, transfer
from .head import HeadNetwork, HiddenRows
from .layers import Words
from .network import Network

AVERAGE_EVERY = 4


class NeuralLearner(Learner):
    def __init__(self, plan: Plan, keys: np.ndarray, counts: np.ndarray) -> None:
        """`counts` says how often the data has each row of the embeddings."""
        super().__init__(plan, keys)
        self.network = Network(plan, len(counts))
        self.counts = counts.astype(np.float32)
        self.word_column = [name for name, _, _ in self.spec.attributes].index("lower")
        self.earlier = plan.continued.arrays if plan.continued else {}
        if plan.start:
            transfer.copy_weights(plan, self.network, keys)
        self.memory: Arrays = {}
        self.objective = "local"

    def state(self) -> Arrays:
        memory = {f"memory/{name}": array for name, array in self.memory.items()}
        return dict(self.network.parameters()) | memory

    def restore(self, state: Arrays) -> None:
        self._set(state)
        self.memory = {name: array.copy() for name, array in part_of(state, "memory").items()}

    def _set(self, weights: Arrays) -> None:
        for name, array in self.network.parameters():
            array[:] = weights[name]

    def begin_epoch(self, objective: str, epoch: int) -> None:
        settings, nodes = self.settings, self.network.nodes()
        self.objective, self.step = objective, 0
        self.network.noise.reseed([settings.seed, epoch], settings.global_noise if objective == "global" else 1)
        names = {node.id: f"{objective}.{name}" for name, node in nodes.items()}
        inner = {node.id for name, node in nodes.items() if name in self.network.linears or name.endswith("/slots")}
        self.dense: optimizers.Optimizer
        if objective == "local":
            self.dense = optimizers.Muon(names, self.memory, settings.rate, settings.decay, inner)
            self.sparse = optimizers.AdaGrad(names, self.memory, settings.embedding_rate, dict.fromkeys(names, 0.01))
        else:
            for name in [name for name in self.memory if ".local." in name]:
                del self.memory[name]
            starts = dict.fromkeys(names, 1.0) | dict.fromkeys(inner, settings.inner_squares)
            self.dense = self.sparse = optimizers.AdaGrad(names, self.memory, settings.global_rate, starts, settings.l2)

    def learn(self, lesson: Lesson, pace: float) -> float:
        loss = self.backprop(lesson, self._with_unknown_words(lesson.rows), is_train=True)
        self.dense.pace = self.sparse.pace = pace
        if not self.settings.frozen:
            embeddings = self.network.embeddings
            self.sparse.update_rows((embeddings.id, "E"), embeddings.get_param("E"), *embeddings.attrs["gradient"])
        for node in self.network.nodes().values():
            node.finish_update(self.dense)
        for head in self.network.heads:
            if head.task.settings.slot_attributes:
                head.slots.get_param("W")[:] *= head.slot_mask
        if self.objective == "global" and self.step % AVERAGE_EVERY == 0:
            self._average()
        self.step += 1
        return loss

    def backprop(self, lesson: Lesson, rows: np.ndarray, is_train: bool) -> float:
        """Return the loss, and leave its gradient with the layers."""
        vectors, backprop_encoder = self.network.encode(Words(rows, lesson.lengths), is_train)
        loss, d_vectors = 0.0, np.zeros_like(vectors)
        for head in self.network.heads:
            own, words = lesson.answered(head.column)
            if len(own.rows):
                hidden_rows, backprop_rows = head.rows(vectors[words])
                head_loss, d_table = self._head_loss(head, hidden_rows, own, is_train)
                d_vectors[words] += backprop_rows(d_table)
                loss += head_loss
        if self.network.taggers:
            scores, backprop_taggers = self.network.taggers(vectors, is_train)
            loss += self.tag_loss(scores, lesson)
            d_vectors += backprop_taggers(scores)
        if not self.settings.frozen:
            backprop_encoder(d_vectors)
        return loss

    def _head_loss(
        self, head: HeadNetwork, rows: HiddenRows, lesson: Lesson, is_train: bool
    ) -> tuple[float, np.ndarray]:
        if self.objective == "global":
            return objectives.contrastive(head, rows, lesson)
        features, masks = objectives.gold_states(head, lesson)
        scores, backprop = head.score(rows, features, self.settings.hidden_dropout * is_train)
        scores += masks
        return self.action_loss(head, scores, lesson), backprop(scores)

    def tag_loss(self, scores: np.ndarray, lesson: Lesson) -> float:
        """Like `action_loss`, this turns the scores into the loss's gradient."""
        spans = pairwise(accumulate(self.spec.tagger_sizes(), initial=0))
        losses = [
            objectives.softmax_loss(scores[:, a:b], lesson.tags[:, column]) for column, (a, b) in enumerate(spans)
        ]
        # UPOS is the first column wherever there is one.
        if labels := self.spec.taggers.get("upos"):
            scores[:, : len(labels)] *= self.settings.upos_weight
            losses[0] *= self.settings.upos_weight
        return sum(losses)

    def action_loss(self, head: HeadNetwork, scores: np.ndarray, lesson: Lesson) -> float:
        return objectives.local_loss(head, scores, lesson)

    def _with_unknown_words(self, rows: np.ndarray) -> np.ndarray:
        """Swap rows for their attribute's unknown row: rare ones often, and any that give the word away sometimes."""
        noise, rate, counts = self.network.noise, self.settings.word_dropout, self.counts[rows]
        # A short word's longer affixes are the word itself.
        give_away = counts <= counts[:, [self.word_column]]
        draws = noise.random.random((len(rows), 1), np.float32) / noise.strength
        dropped = draws < np.maximum(5 * rate / (5 * rate + counts + 1e-9), give_away * rate)
        return np.where(dropped, np.arange(rows.shape[1], dtype=np.int32), rows)

    def _average(self) -> None:
        """Later weights count for more: the nth of them has weight n."""
        count = self.memory.setdefault("averaged", np.zeros(1, np.float32))
        count += 1
        for name, array in self.network.parameters():
            if f"average/{name}" not in self.memory:
                self.memory[f"average/{name}"] = array.copy()
            average = self.memory[f"average/{name}"]
            average += (array - average) * (2 / (count[0] + 1))

    def weights(self) -> Arrays:
        live = {name: array.copy() for name, array in self.network.parameters()}
        self._set(part_of(self.memory, "average") or live)
        weights = {name: array.copy() for name, array in self.network.export().items()}
        self._set(live)
        return weights

    def finish(self, weights: Arrays, sample: Lesson) -> Arrays:
        self._set(weights)
        return quantise.quantised(weights, self.layer_inputs(sample), self.earlier)

    def layer_inputs(self, sample: Lesson) -> Arrays:
        """What each affine layer reads on these sentences."""
        inputs: Arrays = {}
        vectors, _ = self.network.encode(Words(sample.rows, sample.lengths), False, inputs)
        inputs["taggers"] = vectors
        for head in self.network.heads:
            own, words = sample.answered(head.column)
            features, _ = objectives.gold_states(head, own)
            inputs[f"{head.column}/slots"] = vectors
            inputs[f"{head.column}/output"], _ = head.hidden_layer(head.rows(vectors[words])[0], features)
        return inputs
