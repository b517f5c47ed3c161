"""What the rewrites draw on: the training data's words and conventions, and chance."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, starmap

from ...text.usage import Usage
from .pieces import Piece, Sentence, stands_alone

QUOTES = '"“”«»„「」'
DOTTED_LETTERS = re.compile(r"([^\W\d_]{1,2}\.){2,}")
NUMBER = re.compile(r"\d+([.,]\d+)*")
NUMBER_WITH_ENDING = re.compile(r"\d+([^\W\d_]+)")
LEAST_WITH_ENDING = 3
# From one kind of character to another, as twice in "non-stop".
MOST_CHANGES_IN_WORD = 2


class Stock:
    def __init__(self, sentences: Sequence[Sentence], usages: dict[str, Usage], is_spaced: bool, seed: int) -> None:
        self.chance, self.usages, self.is_spaced = random.Random(seed), usages, is_spaced
        counts = Counter(piece for sentence in sentences for piece in sentence)
        gold = [piece for piece in counts if not piece.is_guess]

        def forms(pieces: Sequence[Piece] | Counter[Piece], is_wanted: Callable[[Piece], object]) -> list[str]:
            return sorted({piece.form for piece in pieces if is_wanted(piece)})

        self.words = forms(counts, lambda p: p.form.isalpha() and p.form.islower() and p.upos != "X") or ["x"]
        self.nouns = forms(counts, lambda p: p.form.isalpha() and p.form.islower() and p.upos == "NOUN") or self.words
        self.names = forms(counts, lambda p: p.form.isalpha() and p.form.istitle() and p.upos == "PROPN")
        self.numbers = forms(gold, lambda p: NUMBER.fullmatch(p.form)) or ["1"]
        self.number_endings = _number_endings(forms(gold, lambda p: not p.is_multiword))
        self.multiwords = forms(gold, lambda p: p.is_multiword)
        self.homographs = _homographs(counts)
        ambiguous = {form for found in self.homographs.values() for form in found}
        self.without_apostrophe = {form.lower() for form in self.multiwords if form.isalpha()} - ambiguous
        self.dotted_letters = forms(gold, lambda p: DOTTED_LETTERS.fullmatch(p.form))
        # A treebank that keeps these before a hyphen in one word with the rest, as in non-stop.
        self.prefixes = {form.lower().partition("-")[0] for form in forms(gold, lambda p: "-" in p.form[1:-1])}
        self.abbreviations = {usage: [w for w, own in usages.items() if own == usage] for usage in Usage}
        last_forms = Counter(sentence[-1].form for sentence in sentences if sentence[-1].upos in ("PUNCT", ""))
        self.final_mark = next((form for form, _ in last_forms.most_common(1) if not form.isalnum()), "")
        self.speech_tags = [tag for sentence in sentences if (tag := _speech_tag(sentence))]
        self.speech_verbs = sorted(
            {piece.form for tag in self.speech_tags for piece in tag[:2] if piece.upos == "VERB"}
        )
        self.speakers = sorted({tag[0].form for tag in self.speech_tags if tag[0].upos == "PRON"})
        self._splits = _split_votes([sentence for sentence in sentences if not sentence[0].is_guess])

    def happens(self, share: float) -> bool:
        return self.chance.random() < share

    def splits(self, left: str, right: str) -> bool:
        """Whether the treebank ends a token between characters like these. Where it is silent, it is taken to."""
        return self._splits[_boundary(left, right)] >= 0

    def place(self, sentence: Sentence, is_wanted: Callable[[Piece], object]) -> int | None:
        """The index of a random token of the wanted kind that stands alone."""
        places = [index for index, piece in enumerate(sentence) if is_wanted(piece) and stands_alone(sentence, index)]
        return self.chance.choice(places) if places else None

    def number(self) -> str:
        """A number written as the treebank writes them."""
        model = self.chance.choice(self.numbers) if self.happens(0.5) else "1" * self.chance.randint(1, 3)
        return "".join(self.chance.choice("0123456789") if c in "123456789" else c for c in model[:9]).strip(".,")


def _number_endings(forms: Sequence[str]) -> list[str]:
    """The letters that the treebank keeps on several numbers, once for each of those."""
    endings = Counter(found[1] for form in forms if (found := NUMBER_WITH_ENDING.fullmatch(form)))
    return [ending for ending in endings.elements() if endings[ending] >= LEAST_WITH_ENDING]


def _homographs(counts: Counter[Piece]) -> dict[str, list[str]]:
    """By their tag, the forms that the treebank often has both as one word and as a multiword token."""
    whole: Counter[tuple[str, str]] = Counter()
    split: Counter[str] = Counter()
    for piece, count in counts.items():
        if piece.is_multiword and not piece.is_guess:
            split[piece.form.lower()] += count
        elif not piece.is_guess:
            whole[piece.form.lower(), piece.kind] += count
    found: dict[str, list[str]] = {}
    for (form, kind), count in whole.items():
        if kind and min(count, split[form]) >= 10:
            found.setdefault(kind, []).append(form)
    return found


def _boundary(left: str, right: str) -> str:
    return "".join("a" if c.isalpha() else "0" if c.isdigit() else c for c in (left, right))


def _split_votes(sentences: Sequence[Sentence]) -> Counter[str]:
    votes: Counter[str] = Counter()
    for form, count in Counter(piece.form for sentence in sentences for piece in sentence).items():
        if form.isalpha():
            continue
        changes = [boundary for boundary in starmap(_boundary, pairwise(form)) if boundary[0] != boundary[1]]
        # Addresses and serial numbers are whole for reasons of their own, and would outvote "5 km".
        if len(changes) <= MOST_CHANGES_IN_WORD:
            votes.subtract(dict.fromkeys(changes, count))
    for sentence in sentences:
        votes.update(_boundary(left.form[-1], right.form[0]) for left, right in pairwise(sentence) if not left.gap)
    return votes


def _speech_tag(sentence: Sentence) -> Sentence | None:
    """The "she said." of: "Wait," she said. The comma shows that it is no sentence of its own."""
    if sentence[0].form not in QUOTES:
        return None
    for index in range(2, len(sentence) - 3):
        if sentence[index].form in QUOTES:
            tag = sentence[index + 1 :]
            has_verb = any(piece.upos == "VERB" for piece in tag[:3])
            is_tag = "," in (sentence[index - 1].form, tag[0].form) and has_verb and len(tag) <= 12
            is_whole = not any(piece.form in QUOTES for piece in tag) and tag[-1].form == "."
            return tag[tag[0].form == "," :] if is_tag and is_whole else None
    return None
