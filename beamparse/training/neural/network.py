"""The whole trainable network, and its export as the arrays that inference runs."""

from collections.abc import Iterator

import numpy as np
from thinc.api import Model

from ...pipeline.spec import WINDOWS
from ...structures.batch import Arrays
from ..plan import Plan
from . import layers
from .head import HeadNetwork
from .layers import Backprop, Words


class Network:
    def __init__(self, plan: Plan, rows: int) -> None:
        spec, settings = plan.spec, plan.settings
        self.settings, self.noise = settings, layers.Noise()
        random = np.random.default_rng(settings.seed)

        def normal(deviation: float, *shape: int) -> np.ndarray:
            return random.standard_normal(shape, np.float32) * np.float32(deviation)

        width, places = settings.width, [(offset, size) for _, offset, size in spec.attributes]
        self.embeddings = layers.embed(normal(0.03, rows, max(size for _, size in places)), places)
        self.linears: dict[str, Model] = {}
        self.context: list[Model] = []
        for number, kind in enumerate(spec.layers):
            inputs = width * WINDOWS[kind]
            linear = layers.affine(normal(0.7 * inputs**-0.5, 3 * width * width // inputs, inputs))
            self.linears[f"layer{number}"] = linear
            self.context.append(layers.context(kind, linear, self.noise, settings.dropout))
        self.heads = [HeadNetwork(task, settings, normal, self.noise) for task in plan.tasks]
        self.taggers: Model | None = None
        if spec.tagger_sizes() and not settings.frozen:
            self.taggers = layers.affine(normal(0.3 * width**-0.5, sum(spec.tagger_sizes()), width))

    def nodes(self, frozen_too: bool = False) -> dict[str, Model]:
        """The layers that learn, under the names that model files give them."""
        nodes = {"embeddings": self.embeddings, **self.linears} if frozen_too or not self.settings.frozen else {}
        for head in self.heads:
            nodes |= head.nodes()
        return nodes | {"taggers": self.taggers} if self.taggers else nodes

    def parameters(self, frozen_too: bool = False) -> Iterator[tuple[str, np.ndarray]]:
        """The live arrays."""
        endings = {"E": "", "W": "", "table": "", "b": ".bias"}
        for name, node in self.nodes(frozen_too).items():
            for parameter in node.param_names:
                yield name + endings.get(parameter, f".{parameter}"), node.get_param(parameter)

    def export(self) -> Arrays:
        return dict(self.parameters()) | {f"{head.column}/symbols": head.symbols.predict(None) for head in self.heads}

    def encode(self, words: Words, is_train: bool, layer_inputs: Arrays | None = None) -> tuple[np.ndarray, Backprop]:
        """A vector for each word. What each layer reads is noted in `layer_inputs`."""
        learns = is_train and not self.settings.frozen
        words, backprop_embeddings = self.embeddings(words, learns)
        steps = [backprop_embeddings, self.noise.drop(words.data, self.settings.dropout * learns)]
        for name, layer in zip(self.linears, self.context, strict=True):
            if layer_inputs is not None:
                layer_inputs[name] = words.data
            words, backprop_layer = layer(words, learns)
            steps.append(backprop_layer)
        if self.context:
            steps.append(self.noise.drop(words.data, self.settings.dropout * is_train))

        def backprop(gradient: np.ndarray) -> None:
            for step in reversed(steps):
                gradient = step(gradient)

        return words.data, backprop
