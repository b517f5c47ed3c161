"""Split multiword tokens, such as English don't and French du, into their words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

LONGEST_CLITIC = 12
# A token or clitic that is split less often than this, as "cats" is for a misspelt "cat's", is never split.
LEAST_SHARE = 0.15


def _key(token: str) -> str:
    """Lower case, with the token's own length."""
    return "".join(character.lower()[0] for character in token).replace("’", "'")


@dataclass
class Expander:
    # The tokens of the training data that the clitics do not explain, and their words.
    known: dict[str, list[str]]
    # For other tokens: the words that are split off one end, keyed by their spelling.
    clitics: dict[str, list[str]]
    clitics_lead: bool

    def __post_init__(self) -> None:
        for table in (self.known, self.clitics):
            if not all(isinstance(words, list) and words and all(map(str.strip, words)) for words in table.values()):
                raise ValueError("a multiword token has no words")

    @staticmethod
    def learn(tokens: Iterable[tuple[str, list[str]]], plain_tokens: Iterable[str] = ()) -> "Expander":
        counts: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for token, words in tokens:
            counts[_key(token)][tuple(map(_key, words))] += 1
        plain: Counter[str] = Counter()
        for token, count in Counter(plain_tokens).items():
            plain[_key(token)] += count
        known = {
            token: list(seen.most_common(1)[0][0])
            for token, seen in sorted(counts.items())
            if seen.total() >= LEAST_SHARE * plain[token]
        }
        ends = {"".join(w[1:]): w[1:] for token, w in known.items() if token.endswith("".join(w[1:]))}
        starts = {"".join(w[:-1]): w[:-1] for token, w in known.items() if token.startswith("".join(w[:-1]))}
        # Clitics are a closed class, so they are at the end with fewer spellings.
        clitics_lead = 0 < len(starts) < len(ends)
        sizes = range(1, LONGEST_CLITIC + 1)
        unsplit = Counter(t[:size] if clitics_lead else t[-size:] for t in plain for size in sizes if size < len(t))
        split = Counter("".join(words[:-1] if clitics_lead else words[1:]) for words in known.values())
        found = starts if clitics_lead else ends
        clitics = {key: words for key, words in found.items() if split[key] >= LEAST_SHARE * unsplit[key]}
        by_rule = Expander({}, clitics, clitics_lead)
        return replace(by_rule, known={token: words for token, words in known.items() if by_rule(token) != words})

    def __call__(self, token: str) -> list[str]:
        key = _key(token)
        words = self.known.get(key) or self._guess(key)
        if "".join(words) == key:
            cuts = [len("".join(words[:i])) for i in range(len(words) + 1)]
            return [token[cuts[i] : cuts[i + 1]] for i in range(len(words))]
        if token.isupper() and len(token) > 1:
            return [word.upper() for word in words]
        return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words

    def _guess(self, key: str) -> list[str]:
        for size in range(min(len(key) - 1, LONGEST_CLITIC), 0, -1):
            if self.clitics_lead and key[:size] in self.clitics:
                return [*self.clitics[key[:size]], key[size:]]
            if not self.clitics_lead and key[-size:] in self.clitics:
                return [key[:-size], *self.clitics[key[-size:]]]
        return [key]
