"""Learn the rules and the lexicon that _lemmas.pyx applies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
# If this share of the forms of one tag and shape are cased alike, unknown ones are too.
USUAL_CASING = 0.6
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


def _rewritten(form: str, rule: Rule) -> str | None:
    """The rule's lemma in lower case, if the form has the rule's affixes."""
    _, old_start, new_start, old_end, new_end = (part.lower() for part in rule)
    word = form.lower()
    if len(word) < len(old_start) + len(old_end) + 2 or not (word.startswith(old_start) and word.endswith(old_end)):
        return None
    return new_start + word[len(old_start) : len(word) - len(old_end)] + new_end


def _inferred(examples: Sequence[Example]) -> Iterator[tuple[str, str, Rule]]:
    """Rules for inflected words that have tags but no lemma: those that lead to a base form which the text has too.

    So "stormed" gives "storm" and "timed" gives "time", which no suffix can tell.
    """
    rules: dict[tuple[str, str, bool], Counter[Rule]] = defaultdict(Counter)
    words: Counter[tuple[str, str, str]] = Counter()
    for example in examples:
        if "upos" in example.columns:
            feats = example.columns.get("feats") or ["_"] * len(example.forms)
            tagged = list(zip(example.forms, example.columns["upos"], feats, strict=True))
            words.update(tagged)
            for (form, tag, bundle), rule in zip(
                tagged, rules_of(example) if "lemma" in example.columns else (), strict=False
            ):
                if rule:
                    rules[tag, bundle, form[0].isupper()][rule] += 1
    inflected = {kind for kind, seen in rules.items() if any(seen.most_common(1)[0][0][1:])}
    bases: Counter[tuple[str | None, str]] = Counter()
    for (form, tag, bundle), count in words.items():
        if (tag, bundle, False) not in inflected:
            bases[form.lower(), tag] += count
    usual = {kind: [pair for pair in rules[kind].most_common(40) if pair[1] > 1] for kind in inflected}
    for (form, tag, bundle), _ in words.most_common():
        candidates = usual.get((tag, bundle, form[0].isupper()), [])
        scored = (
            (bases[_rewritten(form, rule), tag] * count**0.5, rule) for rule, count in candidates if any(rule[1:])
        )
        score, rule = max(scored, default=(0, ()))
        if score:
            yield form, tag, rule


def learn(examples: Sequence[Example], tags: list[str], earlier: Component | None) -> tuple[list[Rule], int, Arrays]:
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
    annotated = len(entries)
    if any("lemma" not in example.columns for example in examples):
        for form, tag, inferred in _inferred(examples):
            entries.setdefault((form, numbers.get(tag, 0)), Counter([inferred]))
    keys = lexicon_keys(Strings.of([form for form, _ in entries]), [tag for _, tag in entries])
    guessable = set(guessed)
    casings: dict[int, Counter[str]] = defaultdict(Counter)
    for number, ((key, casing_key), seen) in enumerate(zip(keys, entries.values(), strict=True)):
        rule, count = seen.most_common(1)[0]
        # Inferred rules are all for inflected words, so they are no fair sample of casing.
        if number < annotated:
            casings[casing_key][rule[0]] += 1
        lexicon.pop(key, None)
        # Context decides for a form with several lemmas, unless the network cannot name its commonest.
        if count >= 0.9 * seen.total() or rule not in guessable:
            lexicon[key] = rule
    for key, usage in casings.items():
        casing, count = usage.most_common(1)[0]
        if count >= USUAL_CASING * usage.total():
            lexicon.setdefault(key, (casing, "", "", "", ""))
    places = {rule: place for place, rule in enumerate(dict.fromkeys([*guessed, *lexicon.values()]))}
    return (
        list(places),
        len(guessed),
        {
            "lexicon.keys": np.array(list(lexicon), np.uint32),
            "lexicon.rules": np.array([places[rule] for rule in lexicon.values()], np.int32),
        },
    )
