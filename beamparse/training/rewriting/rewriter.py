"""Choose the rewrites for each sentence and the layout of each passage."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

from . import abbreviations, notation, sentences
from .layout import Passage, laid_out, one_a_line
from .pieces import Sentence, with_last_gap
from .stock import Stock

Rewrite = Callable[[Sentence, Stock], None]

# The share of sentences that each rewrite is tried on.
FOR_ANY_SCRIPT: dict[Rewrite, float] = {sentences.shortened: 0.04}
FOR_UNSPACED_SCRIPTS: dict[Rewrite, float] = {sentences.shortened: 0.25, sentences.quoted: 0.08, notation.address: 0.01}
FOR_SPACED_SCRIPTS: dict[Rewrite, float] = {
    notation.address: 0.05,
    notation.codes: 0.015,
    notation.measure: 0.15,
    notation.ordinal: 0.05,
    notation.compound: 0.02,
    notation.emphasis: 0.025,
    notation.emoji: 0.015,
    notation.dash: 0.03,
    notation.multiword: 0.04,
    notation.careless_multiword: 0.03,
    sentences.quoted: 0.02,
    sentences.with_speech_tag: 0.06,
    sentences.in_title_case: 0.005,
    sentences.in_capitals: 0.005,
}
FOR_FULL_STOPS: dict[Rewrite, float] = {
    abbreviations.before_number: 0.03,
    abbreviations.before_name: 0.08,
    abbreviations.inside: 0.04,
    abbreviations.at_the_end: 0.15,
}
SHARE_IN_LINES, MOST_LINES = 0.15, 12
SHARE_SHUFFLED = 0.25


class Rewriter:
    def __init__(self, stock: Stock) -> None:
        self.stock = stock
        shares = FOR_ANY_SCRIPT | (FOR_SPACED_SCRIPTS if stock.is_spaced else FOR_UNSPACED_SCRIPTS)
        if stock.is_spaced and stock.final_mark == ".":
            shares |= FOR_FULL_STOPS
        self.rewrites, self.thresholds = list(shares), list(accumulate(shares.values()))

    def __call__(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        # Text with a sentence or a message on each line runs on through many paragraphs.
        lines: Passage = []
        for passage in passages:
            for part in self._parts(passage):
                rewritten = self._with_spacing([self._sentence(sentence) for sentence in part])
                if not self.stock.happens(SHARE_IN_LINES):
                    yield laid_out(rewritten, self.stock)
                    continue
                lines += rewritten
                if len(lines) > self.stock.chance.randint(1, MOST_LINES):
                    yield one_a_line(lines, self.stock)
                    lines = []
        if lines:
            yield one_a_line(lines, self.stock)

    def _parts(self, passage: Passage) -> Iterator[Passage]:
        """People pass a sentence or two as often as a paragraph. Another order shows new pairs of sentences."""
        if self.stock.happens(SHARE_SHUFFLED):
            passage = self.stock.chance.sample(passage, len(passage))
        size = self.stock.chance.choice([2, 3]) if self.stock.happens(0.25) else len(passage)
        return (passage[first : first + size] for first in range(0, len(passage), size))

    def _sentence(self, original: Sentence) -> Sentence:
        sentence, stock = list(original), self.stock
        if stock.happens(0.3):
            sentences.without_article(sentence, stock)
        if stock.homographs:
            notation.homograph(sentence, stock)
        if stock.happens(self.thresholds[-1]):
            stock.chance.choices(self.rewrites, cum_weights=self.thresholds)[0](sentence, stock)
        if stock.is_spaced and stock.happens(0.05):
            notation.curly_quotes(sentence, stock)
        elif not stock.is_spaced and stock.happens(0.5):
            notation.ideographic_stop(sentence, stock)
        return sentence

    def _with_spacing(self, passage: Passage) -> Passage:
        """Unspaced scripts have sentences both with and without a space between them. In others a few lack it."""
        for index, (sentence, following) in enumerate(pairwise(passage)):
            is_clear = sentence[-1].form in ".!?" and following[0].form.istitle()
            if not self.stock.is_spaced:
                passage[index] = with_last_gap(sentence, self.stock.chance.choice(["", "", " "]))
            elif is_clear and len(sentence) > 1 and len(sentence[-2].form) > 2 and self.stock.happens(0.02):
                passage[index] = with_last_gap(sentence, "")
            elif not sentence[-1].gap and not is_clear:
                passage[index] = with_last_gap(sentence, " ")
        return passage
