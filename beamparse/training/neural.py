"""The two objectives of the neural scorer: a softmax for each step, and beam contrastive learning."""

from itertools import accumulate, pairwise

import numpy as np

from .._beam import Search
from ..component import Arrays
from ..model_file import part_of
from ..network._dense import Dense
from ..network._scorer import NeuralScorer
from . import optimizers, quantise, transfer
from ._lattice import contrast, follow_gold
from .layers import Words
from .learner import Learner
from .network import Encoding, Network
from .task import Lesson, Task

# Pulls log Z towards 0, so that raw scores act as log-probabilities when the global stage begins.
LOG_Z_WEIGHT = 0.1
# Rivals this far behind would get next to no gradient.
TRAINING_MARGIN = 12.0
AVERAGE_EVERY = 4


class NeuralLearner(Learner):
    def __init__(self, task: Task, keys: np.ndarray, counts: np.ndarray) -> None:
        super().__init__(task, keys)
        self.network = Network(self.spec, self.settings, len(counts))
        self.counts = counts.astype(np.float32)
        self.word_column = [name for name, _, _ in self.spec.attributes].index("lower")
        self.earlier = task.start.arrays if task.start and task.earlier else {}
        if task.start:
            transfer.copy_weights(task.start, self.network, keys)
        self.action_groups = task.action_groups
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
        inner = {node.id for name, node in nodes.items() if name.startswith(("layer", "slots"))}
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
        embeddings, slots = self.network.embeddings, self.network.linears["slots"]
        self.sparse.update_rows((embeddings.id, "E"), embeddings.get_param("E"), *embeddings.attrs["gradient"])
        for node in self.network.nodes().values():
            node.finish_update(self.dense)
        if self.settings.slot_attributes:
            slots.get_param("W")[:] *= self.network.slot_mask
        if self.objective == "global" and self.step % AVERAGE_EVERY == 0:
            self._average()
        self.step += 1
        return loss

    def backprop(self, lesson: Lesson, rows: np.ndarray, is_train: bool) -> float:
        """Return the loss, and leave its gradient with the layers."""
        encoding, backprop = self.network.encode(Words(rows, lesson.lengths), is_train)
        if self.objective == "local":
            loss, d_table = self._local(lesson, encoding, self.settings.hidden_dropout * is_train)
        else:
            loss, d_table = self._contrastive(lesson, encoding)
        loss += self.tag_loss(encoding.tag_scores, lesson)
        backprop(d_table, encoding.tag_scores)
        return loss

    def tag_loss(self, scores: np.ndarray, lesson: Lesson) -> float:
        """Like `action_loss`, it turns the scores into the loss's gradient."""
        spans = pairwise(accumulate(self.spec.tagger_sizes(), initial=0))
        losses = [softmax_loss(scores[:, a:b], lesson.tags[:, column]) for column, (a, b) in enumerate(spans)]
        # UPOS is the first column wherever there is one.
        if labels := self.spec.taggers.get("upos"):
            scores[:, : len(labels)] *= self.settings.upos_weight
            losses[0] *= self.settings.upos_weight
        return sum(losses)

    def action_loss(self, scores: np.ndarray, lesson: Lesson) -> float:
        gold, vague = lesson.gold.ravel(), np.flatnonzero(lesson.is_vague)
        if self.action_groups is None or not len(vague):
            return softmax_loss(scores, gold, LOG_Z_WEIGHT)
        # The target is the network's own shares within the gold action's group, so it learns nothing about which.
        in_group = np.where(self.action_groups == self.action_groups[gold[vague], None], scores[vague], -np.inf)
        shares = np.exp(np.maximum(in_group - in_group.max(axis=1, keepdims=True), -30))
        gold = gold.copy()
        gold[vague] = shares.argmax(axis=1)
        loss = softmax_loss(scores, gold, LOG_Z_WEIGHT)
        scores[vague, gold[vague]] += 1
        scores[vague] -= shares / shares.sum(axis=1, keepdims=True)
        return loss

    def _with_unknown_words(self, rows: np.ndarray) -> np.ndarray:
        """Swap rows for their attribute's unknown row: rare ones often, and any that give the word away sometimes."""
        noise, rate, counts = self.network.noise, self.settings.word_dropout, self.counts[rows]
        # A short word's longer affixes are the word itself.
        give_away = counts <= counts[:, [self.word_column]]
        draws = noise.random.random((len(rows), 1), np.float32) / noise.strength
        dropped = draws < np.maximum(5 * rate / (5 * rate + counts + 1e-9), give_away * rate)
        return np.where(dropped, np.arange(rows.shape[1], dtype=np.int32), rows)

    def _local(self, lesson: Lesson, encoding: Encoding, dropout: float) -> tuple[float, np.ndarray]:
        features, masks = follow_gold(self.system, lesson.bounds, lesson.hints, lesson.gold.ravel())
        scores, backprop = self.network.score(encoding, features, dropout)
        scores += masks
        return self.action_loss(scores, lesson), backprop(scores)

    def _contrastive(self, lesson: Lesson, encoding: Encoding) -> tuple[float, np.ndarray]:
        output, first_symbol = self.network.linears["output"], encoding.word_count * len(self.spec.slots)
        symbols = encoding.table[first_symbol : first_symbol + self.network.offsets[-1]]
        dense = Dense(output.get_param("W"), output.get_param("b"))
        scorer = NeuralScorer(self.system, symbols, dense, self.spec.activation == "cube")
        search = Search(scorer, max(self.settings.beam, self.settings.training_beam), TRAINING_MARGIN)
        slots = encoding.table.reshape(-1, scorer.slot_width)
        loss, features, edges, slopes = contrast(
            search,
            lesson.bounds,
            lesson.hints,
            lesson.gold.ravel(),
            lesson.rows,
            slots,
            True,
            self.settings.step_weight,
        )
        if not len(edges):
            return loss, np.zeros_like(encoding.table)
        scores, backprop = self.network.score(encoding, features)
        scores.fill(0)
        scores[edges[:, 0], edges[:, 1]] = slopes
        return loss, backprop(scores)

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
        inputs: Arrays = {}
        self.network.inputs = inputs
        encoding, _ = self.network.encode(Words(sample.rows, sample.lengths), is_train=False)
        self.network.score(encoding, follow_gold(self.system, sample.bounds, sample.hints, sample.gold.ravel())[0])
        self.network.inputs = None
        return inputs


def softmax_loss(scores: np.ndarray, gold: np.ndarray, log_z_weight: float = 0) -> float:
    """Return the cross-entropy, and turn the scores into its gradient. Rows with a negative answer do not count."""
    known = np.flatnonzero(gold >= 0)
    best = scores.max(axis=1, keepdims=True)
    gold_scores = scores[known, gold[known]]
    shares = scores - best
    # Smaller shares would be denormal numbers, which slow every later product.
    np.exp(np.maximum(shares, -30, out=shares), out=shares)
    totals = shares.sum(axis=1, keepdims=True)
    log_z = best + np.log(totals)
    np.multiply(shares, (1 + 2 * log_z_weight * log_z) / totals * (gold >= 0)[:, None], out=scores)
    scores[known, gold[known]] -= 1
    log_z = log_z[known, 0].astype(np.float64)
    return float((log_z - gold_scores + log_z_weight * log_z**2).sum())
