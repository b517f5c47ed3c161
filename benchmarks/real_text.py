"""Score `en` on EWT's test set in other layouts, and on the lemmas of inflected forms that EWT lacks."""

import csv
import gzip
import lzma
import textwrap
from collections import defaultdict
from importlib.metadata import distribution

from common import folders, heading, row
from udtools import udeval

import beamparse
from beamparse.formats.corpus import read_treebank
from beamparse.structures.example import passages

options = folders(__doc__)
nlp, ewt = beamparse.load("en"), options.data / "en_ewt"
MEASURES = ["Words", "Sentences", "Lemmas", "LAS"]
# Every 25th paragraph of Wikipedia, from this one. The lemmatiser was developed on those from the first.
FIRST_PARAGRAPH = 12

paragraphs = [
    ["".join(token.form + " " * token.space_after for token in example.surface()) for example in paragraph]
    for paragraph in passages(read_treebank(ewt / "test.conllu"), 10**9)
]
wrap = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False).fill
LAYOUTS = {
    "paragraphs": "\n\n".join("".join(paragraph) for paragraph in paragraphs),
    "paragraphs wrapped at 72 columns": "\n\n".join(wrap("".join(paragraph)) for paragraph in paragraphs),
    "a sentence a line, no blank lines": "\n".join(text.strip() for paragraph in paragraphs for text in paragraph),
}

heading("en, EWT test as", *MEASURES)
for name, text in LAYOUTS.items():
    system = options.work / "system.conllu"
    system.write_text(nlp(text).to_conllu(), encoding="utf-8")
    scores = udeval.evaluate(udeval.load_conllu_file(str(ewt / "test.conllu")), udeval.load_conllu_file(str(system)))
    row(name, *(f"{100 * scores[measure].f1:.2f}" for measure in MEASURES))

listed: dict[str, set[str]] = defaultdict(set)
with gzip.open(str(distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")), "rt") as file:
    for form, _, lemmas in csv.reader(file):
        listed[form].update(lemmas.split("/"))
seen = {form.lower() for example in read_treebank(ewt / "train.conllu") for form in example.forms}
wanted = {form for form, lemmas in listed.items() if form.islower() and form not in seen and form not in lemmas}
wikipedia = lzma.decompress((options.data / "raw" / "wikipedia.txt.xz").read_bytes()).decode().split("\n\n")
first_uses: dict[str, tuple[str | None, str | None]] = {}
for doc in nlp.pipe(wikipedia[FIRST_PARAGRAPH::25]):
    for word in doc.words:
        if word.form in wanted:
            first_uses.setdefault(word.form, (word.lemma, word.upos))


def is_derived(form: str, upos: str | None) -> bool:
    """In Universal Dependencies "the boiling" and "a boiled egg" keep their forms, where the list has the verb."""
    return (upos == "NOUN" and form.endswith("ing")) or (upos == "ADJ" and not form.endswith(("er", "est")))


right = {form: lemma in listed[form] for form, (lemma, _) in first_uses.items()}
inflected = [right[form] for form, (_, upos) in first_uses.items() if not is_derived(form, upos)]
heading("forms that EWT lacks", "forms", "right lemmas")
row("all that the list calls inflected", f"{len(right):,}", f"{100 * sum(right.values()) / len(right):.1f}")
row(
    "less participles used as nouns or adjectives",
    f"{len(inflected):,}",
    f"{100 * sum(inflected) / len(inflected):.1f}",
)
