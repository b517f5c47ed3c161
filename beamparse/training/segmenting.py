"""Segmenting as a training task: everything about a language's tokens is learnt from its treebank."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import pairwise

import numpy as np

from .._strings import Strings
from ..component import Batch, Component
from ..example import Example, Token, passages
from ..scoring import Scores, score_trees
from ..text._units import RUN_CLASSES, character_classes
from ..text.multiword import Expander
from ..text.segmenter import JOIN, LABELS, LAST_WORD, WORD, Segmentation, Segmenter, unit_batch
from .settings import Settings
from .task import Task

PASSAGE_WORDS = 150
# Runs of a class of characters are one unit if the treebank splits them less often than this.
RARE_SPLITS = 0.02


class Segmenting(Task):
    name, goal = "segmenter", "mean"

    def __init__(self, examples: Sequence[Example], settings: Settings, start: Component | None = None) -> None:
        super().__init__(examples, settings, "token", start)
        self.spec.actions = [("tag", label) for label in LABELS]
        tokens = [token for example in examples[:20_000] for token in example.surface()]
        self.unspaced = sum(token.space_after for token in tokens) < len(tokens) / 4
        # A treebank with a paragraph for each sentence would never show a boundary.
        self.has_paragraphs = sum(example.starts_paragraph for example in examples) < 0.8 * len(examples)
        # The words of model-labelled text are an earlier segmenter's, with its mistakes.
        gold = [example for example in examples if not example.model_labelled]
        expander = Expander.learn(
            (pair for example in gold for pair in _multiword_tokens(example)),
            (token.form for example in gold for token in example.tokens if token.size == 1),
        )
        spaced_words = any(len(token.form.split()) > 1 for example in examples for token in example.surface())
        self.spec.segmenting = {"runs": _runs(tokens), "spaced_words": spaced_words, "multiword": asdict(expander)}
        if start:
            old, new = start.spec.segmenting, self.spec.segmenting["multiword"]
            merged = {"known": old["multiword"]["known"] | new["known"]}
            if new["clitics_lead"] == old["multiword"]["clitics_lead"]:
                merged["clitics"] = old["multiword"]["clitics"] | new["clitics"]
            self.spec.segmenting = {
                "runs": old["runs"],
                "spaced_words": spaced_words or old["spaced_words"],
                "multiword": (old["multiword"] if old["multiword"]["clitics"] else new) | merged,
            }

    def _passages(self, examples: Sequence[Example]) -> list[list[Example]]:
        """Where words have no spaces between them, sentences are shown both with and without."""
        chance = random.Random(0)
        if not self.has_paragraphs:
            examples = [replace(example, starts_paragraph=False) for example in examples]
        if self.unspaced:
            ends = (example.surface()[-1]._replace(space_after=chance.random() < 0.5) for example in examples)
            examples = [replace(e, tokens=[*e.surface()[:-1], end]) for e, end in zip(examples, ends, strict=True)]
        return list(passages(examples, PASSAGE_WORDS))

    def answers(self, examples: Sequence[Example]) -> tuple[Batch, np.ndarray, np.ndarray]:
        groups = self._passages(examples)
        texts = [_text([token for example in group for token in example.surface()]) for group in groups]
        units, edges = unit_batch(texts, self.spec.segmenting["runs"])
        # Each unit takes the label of the character position at which it ends.
        labels = np.full(edges[-1] + 1, JOIN, np.int32)
        for at, group in zip(edges.tolist(), groups, strict=False):
            for example in group:
                tokens = example.surface()
                for number, token in enumerate(tokens, 1):
                    at += len(token.form)
                    labels[at] = (LAST_WORD if number == len(tokens) else WORD) + (token.size > 1)
                    at += token.space_after
        gold = labels[units.words.spans[:, 1], None]
        return units._replace(bounds=np.unique(units.bounds)), np.empty((len(gold), 0), np.int32), gold

    def score(self, component: Component, gold: Sequence[Example], beam: int | None = None) -> Scores:
        texts = [_text([token for example in group for token in example.surface()]) for group in self._passages(gold)]
        found = bare_examples(Segmenter(component)([text for text in texts if not text.isspace()]))
        # The scorer passes over plain spaces only, and the segmenter over all white space.
        squeezed = [
            [replace(e, tokens=[t._replace(form="".join(t.form.split())) for t in e.surface()]) for e in examples]
            for examples in (gold, found)
        ]
        scores = score_trees(squeezed[0], squeezed[1])
        words, sentences = scores["Words"], scores["Sentences"]
        # Words matter more, and their score moves less.
        return {"Words": words, "Sentences": sentences, "mean": (4 * words + sentences) / 5}


def bare_examples(found: Segmentation) -> list[Example]:
    forms, text = found.batch.words.take(), found.batch.words.text
    tokens = [Token(text[start:end], size, after > end) for _, start, end, after, size in found.tokens.tolist()]
    bounds = zip(pairwise(found.batch.bounds.tolist()), pairwise(found.token_bounds.tolist()), strict=True)
    return [Example(forms[start:end], tokens=tokens[first:last]) for (start, end), (first, last) in bounds]


def _text(tokens: list[Token]) -> str:
    return "".join(token.form + " " * token.space_after for token in tokens)


def _multiword_tokens(example: Example) -> Iterator[tuple[str, list[str]]]:
    at = 0
    for token in example.tokens:
        if token.size > 1:
            yield token.form, example.forms[at : at + token.size]
        at += token.size


def _runs(tokens: list[Token]) -> list[str]:
    classes = character_classes(Strings(_text(tokens) + " "))
    ends_token = np.zeros(len(classes) - 1, bool)
    ends_token[np.cumsum([len(token.form) + token.space_after for token in tokens]) - 1] = True
    splits = (ends_token[(classes[:-1] == number) & (classes[1:] == number)] for number in range(len(RUN_CLASSES)))
    return [name for name, split in zip(RUN_CLASSES, splits, strict=True) if split.sum() <= RARE_SPLITS * len(split)]
