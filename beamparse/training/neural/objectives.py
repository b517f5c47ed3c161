"""The two objectives of a neural head: a softmax for each step, and beam contrastive learning."""

import numpy as np

from ..._beam import Search
from ...kernels._dense import Dense
from ...network._scorer import NeuralScorer
from .._lattice import contrast, follow_gold
from ..lesson import Lesson
from .head import HeadNetwork, HiddenRows

# Pulls log Z towards 0, so that raw scores act as log-probabilities when the global stage begins.
LOG_Z_WEIGHT = 0.1
# Rivals this far behind would get next to no gradient.
TRAINING_MARGIN = 12.0


def gold_states(head: HeadNetwork, lesson: Lesson) -> tuple[np.ndarray, np.ndarray]:
    """The features of the states along gold, and scores that forbid their illegal actions."""
    return follow_gold(head.system, lesson.bounds, lesson.hints, lesson.actions[head.column].ravel())


def contrastive(head: HeadNetwork, rows: HiddenRows, lesson: Lesson) -> tuple[float, np.ndarray]:
    """The loss, and its gradient for the head's table of rows."""
    settings, first_symbol = head.task.settings, rows.word_count * head.slot_count
    symbols = rows.table[first_symbol : first_symbol + head.offsets[-1]]
    scorer = NeuralScorer(head.system, symbols, Dense(head.output.get_param("W"), head.output.get_param("b")))
    search = Search(scorer, max(settings.beam, settings.training_beam), TRAINING_MARGIN)
    gold, slots = lesson.actions[head.column].ravel(), rows.table.reshape(-1, scorer.slot_width)
    loss, features, edges, slopes = contrast(
        search, lesson.bounds, lesson.hints, gold, lesson.rows, slots, True, settings.step_weight
    )
    if not len(edges):
        return loss, np.zeros_like(rows.table)
    scores, backprop = head.score(rows, features)
    scores.fill(0)
    scores[edges[:, 0], edges[:, 1]] = slopes
    return loss, backprop(scores)


def local_loss(head: HeadNetwork, scores: np.ndarray, lesson: Lesson) -> float:
    """Like `softmax_loss`, it turns the scores into the loss's gradient."""
    gold, vague, groups = lesson.actions[head.column].ravel(), np.flatnonzero(lesson.is_vague), head.task.action_groups
    if groups is None or not len(vague):
        return softmax_loss(scores, gold, LOG_Z_WEIGHT)
    # The target is the network's own shares within the gold action's group, so it learns nothing about which.
    in_group = np.where(groups == groups[gold[vague], None], scores[vague], -np.inf)
    shares = np.exp(np.maximum(in_group - in_group.max(axis=1, keepdims=True), -30))
    gold = gold.copy()
    gold[vague] = shares.argmax(axis=1)
    loss = softmax_loss(scores, gold, LOG_Z_WEIGHT)
    scores[vague, gold[vague]] += 1
    scores[vague] -= shares / shares.sum(axis=1, keepdims=True)
    return loss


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
