"""Split multiword tokens, such as English don't and French du, into their words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..base._unicode import lower_case, straight_apostrophes

LONGEST_CLITIC, MOST_STACKED = 12, 2
# A token or clitic that is split less often than this, as "cats" is for a misspelt "cat's", is never split.
LEAST_SHARE = 0.15
# A misspelt token is split only if its words often make a token, as those of "dont" do and those of "males" do not.
# If it is a word too, as "lets" is, its own spelling must be split that often: fewer uses cannot teach which is which.
LEAST_FOR_MISSPELT = 10
RULES_FORMAT = 2


class Multiword(NamedTuple):
    """A token of a treebank, with its words."""

    token: str
    words: list[str]
    is_misspelt: bool = False


def _key(token: str) -> str:
    """Lower case, with the token's own length."""
    return straight_apostrophes(lower_case(token))


def _letters(token: str) -> str:
    return _key(token).replace("'", "")


@dataclass
class Expander:
    # The tokens of the training data that the clitics do not explain, and their words.
    known: dict[str, list[str]]
    # For other tokens: the words that are split off one end, keyed by their spelling.
    clitics: dict[str, list[str]]
    clitics_lead: bool
    # Format 1 splits off one clitic only, and knows only two apostrophes.
    rules_format: int = 1

    def __post_init__(self) -> None:
        for table in (self.known, self.clitics):
            if not all(isinstance(words, list) and words and all(map(str.strip, words)) for words in table.values()):
                raise ValueError("a multiword token has no words")
        if self.rules_format not in (1, RULES_FORMAT):
            raise ValueError("the rules for multiword tokens have an unknown format")

    @staticmethod
    def learn(multiwords: Sequence[Multiword], plain_tokens: Iterable[str] = ()) -> Expander:
        spellings = Counter(_letters(multiword.token) for multiword in multiwords)
        plain: Counter[str] = Counter()
        for token, count in Counter(plain_tokens).items():
            plain[_key(token)] += count
        own_counts = Counter(_key(multiword.token) for multiword in multiwords)
        counts: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for token, words, is_misspelt in multiwords:
            is_word_too = plain[_key(token)] > 1
            evidence = own_counts[_key(token)] if is_word_too else spellings[_letters(token)]
            if not is_misspelt or evidence >= LEAST_FOR_MISSPELT:
                counts[_key(token)][tuple(map(_key, words))] += 1
        known = {
            token: list(seen.most_common(1)[0][0])
            for token, seen in sorted(counts.items())
            if seen.total() >= LEAST_SHARE * plain[token]
        }
        by_rule = Expander({}, *_clitics(known, plain), RULES_FORMAT)
        return replace(by_rule, known={token: words for token, words in known.items() if by_rule(token) != words})

    def __call__(self, token: str) -> list[str]:
        key = _key(token) if self.rules_format > 1 else lower_case(token).replace("’", "'")
        words = self.known.get(key) or self._guess(key)
        if "".join(words) == key:
            cuts = [len("".join(words[:i])) for i in range(len(words) + 1)]
            return [token[cuts[i] : cuts[i + 1]] for i in range(len(words))]
        if token.isupper() and len(token) > 1:
            return [word.upper() for word in words]
        return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words

    def _guess(self, key: str) -> list[str]:
        host, clitics = self._split(key)
        # An apostrophe shows where a further clitic is: should n't 've
        for _ in range(MOST_STACKED if self.rules_format > 1 else 0):
            inner_host, inner = self._split(host)
            if not clitics or "'" not in "".join(inner) or "'" in inner:
                break
            host, clitics = inner_host, [*clitics, *inner] if self.clitics_lead else [*inner, *clitics]
        return [*clitics, host] if self.clitics_lead else [host, *clitics]

    def _split(self, key: str) -> tuple[str, list[str]]:
        """The token without its longest clitic, and that clitic's words."""
        for size in range(min(len(key) - 1, LONGEST_CLITIC), 0, -1):
            host, clitic = (key[size:], key[:size]) if self.clitics_lead else (key[:-size], key[-size:])
            if clitic in self.clitics:
                return host, self.clitics[clitic]
        return key, []


def _clitics(known: dict[str, list[str]], plain: Counter[str]) -> tuple[dict[str, list[str]], bool]:
    """The clitics that new tokens may have, and whether they lead."""
    ends = {"".join(w[1:]): w[1:] for token, w in known.items() if token.endswith("".join(w[1:]))}
    starts = {"".join(w[:-1]): w[:-1] for token, w in known.items() if token.startswith("".join(w[:-1]))}
    # Clitics are a closed class, so they are at the end with fewer spellings.
    clitics_lead = 0 < len(starts) < len(ends)
    sizes = range(1, LONGEST_CLITIC + 1)
    unsplit = Counter(t[:size] if clitics_lead else t[-size:] for t in plain for size in sizes if size < len(t))
    hosts = Counter("".join(words[:-1] if clitics_lead else words[1:]) for words in known.values())
    clitics = {}
    for spelling, words in (starts if clitics_lead else ends).items():
        # One host, as in "cannot", does not show that a clitic takes others.
        is_productive = hosts[spelling] > 1 or ("'" in spelling and _letters(spelling).isalpha())
        if is_productive and hosts[spelling] >= LEAST_SHARE * unsplit[spelling]:
            clitics[spelling] = words
    return clitics, clitics_lead
