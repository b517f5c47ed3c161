"""Learn the rules and the lexicon that _lemmas.pyx applies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from .._lemmas import lexicon_keys
from .._strings import Strings
from ..component import Arrays, Component
from ..example import Example

Rule = tuple[str, ...]
MOST_GUESSES = 768
# The network chooses among the commonest rules that cover this share of words. Irregular words are in the lexicon.
COVERAGE = 0.99
LONGEST_WORD = 200


@lru_cache(1 << 18)
def rule_for(form: str, lemma: str) -> Rule:
    """The rule that keeps the longest stem: (casing, old start, new start, old end, new end)."""
    lower = "".join(character.lower()[0] for character in form)
    casings = {"lower": lower, "keep": form, "title": form[0].upper()[0] + lower[1:]}
    best: tuple[int, Rule] = (0, ("lower", "", "", lower, lemma))
    for casing, word in casings.items():
        if word == lemma:
            return casing, "", "", "", ""
        matcher = SequenceMatcher(None, word[:LONGEST_WORD], lemma[:LONGEST_WORD], autojunk=False)
        start, lemma_start, size = matcher.find_longest_match()
        if size > best[0]:
            best = size, (casing, word[:start], lemma[:lemma_start], word[start + size :], lemma[lemma_start + size :])
    return best[1]


def rules_of(example: Example) -> Iterator[Rule | None]:
    for form, lemma in zip_longest(example.forms, example.columns.get("lemma", ())):
        yield None if lemma is None or lemma == "_" != form else rule_for(form, lemma)


def learn(examples: Iterable[Example], tags: list[str], earlier: Component | None) -> tuple[list[Rule], int, Arrays]:
    """All the rules, the number of them that the network chooses among, and the lexicon. Earlier ones stay."""
    counts: Counter[Rule] = Counter()
    entries: dict[tuple[str, int], Counter[Rule]] = defaultdict(Counter)
    numbers = {tag: number for number, tag in enumerate(tags)}
    for example in examples:
        if "lemma" in example.columns:
            upos = example.columns.get("upos", ["_"] * len(example.forms))
            for form, tag, rule in zip(example.forms, upos, rules_of(example), strict=True):
                if rule:
                    counts[rule] += 1
                    entries[form, numbers.get(tag, 0)][rule] += 1
    ranked = [rule for rule, _ in counts.most_common()]
    needed = int(np.cumsum([counts[rule] for rule in ranked]).searchsorted(COVERAGE * counts.total())) + 1
    guessed = ranked[: min(needed, MOST_GUESSES)]
    lexicon: dict[int, Rule] = {}
    if earlier and earlier.lemmatizer:
        old = [tuple(rule) for rule in earlier.spec.lemma_rules]
        guessed = list(dict.fromkeys(old[: earlier.spec.lemma_guesses] + guessed))
        old_keys, old_rules = (earlier.arrays[f"lexicon.{part}"].tolist() for part in ("keys", "rules"))
        lexicon = {key: old[number] for key, number in zip(old_keys, old_rules, strict=True)}
    if not guessed:
        return [], 0, {}
    keys = lexicon_keys(Strings.of([form for form, _ in entries]), [tag for _, tag in entries])
    guessable = set(guessed)
    for key, seen in zip(keys.tolist(), entries.values(), strict=True):
        rule, count = seen.most_common(1)[0]
        lexicon.pop(key, None)
        # Context decides for a form with several lemmas, unless the network cannot name its commonest.
        if count >= 0.9 * seen.total() or rule not in guessable:
            lexicon[key] = rule
    places = {rule: place for place, rule in enumerate(dict.fromkeys([*guessed, *lexicon.values()]))}
    return (
        list(places),
        len(guessed),
        {
            "lexicon.keys": np.array(list(lexicon), np.uint32),
            "lexicon.rules": np.array([places[rule] for rule in lexicon.values()], np.int32),
        },
    )
