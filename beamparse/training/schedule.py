"""Fit a task's settings to the amount of data, to the user's options, and to the network that training starts from."""

import math
from dataclasses import replace

from ..base.errors import BeamparseError
from ..pipeline.component import Component
from ..structures.example import word_count
from .data import Data
from .neural import transfer
from .options import Options
from .settings import Settings, summed
from .tasks import templates
from .tasks.task import Task

SMALL_TREEBANK_WORDS = 150_000


def _batch_words(words: int) -> int:
    return min(1500, max(50, words // 40))


def for_perceptron(task: type[Task], words: int) -> Settings:
    slots, symbols, attributes = templates.features_of(task.conjunctions)
    batch_words = min(200, _batch_words(words) // 5)
    return Settings(
        summed(" ".join(attributes), 1),
        slots,
        symbols,
        templates=task.conjunctions,
        reads_tags="hint" in attributes,
        beam=16,
        training_beam=1,
        local_epochs=8,
        global_epochs=8,
        batch_words=batch_words,
        global_batch_words=batch_words,
        most_rows=1 << 22,
    )


def for_gold(task: type[Task], words: int) -> Settings:
    """Small treebanks get more passes, smaller batches and more dropout."""
    epochs = task.epochs(min(60, max(4, round(7500 / math.sqrt(words)))))
    is_small = words < SMALL_TREEBANK_WORDS
    return replace(
        task.default,
        local_epochs=epochs,
        global_epochs=max(2, round(epochs / 5)),
        batch_words=_batch_words(words),
        global_batch_words=min(2000, max(100, words // 20)),
        dropout=0.2 if is_small else 0.15,
        hidden_dropout=0.3 if is_small else 0.2,
        word_dropout=0.3 if is_small else 0.2,
        embedding_rate=0.2,
        global_noise=1.25,
    )


def for_distilling(task: type[Task], gold_words: int, labelled_words: int) -> Settings:
    """Much data needs few passes and little dropout. Gold is repeated so that it is not drowned."""
    batch_words = max(50, (gold_words + labelled_words) // 700)
    settings = replace(
        task.default,
        batch_words=min(4000, batch_words),
        global_batch_words=min(3000, batch_words),
        gold_repeats=max(1, round(labelled_words / gold_words / task.labelled_words_per_gold)),
        global_labelled_words=min(labelled_words, 4_000_000),
        dropout=0.0,
        hidden_dropout=0.0,
        word_dropout=0.05,
        rate=0.016,
        decay=0.02,
        informal_share=0.1,
    )
    return replace(settings, **task.distilling)


def _for_new_network(task: type[Task], data: Data, options: Options) -> Settings:
    words = word_count(data.gold)
    if data.model_labelled:
        return for_distilling(task, words, word_count(data.model_labelled))
    if options.scorer == "perceptron" and task.conjunctions:
        return for_perceptron(task, words)
    if options.preset and task.paper:
        return replace(task.paper, batch_words=_batch_words(words))
    return for_gold(task, words)


def _from_start(task: type[Task], new: Settings, options: Options, start: Component, column: str) -> Settings:
    if start.spec.is_perceptron or options.scorer == "perceptron":
        raise BeamparseError("a perceptron cannot be fine-tuned: train it anew on all the data")
    if options.preset and task.paper and not start.spec.hint_column:
        raise BeamparseError("the model to start from is not of the paper's kind: leave out the preset")
    if options.freeze and start.spec.hint_column:
        raise BeamparseError("a model of the paper's kind has no encoder to share: leave out --freeze")
    if column in start.heads:
        base = task.paper if task.paper and start.spec.hint_column else new
        new = transfer.with_head_of(start, column, transfer.fine_tuning(start, base, new))
    elif not options.freeze:
        new = transfer.sharing_encoder(start, new)
    return transfer.on_frozen_encoder(start, new) if options.freeze else new


def settings_for(task: type[Task], column: str, data: Data, options: Options, start: Component | None) -> Settings:
    chosen = _for_new_network(task, data, options)
    if start:
        chosen = _from_start(task, chosen, options, start, column)
    heads = [start.heads.get(name) if start else None for name in (column, *options.span_columns)]
    local, global_ = chosen.local_epochs, chosen.global_epochs
    if options.objective == "local":
        local, global_ = options.epochs or local, 0
    elif chosen.templates or all(head and head.spec.objective == "global" for head in heads):
        # A local stage would undo what a global model has learnt about wrong paths.
        local, global_ = 0, options.epochs or global_
    elif options.epochs:
        global_ = math.ceil(options.epochs / 5)
        local = options.epochs - global_
    chosen = replace(
        chosen,
        local_epochs=local,
        global_epochs=global_,
        beam=options.beam or (1 if options.objective == "local" else chosen.beam),
        training_beam=options.beam or chosen.training_beam,
        objective=options.objective,
        seed=options.seed,
    )
    return replace(chosen, **options.changes)
