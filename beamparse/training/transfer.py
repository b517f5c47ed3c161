"""Start a network from a trained one whose labels and vocabulary are a subset of its own."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..component import Component
from ..network._attributes import Attributes
from ..network._scorer import symbol_offsets
from ..spec import Spec
from .network import Network
from .quantise import as_floats
from .settings import PAPER, Settings

# Right actions score about 0. A new one must start below them, but within reach.
NEW_ACTION_SCORE = -6


def fine_tuning(component: Component, settings: Settings) -> Settings:
    """The settings for the component's network, with fewer and smaller steps so that it keeps what it knows."""
    spec, arrays = component.spec, component.arrays
    base = PAPER[spec.task] if spec.hint_column else settings
    attributes = [(name, offset, width) for name, offset, width in spec.attributes]
    if spec.task == "segmenter":
        # One of format 1 lacks these.
        names, (_, offset, width) = [name for name, _, _ in attributes], attributes[0]
        attributes += [(name, offset, width) for name in ("line_end", "usage") if name not in names]
    return replace(
        base,
        attributes=attributes,
        slots=spec.slots,
        symbols=spec.symbols,
        layers=spec.layers,
        hidden=arrays["symbols"].shape[1],
        activation=spec.activation,
        beam=spec.beam,
        margin=spec.margin,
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
        attributes=[(name, offset, width) for name, offset, width in parser.spec.attributes],
        layers=parser.spec.layers[: len(settings.layers)],
        most_rows=len(parser.arrays["keys"]) + settings.most_rows // 2,
        rate=settings.rate / 2,
        embedding_rate=settings.embedding_rate / 2,
    )


def _tag_labels(spec: Spec) -> list[Hashable]:
    rules = [("lemma", *rule) for rule in spec.lemma_rules[: spec.lemma_guesses]]
    return [*((column, label) for column, labels in spec.taggers.items() for label in labels), *rules]


def _symbol_labels(spec: Spec) -> list[Hashable]:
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


def copy_weights(component: Component, network: Network, keys: np.ndarray) -> None:
    """A component of another task gives only its encoder."""
    old, new, weights = component.spec, network.spec, as_floats(component.arrays, len(component.spec.actions))
    # Where each of an array's old rows goes.
    rows: dict[str, Any] = {f"layer{number}": slice(None) for number in range(len(new.layers))}
    places_among_keys = Attributes(["form"], keys).rows_of(weights["keys"])[:, 0] - 1
    rows["embeddings"] = [*range(len(old.attributes)), *places_among_keys + len(new.attributes)]
    if old.task == new.task:
        symbols = np.array(_places(_symbol_labels(old), _symbol_labels(new)))
        rows |= dict.fromkeys(["slots", "symbols.missing", "symbols.weights"], slice(None)) | {
            "output": _places(list(map(tuple, old.actions)), new.actions),
            "taggers": _places(_tag_labels(old), _tag_labels(new)),
            "symbols": symbols,
            "symbols.vectors": symbols[len(old.slots) : symbol_offsets(old.system())[1]] - len(old.slots),
        }
    for name, array in network.parameters():
        if name in weights and name.removesuffix(".bias") in rows:
            if name.startswith("taggers"):
                array[:] = weights[name].mean(axis=0)
            elif name.startswith("output"):
                array[:] = NEW_ACTION_SCORE if name.endswith(".bias") else 0
            array[rows[name.removesuffix(".bias")]] = weights[name]
