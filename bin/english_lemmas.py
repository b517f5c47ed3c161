"""Write the dictionary that `en` is trained with, from WordNet's words, exceptions and counts.

    python bin/english_lemmas.py WORDNET_FOLDER > lemmas.tsv

WordNet lists the irregular forms, and the regular ones are spelt out here. Of a form's lemmas the likeliest is first.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

WORDNET = Path(sys.argv[1])
# WordNet's name for each part of speech, and the digits that stand for it in the keys of senses.
PARTS = {"NOUN": ("noun", "1"), "VERB": ("verb", "2"), "ADJ": ("adj", "35"), "ADV": ("adv", "4")}
EVERYDAY_VERBS = 500


def rows(name: str) -> Iterator[list[str]]:
    return (line.split() for line in (WORDNET / name).read_text().splitlines() if not line.startswith(" "))


def spellings(part: str) -> set[str]:
    return {word.partition("(")[0] for row in rows(f"data.{part}") for word in row[4 : 4 + 2 * int(row[3], 16) : 2]}


def names_like_plurals() -> list[str]:
    """Other names need no entry. These are their own lemmas: Ramillies, Athens."""
    names = {word for word in spellings("noun") if word.isalpha() and word.istitle()}
    plurals = {with_s(word.capitalize()) for word in spellings("noun")}
    return sorted(name for name in names - plurals if name.endswith("s"))


def lemmas(part: str) -> set[str]:
    """Single words. Nouns with capitals are names."""
    found = spellings(part)
    if part == "verb":
        # Some verbs are listed only with a particle: eke out.
        found |= {word.partition("_")[0] for word in found if word.endswith(("_out", "_up", "_off", "_down", "_in"))}
    return {word for word in found if word.isalpha() and len(word) > 1 and (word.islower() or part == "adj")}


def with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + "es" if re.search("([sxz]|[cs]h)$", word) else word + "s"


def with_e_suffix(word: str, suffix: str) -> str:
    """With -ed, -er or -est."""
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "i" + suffix
    return word.removesuffix("e") + suffix


def regular_forms(word: str, upos: str, irregular: list[str]) -> Iterator[str]:
    if upos == "NOUN":
        yield word[:-3] + "men" if word.endswith("man") else with_s(word)
    elif upos == "VERB":
        yield with_s(word)
        # "Stared" is not from "star", whose "starring" shows that it doubles, nor "singed" from "sing".
        if all(form.endswith("s") for form in irregular):
            yield with_e_suffix(word, "ed")
        if not any(form.endswith("ing") for form in irregular):
            yield (word if re.search("[eoy]e$", word) else word.removesuffix("e")) + "ing"
    elif upos == "ADJ" and not irregular and word.islower() and len(re.findall("[aeiouy]+", word)) <= 2:
        yield from (with_e_suffix(word, suffix) for suffix in ("er", "est"))


def entries(upos: str) -> Iterator[tuple[str, str]]:
    part, digits = PARTS[upos]
    words, counts, irregular = lemmas(part), Counter[str](), defaultdict(list)
    for sense, _, count in rows("cntlist.rev"):
        word, _, kind = sense.partition("%")
        counts[word] += int(count) * (kind[0] in digits)
    for form, *bases in rows(f"{part}.exc"):
        for base in bases:
            if form.isalpha() and form != base:
                irregular[base].append(form)
    ranked = sorted(words, key=lambda word: (-counts[word], word not in irregular, -len(word), word))
    for word in ranked:
        yield word, word
        yield from ((form, word) for form in irregular[word])
        for form in regular_forms(word, upos, irregular[word]):
            # "Species" is not the plural of "specie", nor "physics" of "physic".
            is_own_lemma = form in words and (counts[form] > 2 * counts[word] + 2 or form.endswith("ics"))
            if not (upos == "NOUN" and is_own_lemma):
                yield form, word
    # These come last, so they count only where no other verb claims the form: lookin, and spelled beside spelt.
    if upos == "VERB":
        for word in ranked[:EVERYDAY_VERBS]:
            forms = [*irregular[word], *regular_forms(word, upos, irregular[word])]
            yield from ((form.removesuffix("g"), word) for form in forms if form.endswith("ing") and len(form) > 4)
        yield from (
            (with_e_suffix(word, "ed"), word) for word in ranked if any(f.endswith("t") for f in irregular[word])
        )


if __name__ == "__main__":
    sys.stdout.writelines(f"{form}\t{lemma}\t{upos}\n" for upos in PARTS for form, lemma in entries(upos))
    sys.stdout.writelines(f"{name}\t{name}\tPROPN\n" for name in names_like_plurals())
