"""Start a network from a trained one whose labels and vocabulary are a subset of its own."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...network._attributes import Attributes
from ...network._scorer import symbol_offsets
from ...pipeline.component import Component
from ...pipeline.spec import HeadSpec, Spec
from ..plan import Plan
from ..settings import Settings
from .network import Network
from .quantise import as_floats

# Right actions score about 0. A new one must start below them, but within reach.
NEW_ACTION_SCORE = -6


def with_head_of(component: Component, column: str, settings: Settings) -> Settings:
    """The settings for training one of the component's heads further."""
    head, hidden = component.heads[column].spec, component.arrays[f"{column}/symbols"].shape[1]
    return replace(settings, slots=head.slots, symbols=head.symbols, hidden=hidden, beam=head.beam, margin=head.margin)


def on_frozen_encoder(component: Component, settings: Settings) -> Settings:
    return replace(settings, attributes=_attributes(component), layers=component.spec.layers, frozen=True)


def _attributes(component: Component) -> list[tuple[str, int, int]]:
    return [(name, offset, width) for name, offset, width in component.spec.attributes]


def fine_tuning(component: Component, base: Settings, settings: Settings) -> Settings:
    """`base` for the component's encoder. Steps are fewer and smaller than in `settings`, to keep what it knows."""
    spec, arrays, attributes = component.spec, component.arrays, _attributes(component)
    if spec.segmenting:
        # One of format 1 lacks these.
        names, (_, offset, width) = [name for name, _, _ in attributes], attributes[0]
        attributes += [(name, offset, width) for name in ("line_end", "usage") if name not in names]
    return replace(
        base,
        attributes=attributes,
        layers=spec.layers,
        most_rows=len(arrays["keys"]) + settings.most_rows,
        rate=0.001,
        embedding_rate=0.02,
        global_rate=0.01,
        inner_squares=1e5,
        decay=0,
        dropout=0.05,
        hidden_dropout=0.05,
        word_dropout=0.05,
        local_epochs=max(2, settings.local_epochs // 5),
        global_epochs=max(2, settings.global_epochs),
    )


def sharing_encoder(parser: Component, settings: Settings) -> Settings:
    """The settings for another task's network that starts from the parser's embeddings and lower layers."""
    return replace(
        settings,
        attributes=_attributes(parser),
        layers=parser.spec.layers[: len(settings.layers)],
        most_rows=len(parser.arrays["keys"]) + settings.most_rows // 2,
        rate=settings.rate / 2,
        embedding_rate=settings.embedding_rate / 2,
    )


def _tag_labels(spec: Spec) -> list[Hashable]:
    rules = [("lemma", *rule) for rule in spec.lemma_rules[: spec.lemma_guesses]]
    return [*((column, label) for column, labels in spec.taggers.items() for label in labels), *rules]


def _symbol_labels(spec: HeadSpec) -> list[Hashable]:
    """What each row of the symbol table stands for."""
    rows: list[Hashable] = list(spec.slots)
    for name, size in zip(spec.symbols, np.diff(symbol_offsets(spec.system())), strict=True):
        values: list[Hashable] = list(range(size))
        if name.endswith(".label"):
            values[1:] = spec.label_numbers()
        elif name.endswith(".action"):
            values[1:] = map(tuple, spec.actions)
        rows += [(name, value) for value in values]
    return rows


def _places(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[int]:
    places = {label: place for place, label in enumerate(new)}
    return [places[label] for label in old]


def _head_rows(old: HeadSpec, new: HeadSpec) -> dict[str, Any]:
    symbols = np.array(_places(_symbol_labels(old), _symbol_labels(new)))
    rows = dict.fromkeys(["slots", "symbols.missing", "symbols.weights"], slice(None)) | {
        "output": _places(list(map(tuple, old.actions)), new.actions),
        "symbols": symbols,
        "symbols.vectors": symbols[len(old.slots) : symbol_offsets(old.system())[1]] - len(old.slots),
    }
    return {f"{new.column}/{name}": places for name, places in rows.items()}


def copy_weights(plan: Plan, network: Network, keys: np.ndarray) -> None:
    """A network of another task gives only its encoder."""
    assert plan.start
    old, new = plan.start.spec, plan.spec
    weights = as_floats(plan.start.arrays, old.heads)
    # Where each of an array's old rows goes.
    rows: dict[str, Any] = {f"layer{number}": slice(None) for number in range(len(new.layers))}
    places_among_keys = Attributes(["form"], keys).rows_of(weights["keys"])[:, 0] - 1
    rows["embeddings"] = [*range(len(old.attributes)), *places_among_keys + len(new.attributes)]
    if plan.continued:
        rows["taggers"] = _places(_tag_labels(old), _tag_labels(new))
    for task in plan.tasks:
        if task.earlier:
            rows |= _head_rows(task.earlier, task.spec)
    for name, array in network.parameters(frozen_too=True):
        layer = name.removesuffix(".bias")
        if name in weights and layer in rows:
            if layer == "taggers":
                array[:] = weights[name].mean(axis=0)
            elif layer.endswith("/output"):
                array[:] = NEW_ACTION_SCORE if name.endswith(".bias") else 0
            array[rows[layer]] = weights[name]
