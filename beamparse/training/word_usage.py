"""Count how raw text uses each word. No segmenter has a part in this, so none can pass on its errors."""

import re
from collections import Counter
from collections.abc import Iterable

from ..text.usage import Usage

WORD = r"(?<![\w.'’])([^\W\d_]++)"
ANYWHERE = re.compile(WORD + r"(?![\w'’]|\.\w)")
INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )" + WORD)
# The word, and the first character after its full stop and a space.
DOTTED = re.compile(WORD + r"\.(?![\w.]) ?(?=(.?))")

LEAST_COUNT, LEAST_DOTTED, MOST_WORDS = 3, 2, 50_000
# Longer words need more evidence.
USUAL_ABBREVIATION, LONGEST_ABBREVIATION = 4, 6


class UsageCounts:
    def __init__(self) -> None:
        self.anywhere: Counter[str] = Counter()
        self.inside: Counter[str] = Counter()
        self.dotted: Counter[str] = Counter()
        self.before_number: Counter[str] = Counter()
        self.continued: Counter[str] = Counter()

    def add(self, text: str) -> None:
        self.anywhere.update(ANYWHERE.findall(text))
        self.inside.update(INSIDE_SENTENCE.findall(text))
        for word, following in DOTTED.findall(text):
            self.dotted[word] += 1
            self.before_number[word] += following.isdigit()
            self.continued[word] += following.islower() or following.isdigit() or following in (",", ";", ":")

    def usage(self, word: str) -> Usage:
        capitalised = word.capitalize()
        if len(word) <= LONGEST_ABBREVIATION and (found := self._as_abbreviation(word, capitalised)):
            return found
        # Only inside a sentence does a capital mark a name.
        as_common, as_name = self.inside[word], self.inside[capitalised] + self.inside[word.upper()]
        if not as_common + as_name:
            return Usage.UNKNOWN
        common_share = as_common / (as_common + as_name)
        return Usage.COMMON if common_share >= 0.6 else Usage.COMMON_OR_NAME if common_share >= 0.15 else Usage.NAME

    def _as_abbreviation(self, word: str, capitalised: str) -> Usage | None:
        total, dotted, continued, before_number = (
            counts[word] + counts[capitalised]
            for counts in (self.anywhere, self.dotted, self.continued, self.before_number)
        )
        if dotted < LEAST_DOTTED or len(word) == 1:
            return None
        # Ordinary words end sentences too, but then a capital follows, and few of them do so most of the time.
        goes_on = continued >= 0.3 * dotted
        is_short = len(word) <= USUAL_ABBREVIATION
        is_plausible = is_short or dotted >= 5
        if is_plausible and goes_on and dotted >= 0.5 * total:
            return Usage.ABBREVIATION
        if is_plausible and self.dotted[capitalised] >= max(LEAST_COUNT, 0.7 * total):
            return Usage.TITLE
        numbers_things = before_number >= max(LEAST_COUNT, 0.25 * dotted)
        is_often_title = self.dotted[capitalised] >= max(5, 0.4 * self.anywhere[capitalised])
        is_often_short = goes_on and dotted >= max(5, 0.2 * total) and is_short
        return Usage.SOMETIMES_ABBREVIATION if numbers_things or is_often_title or is_often_short else None


def word_usages(texts: Iterable[str]) -> dict[str, Usage]:
    """The usage of the commonest words, in lower case, and of all the abbreviations."""
    counts = UsageCounts()
    for text in texts:
        counts.add(text)
    totals: Counter[str] = Counter()
    for word, count in counts.anywhere.items():
        totals[word.lower()] += count
    usages: dict[str, Usage] = {}
    for word, count in totals.most_common():
        if count < LEAST_DOTTED:
            break
        usage = counts.usage(word)
        # A long name is much like a long unknown word.
        is_telling = usage != Usage.UNKNOWN and (usage != Usage.NAME or len(word) <= LONGEST_ABBREVIATION)
        has_room = count >= LEAST_COUNT and len(usages) < MOST_WORDS
        if usage >= Usage.ABBREVIATION or (is_telling and has_room):
            usages[word] = usage
    return usages
