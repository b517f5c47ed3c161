"""Segmenting as a training task: everything about a language's tokens is learnt from its treebank."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain, pairwise
from typing import Any, ClassVar

import numpy as np

from ...base._strings import Strings
from ...base._unicode import INVISIBLES
from ...evaluation.measures import Scores
from ...evaluation.trees import score_trees
from ...network._attributes import KEY_FORMAT
from ...pipeline.component import Component
from ...pipeline.spec import HeadSpec
from ...structures.batch import Arrays
from ...structures.example import Example, Token, passages
from ...structures.result import Result
from ...text._tokens import LABELS
from ...text._units import RUN_CLASSES, UNIT_FORMAT, character_classes
from ...text.multiword import Expander, Multiword
from ...text.passages import VISIBLE, Passage
from ...text.segmenter import Segmenter, UnitCutter
from ...text.usage import UsageTable
from ..data import Data
from ..lesson import Answers
from ..messages import GOAL
from ..plan import Plan
from ..rewriting.pieces import Piece, Sentence, pieces_of, text_of, with_last_gap
from ..rewriting.rewriter import Rewriter
from ..rewriting.stock import Stock
from ..settings import Settings, summed
from ..word_usage import word_usages
from .task import Action, Task

JOIN, WORD, LAST_WORD = map(LABELS.index, ("join", "word", "last word"))
PASSAGE_WORDS = 150
# Runs of a class of characters are one unit if the treebank splits them less often than this.
RARE_SPLITS = 0.02


class SegmenterPlan(Plan):
    """Its network reads the units of passages that are written out from the treebank, and not given words."""

    def __init__(self, tasks: Sequence[Task], data: Data, start: Component | None = None) -> None:
        super().__init__(tasks, data, start)
        # Format 1 cannot hash the hints that units now have. Its keys are the same for text in NFC.
        self.spec.key_format = KEY_FORMAT
        sample = [piece for example in data.gold[:20_000] for piece in pieces_of(example)]
        self.is_spaced = 4 * sum(bool(piece.gap) for piece in sample) >= len(sample)
        # A treebank with a paragraph for each sentence would never show a boundary.
        self.has_paragraphs = sum(example.starts_paragraph for example in data.gold) < 0.8 * len(data.gold)
        expander = Expander.learn(
            [multiword for example in data.gold for multiword in _multiwords(example)],
            (token.form for example in data.gold for token in example.tokens if token.size == 1),
        )
        self.spec.segmenting = {
            "runs": _runs(sample),
            "spaced_words": any(len(token.form.split()) > 1 for example in data.gold for token in example.surface()),
            "multiword": asdict(expander),
            "unit_format": UNIT_FORMAT,
        }
        usages = data.usages
        if self.is_spaced and not usages:
            usages = word_usages(text_of(pieces_of(example)) for example in data.gold)
        self.extras = UsageTable.arrays(usages if self.is_spaced else {})
        if start:
            self.spec.segmenting = _merged_settings(start.spec.segmenting, self.spec.segmenting)
            self.extras = _merged_usage(start.arrays, self.extras)
        self.expand = Expander(**self.spec.segmenting["multiword"])
        sentences = [self._sentence(example) for example in data.examples]
        self.rewrite = Rewriter(Stock(sentences, usages, self.is_spaced, self.settings.seed))

    def _sentence(self, example: Example) -> Sentence:
        """A rare misspelling that the model will not split is learnt as one word."""
        return [
            piece._replace(is_multiword=len(self.expand(piece.form)) > 1) if piece.is_multiword else piece
            for piece in pieces_of(example)
        ]

    def _passages(self, examples: Sequence[Example]) -> list[list[Sentence]]:
        """Where words have no spaces between them, sentences are shown both with and without."""
        if not self.has_paragraphs and not examples[0].model_labelled:
            examples = [replace(example, starts_paragraph=False) for example in examples]
        found = [list(map(self._sentence, passage)) for passage in passages(examples, PASSAGE_WORDS)]
        if self.is_spaced:
            return found
        chance = random.Random(0)
        return [[with_last_gap(sentence, chance.choice(["", " "])) for sentence in passage] for passage in found]

    def answers(self, examples: Sequence[Example]) -> Answers:
        plain = self._passages(examples)
        if examples[0].model_labelled:
            shown = list(self.rewrite(plain))
        else:
            shown = [*plain, *self.rewrite(plain * self.settings.rewritten_copies)]
        units, joined = UnitCutter(self.spec.segmenting, self.extras)([_as_text(passage) for passage in shown])
        # Each unit takes the label of the character position at which it ends.
        labels, is_guess = bytearray([JOIN]) * (len(joined.text) + 1), bytearray(len(joined.text) + 1)
        end = 0
        for sentence in chain.from_iterable(shown):
            for number, piece in enumerate(sentence, 1):
                start, end = end, end + len(piece.form)
                # Invisible characters at a token's end belong to no unit.
                visible_end = start + len(piece.form.rstrip(INVISIBLES))
                label = LAST_WORD if number == len(sentence) else WORD
                labels[visible_end] = labels[end] = label + piece.is_multiword
                if piece.is_guess:
                    is_guess[start + 1 : end + 1] = b"\1" * len(piece.form)
                end += len(piece.gap)
        ends = units.words.spans[:, 1]
        actions = np.frombuffer(labels, np.uint8)[ends, None].astype(np.int32)
        no_tags = np.empty((len(ends), 0), np.int32)
        batch = units._replace(bounds=np.unique(units.bounds))
        return Answers(batch, no_tags, {self.tasks[0].column: actions}, np.frombuffer(is_guess, bool)[ends])

    def score(self, component: Component, dev: Sequence[Example], beam: int | None = None) -> Scores:
        texts = [text for passage in self._passages(dev) if VISIBLE.search((text := _as_text(passage)).text)]
        scores = score_trees(_squeezed(dev), _squeezed(bare_examples(Segmenter(component)(texts))))
        words, sentences = scores["Words"], scores["Sentences"]
        # Words matter more, and their score moves less.
        return {"Words": words, "Sentences": sentences, GOAL: (4 * words + sentences) / 5}


class Segmenting(Task):
    name, plan = "segmenter", SegmenterPlan
    default = Settings(
        summed("form lower shape_pair suffix3 pair line_end usage", 96),
        slots=["q0"],
        symbols=["p1.action"],
        layers=["conv", "scan", "conv"],
        hidden=64,
        beam=2,
        margin=3.0,
        most_rows=24_000,
        rewritten_copies=3,
    )
    distilling: ClassVar[dict[str, Any]] = {
        "local_epochs": 2,
        "global_epochs": 2,
        "dropout": 0.05,
        "hidden_dropout": 0.1,
        "word_dropout": 0.1,
        "informal_share": 0.03,
        "most_rows": 20_000,
        "rewritten_copies": 6,
        # Its words are vague answers, which only the local stage can learn from.
        "global_labelled_words": 0,
    }
    # A teacher chooses where sentences end, but the words that it is given are an earlier segmenter's.
    action_groups = np.arange(len(LABELS)) >= LAST_WORD

    def __init__(self, data: Data, settings: Settings, column: str, earlier: HeadSpec | None = None) -> None:
        super().__init__(data, settings, column, earlier)
        self.spec.actions = list(self.actions(()))

    @classmethod
    def epochs(cls, for_parsing: int) -> int:
        # Each of its epochs shows the data several times.
        return max(3, super().epochs(for_parsing) // 3)

    def actions(self, examples: Sequence[Example]) -> Iterable[Action]:
        return [("tag", label) for label in LABELS]


def bare_examples(found: Result) -> list[Example]:
    assert found.layout and found.origins
    batch, layout = found.analysis.batch, found.layout
    forms, text = batch.words.take(), layout.text.text
    tokens = [Token(text[start:end], size, after > end) for _, start, end, after, size in layout.tokens.tolist()]
    sentences = zip(pairwise(batch.bounds.tolist()), pairwise(layout.token_bounds.tolist()), found.origins, strict=True)
    return [
        Example(forms[start:end], tokens=tokens[first:last], starts_paragraph=origin.starts_paragraph)
        for (start, end), (first, last), origin in sentences
    ]


def _as_text(passage: list[Sentence]) -> Passage:
    return Passage("".join(map(text_of, passage)))


def _squeezed(examples: Sequence[Example]) -> list[Example]:
    """The scorer passes over plain spaces only, and the segmenter over all that is not visible."""
    return [
        replace(example, tokens=[t._replace(form="".join(VISIBLE.findall(t.form))) for t in example.surface()])
        for example in examples
    ]


def _multiwords(example: Example) -> Iterator[Multiword]:
    at = 0
    for token in example.tokens:
        if token.size > 1:
            words = slice(at, at + token.size)
            is_misspelt = any("Typo=Yes" in bundle for bundle in example.columns.get("feats", [])[words])
            yield Multiword(token.form, example.forms[words], is_misspelt)
        at += token.size


def _runs(pieces: list[Piece]) -> list[str]:
    classes = character_classes(Strings(text_of(pieces) + " "))
    ends_token = np.zeros(len(classes) - 1, bool)
    ends_token[np.cumsum([len(piece.form) + len(piece.gap) for piece in pieces]) - 1] = True
    splits = (ends_token[(classes[:-1] == number) & (classes[1:] == number)] for number in range(len(RUN_CLASSES)))
    return [name for name, split in zip(RUN_CLASSES, splits, strict=True) if split.sum() <= RARE_SPLITS * len(split)]


def _merged_settings(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    old_rules, new_rules = old["multiword"], new["multiword"]
    rules = new_rules | {"known": old_rules["known"] | new_rules["known"]}
    if old_rules["clitics_lead"] == new_rules["clitics_lead"]:
        rules["clitics"] = old_rules["clitics"] | new_rules["clitics"]
    elif old_rules["clitics"]:
        rules["clitics"], rules["clitics_lead"] = old_rules["clitics"], old_rules["clitics_lead"]
    return new | {"runs": old["runs"], "spaced_words": old["spaced_words"] or new["spaced_words"], "multiword": rules}


def _merged_usage(old: Arrays, new: Arrays) -> Arrays:
    """The earlier model counted in more text, so its verdicts stand."""
    if "usage.keys" not in old:
        return new
    is_new = ~np.isin(new["usage.keys"], old["usage.keys"])
    return {name: np.concatenate([old[name], added[is_new]]) for name, added in new.items()}
