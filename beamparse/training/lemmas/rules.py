"""Rules that turn a form into its lemma, and which of a treebank's lemmas can be trusted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...network._lexicon import plain, recased
from ...structures.example import Example

MOST_GUESSES = 768
# The network chooses among the commonest rules that cover this share of words. Irregular words are in the lexicon.
COVERAGE = 0.99
LONGEST_WORD = 200
TYPO = "Typo=Yes"
# A word with one of these features has the lemma of the word that its writer meant.
NONSTANDARD_FEATURES = (TYPO, "Abbr=Yes")


class Rule(NamedTuple):
    casing: str = "lower"
    old_start: str = ""
    new_start: str = ""
    old_end: str = ""
    new_end: str = ""


UNCHANGED = Rule()


@lru_cache(1 << 18)
def rule_for(form: str, lemma: str) -> Rule:
    """The rule that keeps the longest stem. Its affixes are in lower case."""
    form, lemma = plain(form), plain(lemma)
    word, base = recased(form, "lower"), recased(lemma, "lower")
    if word == base:
        start, lemma_start, size = 0, 0, len(word)
    else:
        matcher = SequenceMatcher(None, word[:LONGEST_WORD], base[:LONGEST_WORD], autojunk=False)
        start, lemma_start, size = matcher.find_longest_match()
    casing = "lower" if lemma == base else "keep" if form[:1].isupper() or lemma[1:] != base[1:] else "title"
    return Rule(casing, word[:start], base[:lemma_start], word[start + size :], base[lemma_start + size :])


def edit_for(form: str, lemma: str) -> Rule:
    """The same rule for every casing."""
    return rule_for(form, lemma)._replace(casing=UNCHANGED.casing)


def is_nonstandard(features: str) -> bool:
    return any(feature in features for feature in NONSTANDARD_FEATURES)


def lemmas_of(example: Example) -> list[str | None]:
    """None where a word has no lemma of its own. The first piece of a broken word has that of the whole."""
    if "lemma" not in example.columns:
        return [None] * len(example.forms)
    lemmas: list[str | None] = []
    for form, lemma in zip(example.forms, example.columns["lemma"], strict=True):
        is_missing = lemma == "_" and form != "_"
        lemmas.append(None if is_missing else lemma)
    for index, label in enumerate(example.columns.get("deprel", ())):
        if label == "goeswith":
            lemmas[index] = None
            if head := example.heads[index]:
                lemmas[head - 1] = None
    return lemmas


def rules_of(example: Example) -> Iterator[Rule | None]:
    """What the network should guess for each word, or None where the word is no guide to others."""
    features = example.columns.get("feats") or ["_"] * len(example.forms)
    for form, lemma, bundle in zip(example.forms, lemmas_of(example), features, strict=True):
        yield None if lemma is None or is_nonstandard(bundle) else rule_for(form, lemma)


def rules_to_guess(examples: Sequence[Example]) -> list[Rule]:
    counts = Counter(rule for example in examples if "lemma" in example.columns for rule in rules_of(example) if rule)
    ranked = [rule for rule, _ in counts.most_common()]
    needed = int(np.cumsum([counts[rule] for rule in ranked]).searchsorted(COVERAGE * counts.total())) + 1
    return ranked[: min(needed, MOST_GUESSES)]
