"""Learn the lexicon that lemmas come from: out of a treebank, a dictionary and model-labelled text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...base._unicode import lower_case
from ...formats.dictionary import ANY_TAG, Entry
from ...network._lemma_cues import CUES, Surroundings, label_codes
from ...network._lemmas import Lemmatizer
from ...network._lexicon import ANY_TAG_NUMBER, LONGEST_KEYED_ENDING, Lexicon, key, plain, recased, shape
from ...pipeline.spec import Spec
from ...structures.batch import Arrays, Batch
from ...structures.example import Example
from .rules import TYPO, UNCHANGED, Rule, edit_for, is_nonstandard, lemmas_of

# A misspelling or abbreviation gives its lemma to words with the same features if it is seen twice, and to any if it
# is seen this often. One that is seen once teaches nothing.
USUAL_NONSTANDARD = 5
# How many distinct words must follow a rule before an ending stands for it, or it counts as common.
LEAST_FOR_ENDING, LEAST_FOR_COMMON, MOST_COMMON_RULES = 2, 5, 16
# If this share of the forms of one tag and shape are cased alike, unknown ones are too.
USUAL_CASING = 0.6
# A dictionary's casing outweighs this many words of the treebank.
DICTIONARY_VOTES = 1.5
LEAST_IN_LABELLED_TEXT = 3
# Of casings that do equally well the earlier is taken. Capitals say little about a common word, and much about a name.
COMMON_CASINGS = ("lower", "title", "upper", "ungrouped", "keep")
NAME_CASINGS = ("as name", "keep", "upper", "title", "lower")
# One "G" in the treebank says nothing of "250 g".
LETTER_CASINGS = ("keep", "lower", "upper")
SHAPE_CASINGS = ("keep", "lower", "as name", "ungrouped")

Entries = dict[int, Rule]


class Seen(NamedTuple):
    """A word of the treebank. Tags and features are numbered as the network numbers them."""

    form: str
    lemma: str
    tag: int
    features: int
    is_nonstandard: bool


class Pair(NamedTuple):
    """A form in lower case, in what the lexicon tells apart for all words."""

    word: str
    tag: int
    is_inflected: bool


def as_arrays(guessed: Sequence[Rule], entries: Entries) -> tuple[list[Rule], Arrays]:
    """All the rules, with those that the network chooses among first, and the arrays of a model file."""
    rules = list(dict.fromkeys([*guessed, *entries.values()]))
    numbers = {rule: number for number, rule in enumerate(rules)}
    dtype = np.uint16 if len(rules) <= 1 << 16 else np.int32
    return rules, {
        "lexicon.keys": np.array(list(entries), np.uint32),
        "lexicon.rules": np.array([numbers[rule] for rule in entries.values()], dtype),
    }


class LexiconLearner:
    def __init__(self, spec: Spec, earlier: Entries) -> None:
        """Of an `earlier` model's entries, those for single words give way to new ones, and the general ones stay."""
        columns = spec.taggers | {head.column: head.labels() for head in spec.heads}
        self.numbers = {name: {label: i for i, label in enumerate(labels)} for name, labels in columns.items()}
        self.tags, self.features = self.numbers.get("upos", {}), self.numbers.get("feats", {})
        self.label_codes = label_codes(columns.get("deprel", []))
        self.entries = dict(earlier)

    def learn(self, examples: Sequence[Example], dictionary: Sequence[Entry] = ()) -> Entries:
        annotated = [example for example in examples if "lemma" in example.columns]
        listed = [entry for entry in dictionary if entry.upos == ANY_TAG or entry.upos in self.tags or not self.tags]
        real_words = {(lower_case(plain(entry.form)), self._tag_of(entry)) for entry in listed}
        words = [word for example in annotated for word in self._words(example, real_words)]
        seen = Counter(word for word in words if word)
        standard = Counter({word: count for word, count in seen.items() if not word.is_nonstandard})
        self._add_inflected_features(standard)
        self._add_casings(seen, listed)
        if not listed:
            self._add_lemmas_of_labelled_text(examples)
        from_dictionary, from_treebank = self._dictionary_rules(listed), self._usual_rules(standard)
        self._add_endings(from_dictionary | from_treebank)
        self._add_exceptions(from_dictionary)
        self.entries |= {key("form", *pair): rule for pair, rule in from_treebank.items()}
        self._add_usual_misspellings(seen, from_treebank)
        self._add_cues(words, self._surroundings(annotated).cues(), from_treebank)
        return self.entries

    def _column(self, examples: Sequence[Example], name: str) -> list[int]:
        numbers = self.numbers.get(name, {})
        return [numbers.get(value, 0) for e in examples for value in e.columns.get(name, ["_"] * len(e.forms))]

    def _words(self, example: Example, real_words: set[tuple[str, int]]) -> Iterator[Seen | None]:
        """None for a word that teaches nothing. A typo that is a real word would pass its lemma on to that word."""
        tags, features = self._column([example], "upos"), self._column([example], "feats")
        bundles = example.columns.get("feats", ["_"] * len(example.forms))
        for index, lemma in enumerate(lemmas_of(example)):
            form, is_odd = plain(example.forms[index]), is_nonstandard(bundles[index])
            is_misleading = TYPO in bundles[index] and any(
                (lower_case(form), tag) in real_words for tag in (tags[index], ANY_TAG_NUMBER)
            )
            if lemma is None or is_misleading:
                yield None
            else:
                yield Seen(form, plain(lemma), tags[index], features[index], is_odd)

    def _surroundings(self, examples: Sequence[Example]) -> Surroundings:
        batch, is_parser = Batch.of([example.forms for example in examples]), "deprel" in self.numbers
        upos, xpos, feats, labels = (self._column(examples, name) for name in ("upos", "xpos", "feats", "deprel"))
        heads = [head for e in examples for head in (e.heads if is_parser else [0] * len(e.forms))]
        tags, fine_tags, features, head_ids, label_ids = np.array([upos, xpos, feats, heads, labels], np.int32)
        return Surroundings(batch.words, batch.bounds, tags, fine_tags, features, head_ids, label_ids, self.label_codes)

    def _tag_of(self, entry: Entry) -> int:
        return self.tags.get(entry.upos, ANY_TAG_NUMBER) if self.tags else 0

    def _is_inflected(self, tag: int, features: int) -> bool:
        return key("inflected", "", tag, features) in self.entries

    def _pair(self, word: Seen) -> Pair:
        return Pair(lower_case(word.form), word.tag, self._is_inflected(word.tag, word.features))

    def _add_inflected_features(self, standard: Counter[Seen]) -> None:
        """Features count as inflected if most of the forms that have them differ from their lemmas."""
        forms: dict[tuple[int, int], dict[str, bool]] = defaultdict(dict)
        for word, _ in standard.most_common():
            forms[word.tag, word.features].setdefault(lower_case(word.form), _edit(word) != UNCHANGED)
        for (tag, features), differ in forms.items():
            if 2 * sum(differ.values()) > len(differ):
                self.entries[key("inflected", "", tag, features)] = UNCHANGED

    def _add_casings(self, seen: Counter[Seen], listed: Sequence[Entry]) -> None:
        votes: dict[tuple[str, int], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        by_shape: dict[tuple[int, int], dict[str, set[str]]] = defaultdict(dict)
        for word, count in seen.items():
            if not word.is_nonstandard or count > 1 or lower_case(word.form) == lower_case(word.lemma):
                casings = _right_casings(word.form, word.lemma)
                by_shape[word.tag, shape(word.form)].setdefault(word.form, casings)
                for casing in casings:
                    votes[lower_case(word.lemma), word.tag][casing] += count
        name_tags = _name_tags(seen)
        for lemma, tag in dict.fromkeys((plain(entry.lemma), self._tag_of(entry)) for entry in listed):
            for casing in _right_casings(lemma, lemma):
                # A dictionary's lemma shows how the word is spelt, which keeping the form's capitals would not.
                votes[lower_case(lemma), tag][casing] += DICTIONARY_VOTES if casing not in NAME_CASINGS[:2] else 0.5
            if tag == ANY_TAG_NUMBER:
                self.entries[key("untagged", "", tag)] = UNCHANGED
        for (lemma, tag), counts in votes.items():
            word_casings = NAME_CASINGS if tag in name_tags else COMMON_CASINGS
            casing = max(LETTER_CASINGS if len(lemma) == 1 else word_casings, key=counts.__getitem__)
            self.entries[key("lemma", lemma, tag)] = Rule(casing)
        for (tag, word_shape), forms in by_shape.items():
            right = Counter(casing for casings in forms.values() for casing in casings)
            casing = max(SHAPE_CASINGS, key=right.__getitem__)
            if right[casing] >= USUAL_CASING * len(forms):
                self.entries.setdefault(key("shape", "", tag, word_shape), Rule(casing))

    def _add_lemmas_of_labelled_text(self, examples: Sequence[Example]) -> None:
        """It has no lemmas, but its uninflected words are lemmas: so "timed" gives "time" and "stormed" "storm"."""
        words: Counter[tuple[str, str, str]] = Counter()
        for example in examples:
            if example.model_labelled and "feats" in example.columns and "upos" in example.columns:
                words.update(zip(example.forms, example.columns["upos"], example.columns["feats"], strict=True))
        for (form, upos, bundle), count in words.items():
            tag = self.tags[upos]
            is_usable = count >= LEAST_IN_LABELLED_TEXT and form.isalpha() and form == lower_case(form)
            if is_usable and not is_nonstandard(bundle) and not self._is_inflected(tag, self.features[bundle]):
                casing_rule = self.entries.get(key("shape", "", tag, shape("Aa")))
                if casing_rule == UNCHANGED:
                    self.entries.setdefault(key("lemma", plain(form), tag), UNCHANGED)

    def _usual_rules(self, standard: Counter[Seen]) -> dict[Pair, Rule]:
        counts: dict[Pair, Counter[Rule]] = defaultdict(Counter)
        for word, count in standard.items():
            counts[self._pair(word)][_edit(word)] += count
        return {pair: _commonest(rules) for pair, rules in counts.items()}

    def _dictionary_rules(self, listed: Sequence[Entry]) -> dict[Pair, Rule]:
        """An inflected word takes the first lemma that differs from its form, and any other word its own form."""
        rules: dict[Pair, Rule] = {}
        for entry in listed:
            rule = edit_for(entry.form, entry.lemma)
            rules.setdefault(Pair(lower_case(plain(entry.form)), self._tag_of(entry), rule != UNCHANGED), rule)
        return rules

    def _add_endings(self, rules: dict[Pair, Rule]) -> None:
        endings: dict[Pair, Counter[Rule]] = defaultdict(Counter)
        overall: dict[tuple[int, bool], Counter[Rule]] = defaultdict(Counter)
        for (word, tag, is_inflected), rule in rules.items():
            overall[tag, is_inflected][rule] += 1
            for size in range(min(len(word) - 1, LONGEST_KEYED_ENDING) + 1):
                # An ending cannot stand for a rule that changes more than it.
                if size >= len(rule.old_end):
                    endings[Pair(word[len(word) - size :], tag, is_inflected)][rule] += 1
        chosen: dict[Pair, Rule | None] = {}
        for ending in sorted(endings, key=lambda ending: len(ending.word)):
            shorter = chosen.get(ending._replace(word=ending.word[1:]))
            rule, count = endings[ending].most_common(1)[0]
            is_news = count >= LEAST_FOR_ENDING and count > endings[ending].get(shorter or Rule(""), 0)
            chosen[ending] = rule if is_news else shorter
            if is_news and ending.tag != ANY_TAG_NUMBER:
                self.entries.setdefault(key("ending", *ending), rule)
        for (tag, is_inflected), counts in overall.items():
            least = max(LEAST_FOR_COMMON, counts.total() // 200)
            for rank, (rule, count) in enumerate(counts.most_common(MOST_COMMON_RULES)):
                if count >= least:
                    self.entries.setdefault(key("common", "", tag, 2 * rank + is_inflected), rule)

    def _add_exceptions(self, rules: dict[Pair, Rule]) -> None:
        """Only the dictionary's forms that the endings get wrong need entries, which keeps the model small."""
        # A form that is listed only as a lemma is its own lemma when inflected too, as "species" is.
        wanted = {pair._replace(is_inflected=True): rule for pair, rule in rules.items() if not pair.is_inflected}
        wanted |= {pair: rule for pair, rule in rules.items() if pair.is_inflected}
        bundles = range(max(len(self.features), 1))
        samples = {
            tag: next((number for number in bundles if self._is_inflected(tag, number)), None)
            for tag in {pair.tag for pair in wanted}
        }
        checked = [pair for pair in wanted if samples[pair.tag] is not None]
        found = self._lemmas([pair.word for pair in checked], [(pair.tag, samples[pair.tag] or 0) for pair in checked])
        right = {pair for pair, lemma in zip(checked, found, strict=True) if edit_for(pair.word, lemma) == wanted[pair]}
        for pair, rule in wanted.items():
            is_needless = pair in right or (rule == UNCHANGED and samples[pair.tag] is None)
            if not is_needless:
                self.entries[key("form", *pair)] = rule

    def _lemmas(self, forms: list[str], tags_and_features: list[tuple[int, int]]) -> list[str]:
        rules, arrays = as_arrays([UNCHANGED], self.entries)
        lemmatizer = Lemmatizer(Lexicon(rules, arrays["lexicon.keys"], arrays["lexicon.rules"]))
        tags, features = np.array(tags_and_features, np.int32).reshape(-1, 2).T
        batch, zeros = Batch.of([[form] for form in forms]), np.zeros(len(forms), np.int32)
        words = Surroundings(batch.words, batch.bounds, tags, zeros, features, zeros, zeros, label_codes([]))
        return lemmatizer(words, zeros).take()

    def _add_usual_misspellings(self, seen: Counter[Seen], usual: dict[Pair, Rule]) -> None:
        counts: dict[Pair, Counter[Rule]] = defaultdict(Counter)
        for word, count in seen.items():
            if word.is_nonstandard:
                counts[self._pair(word)][_edit(word)] += count
        for pair, rules in counts.items():
            rule = _commonest(rules)
            if rules[rule] >= USUAL_NONSTANDARD and len(pair.word) > 1 and pair not in usual:
                self.entries[key("form", *pair)] = rule

    def _add_cues(self, words: list[Seen | None], cues: np.ndarray, usual: dict[Pair, Rule]) -> None:
        """Entries for the cues that speak against a form's usual lemma."""
        places: dict[tuple[str, int], list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            if word:
                places[lower_case(word.form), word.tag].append(index)
        for (form, tag), indices in places.items():
            own = [word for index in indices if (word := words[index])]
            by_features = [usual.get(self._pair(word)) for word in own]
            for cue, rule in _telling_cues(own, cues[indices].tolist(), by_features).items():
                self.entries[key("ambiguous", form, tag)] = UNCHANGED
                self.entries[key("cue", form, tag, cue)] = rule


def _telling_cues(words: list[Seen], cues: list[list[int]], by_features: list[Rule | None]) -> dict[int, Rule]:
    """The cues of one form and tag that speak twice or more for another rule than would be taken without them."""
    rules = list(map(_edit, words))
    if rules == by_features and len(set(rules)) == 1:
        return {}
    standard = Counter(rule for rule, word in zip(rules, words, strict=True) if not word.is_nonstandard)
    telling: dict[int, Rule] = {}
    for kind, name in reversed(list(enumerate(CUES))):
        counts: dict[int, Counter[Rule]] = defaultdict(Counter)
        otherwise: dict[int, Rule | None] = {}
        for word, rule, own_cues, usual in zip(words, rules, cues, by_features, strict=True):
            # Only its features can show that a word is misspelt.
            if name == "features" or not word.is_nonstandard:
                counts[own_cues[kind]][rule] += 1
                otherwise[own_cues[kind]] = usual if name == "features" else _commonest(standard)
                if name == "previous word and head's tag":
                    otherwise[own_cues[kind]] = telling.get(own_cues[kind + 1], _commonest(standard))
        for cue, seen in counts.items():
            rule = _commonest(seen)
            if rule != otherwise[cue] and seen[rule] > 1 and 2 * seen[rule] > seen.total():
                telling[cue] = rule
    return telling


def _edit(word: Seen) -> Rule:
    return edit_for(word.form, word.lemma)


def _commonest(rules: Counter[Rule]) -> Rule:
    return rules.most_common(1)[0][0]


def _right_casings(form: str, lemma: str) -> set[str]:
    """The casings that give the lemma, from the form with its affixes changed."""
    rule = edit_for(form, lemma)
    edited = rule.new_start + form[len(rule.old_start) : len(form) - len(rule.old_end)] + rule.new_end
    right = {casing for casing in (*COMMON_CASINGS, "as name") if recased(edited, casing) == lemma}
    return right | {"ungrouped"} if recased(form, "ungrouped") == lemma else right


def _name_tags(words: Iterable[Seen]) -> set[int]:
    """The tags whose lemmas mostly have capitals."""
    balance: Counter[int] = Counter()
    for lemma, tag in {(word.lemma, word.tag) for word in words}:
        balance[tag] += 1 if lemma != lower_case(lemma) else -1
    return {tag for tag, surplus in balance.items() if surplus > 0}
