"""List what a model probably gets wrong in raw text, commonest first. It needs no gold data.

    python bin/find_faults.py MODEL FILE... [--lemmas FILE] [--words N] [--show N]

Read the top of each list: not every entry is a fault, and every fault there is a kind.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, pairwise

import beamparse
from beamparse import Doc, Word
from beamparse.base.streams import read_text
from beamparse.formats.dictionary import read_dictionary
from beamparse.text.passages import cut_passages

CLOSED = re.compile(r"[.!?…。！？:;)\]\"”'’»]$")
CONTEXT = 30


class Findings:
    def __init__(self) -> None:
        self.forms: Counter[str] = Counter()
        self.lemmas: Counter[tuple[str, str]] = Counter()
        self.splits: dict[str, Counter[str]] = defaultdict(Counter)
        self.odd_starts: dict[str, list[str]] = defaultdict(list)
        self.odd_ends: dict[str, list[str]] = defaultdict(list)
        self.missed_ends: dict[str, list[str]] = defaultdict(list)

    def add(self, doc: Doc) -> None:
        for word in doc.words:
            self.forms[word.form.lower()] += 1
            if word.lemma and word.lemma.lower() != word.form.lower():
                self.lemmas[word.form, word.lemma] += 1
        for forms in stretches(doc.words):
            self.splits["".join(forms)]["¦".join(forms)] += 1
        for sentence, following in pairwise(doc.sentences):
            last, first = sentence[-1], following[0]
            if "\n" not in doc.text[last.end : first.start]:
                if first.form.islower() or first.form in ",;:.)":
                    self.odd_starts[first.form].append(around(doc, last))
                elif not CLOSED.search(last.form) or len(sentence) < 3:
                    self.odd_ends[" ".join(sentence.column("form")[-2:])].append(around(doc, last))
        for sentence in doc.sentences:
            for word, next_word in pairwise(sentence):
                opens_clause = next_word.form.istitle() and next_word.upos not in ("PROPN", "ADJ", "NOUN")
                if word.form[-1] in ".!?。" and opens_clause:
                    self.missed_ends[word.form].append(around(doc, word))


def around(doc: Doc, word: Word) -> str:
    return " ".join(f"{doc.text[: word.end][-CONTEXT:]}¦{doc.text[word.end :][:CONTEXT]}".split())


def stretches(words: list[Word]) -> Iterator[list[str]]:
    """The words between two spaces, without the punctuation at either end."""
    number, numbered = 0, []
    for index, word in enumerate(words):
        number += index > 0 and word.start != words[index - 1].end and word.start != words[index - 1].start
        numbered.append((number, word.form))
    for _, members in groupby(numbered, key=lambda pair: pair[0]):
        forms = [form for _, form in members]
        worded = [index for index, form in enumerate(forms) if re.search(r"\w", form)]
        if worded:
            yield forms[worded[0] : worded[-1] + 1]


def report(found: Findings, known: set[str], show: int) -> None:
    print(f"{found.forms.total():,} words\n\nLemmas that are not words")
    unheard = Counter({pair: n for pair, n in found.lemmas.items() if pair[1].lower() not in known})
    for (form, lemma), count in unheard.most_common(show):
        print(f"{count:6} {form} → {lemma}")
    print("\nSplit in one place and whole in another")
    mixed = [ways for ways in found.splits.values() if len(ways) > 1]
    for ways in sorted(mixed, key=lambda ways: max(ways.values()) - ways.total())[:show]:
        print("      ", ", ".join(f"{way} {count}" for way, count in ways.most_common()))
    lists = {"Odd starts": found.odd_starts, "Odd ends": found.odd_ends, "Ends that may be missed": found.missed_ends}
    for title, examples in lists.items():
        print(f"\n{title}: {sum(map(len, examples.values())):,}")
        for places in sorted(examples.values(), key=len, reverse=True)[:show]:
            print(f"{len(places):6} {places[len(places) // 2]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--lemmas", help="a dictionary, whose lemmas count as words")
    parser.add_argument("--words", type=int, default=1_000_000, help="shared evenly among the files")
    parser.add_argument("--show", type=int, default=30, help="entries in each list")
    options = parser.parse_args()
    nlp, found = beamparse.load(options.model), Findings()
    for path in options.files:
        passages = chain.from_iterable(cut_passages(read_text(path), nlp.segmenter.find_cut))
        words_left = options.words // len(options.files)
        for doc in nlp.pipe(passage.text for passage in passages):
            found.add(doc)
            if (words_left := words_left - sum(map(len, doc))) <= 0:
                break
    listed = read_dictionary(options.lemmas, set()) if options.lemmas else []
    report(found, {*found.forms, *(entry.lemma.lower() for entry in listed)}, options.show)


if __name__ == "__main__":
    main()
