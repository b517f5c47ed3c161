"""Turn openly licensed corpora of NLTK's collection into raw text for the teacher, in genres that Wikipedia lacks.

    python bin/gather_text.py DATA WORK

DATA/nltk_data is the unpacked collection. The text goes to WORK/raw, and models/en.md credits it.
Four genres of MASC are kept out of it, for benchmarks/genres.py: they go to WORK/genres, as spaced words.
"""

import html
import lzma
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from nltk.tokenize.treebank import TreebankWordDetokenizer

from beamparse.formats.corpus import read_chunked, read_treebank

DATA, WORK = Path(sys.argv[1]), Path(sys.argv[2])
CORPORA = DATA / "nltk_data" / "corpora"
HELD_OUT = {"newspaper": "news", "fiction": "fiction", "technical": "academic", "face-to-face": "speech"}
NOVELISTS = "austen-emma", "bryant", "burgess", "carroll", "chesterton"
SHARED_WORDS = 8
NEWSLIKE_WORDS = 2_000_000
# The rest of CoNLL-2000's training file is the dev set.
CHUNK_TRAINING = 8043


def texts(pattern: str) -> Iterator[str]:
    paths = sorted(CORPORA.glob(pattern))
    if not paths:
        raise SystemExit(f"{CORPORA / pattern} is missing: unpack NLTK's collection there")
    for path in paths:
        if not path.name.startswith("README"):
            yield path.read_text("utf-8", errors="replace")


def joined(words: str) -> str:
    """Undo a corpus's tokenisation."""
    words = re.sub(r'" (.*?) "', r"`` \1 ''", words)
    return re.sub(r" ([.,])(?=\s|$)", r"\1", TreebankWordDetokenizer().detokenize(words.split()))


def masc() -> Iterator[tuple[str, str]]:
    """Each sentence's genre and words. Its tags are too often wrong to score against."""
    for entry in next(texts("masc_tagged/categories.txt")).splitlines():
        name, genre = entry.split()
        for text in texts(f"masc_tagged/{name}"):
            for line in text.splitlines():
                if words := [item.rpartition("_")[0] for item in line.split() if "_" in item[1:-1]]:
                    yield genre, " ".join(words)


def framenet() -> Iterator[str]:
    for text in texts("framenet_v17/lu/*.xml"):
        yield from (joined(html.unescape(sentence)) for sentence in re.findall("<text>(.*)</text>", text))


def films() -> Iterator[str]:
    """These are all in lower case, so a third of them is enough."""
    for text in list(texts("movie_reviews/*/*.txt"))[::3]:
        lines = [joined(line) for line in text.splitlines()]
        yield from (" ".join(lines[first : first + 3]) for first in range(0, len(lines), 3))


def products() -> Iterator[str]:
    for text in texts("product_reviews_?/*.txt"):
        for review in text.split("[t]"):
            yield " ".join(map(joined, re.findall("##(.*)", review)))
    for text in texts("pros_cons/Integrated*.txt"):
        yield from map(html.unescape, re.findall(">(.+)<", text)[::2])
    for text in texts("comparative_sentences/labeledSentences.txt"):
        yield from (joined(line) for line in text.splitlines() if not re.match(r"[<*]|\d_|\s*\(", line))


def fiction() -> Iterator[str]:
    for name in NOVELISTS:
        for text in texts(f"gutenberg/{name}*.txt"):
            yield from re.split(r"\n\s*\n", text.replace("_", ""))


def wordnet() -> Iterator[str]:
    """The examples have no final stop. Those of verbs are whole sentences, so half of them get one."""
    for part in ("verb", "noun", "adj", "adv"):
        for number, example in enumerate(re.findall('; "([^"\n]+)"', next(texts(f"wordnet/data.{part}")))):
            gets_stop = part == "verb" and number % 2 and example[-1].isalnum()
            yield f"{example[0].upper()}{example[1:]}." if gets_stop else example


def runs(text: str) -> set[tuple[str, ...]]:
    """Each run of eight words, or the whole of a shorter text."""
    words = re.findall(r"[^\W_]+", text.lower().replace("n't", " n't"))
    return {tuple(words[first : first + SHARED_WORDS]) for first in range(max(1, len(words) - SHARED_WORDS + 1))}


def most_alike(paragraphs: list[str], model: list[str], words: int) -> Iterator[str]:
    """The paragraphs whose words are likeliest in the model text, relative to all of them (Moore and Lewis 2010)."""

    def split(text: str) -> list[str]:
        return re.findall(r"[a-z]+|[0$%]", re.sub(r"\d+", "0", text.lower()))

    wanted, usual = (Counter(word for text in group for word in split(text)) for group in (model, paragraphs))
    ratio = wanted.total() / usual.total()
    gain = {word: math.log((wanted[word] + 1) / (count * ratio + 1)) for word, count in usual.items()}

    def likeness(text: str) -> float:
        # The constant keeps out fragments that are lucky in one word.
        return sum(map(gain.__getitem__, own := split(text))) / (len(own) + 10)

    for text in sorted(paragraphs, key=likeness, reverse=True):
        yield text
        if (words := words - len(text.split())) <= 0:
            return


def write(path: Path, paragraphs: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{paragraph}\n\n" for paragraph in paragraphs), "utf-8")


def main() -> None:
    by_genre = list(masc())
    scored = [words for genre, words in by_genre if genre in HELD_OUT]
    for part in ("dev", "test"):
        scored += [" ".join(example.forms) for example in read_treebank(DATA / "en_ewt" / f"{part}.conllu")]
    journal, journal_test = (
        [" ".join(example.forms) for example in read_chunked(DATA / "conll2000" / f"{part}.txt")]
        for part in ("train", "test")
    )
    barred = {run for sentence in scored + journal + journal_test for run in runs(sentence)}
    sources = {source.__name__: source() for source in (framenet, films, products, fiction, wordnet)}
    sources["masc"] = (joined(words) for genre, words in by_genre if genre not in HELD_OUT)

    def usable(paragraphs: Iterable[str]) -> list[str]:
        distinct = dict.fromkeys(" ".join(paragraph.split()) for paragraph in paragraphs)
        return [text for text in distinct if text and "\ufffd" not in text and barred.isdisjoint(runs(text))]

    kept = {name: usable(paragraphs) for name, paragraphs in sources.items()}
    for name, paragraphs in kept.items():
        write(WORK / "raw" / f"{name}.txt", paragraphs)
    # The chunker's gold data is financial news, of which no open corpus is at hand.
    wikipedia = lzma.decompress((DATA / "raw" / "wikipedia.txt.xz").read_bytes()).decode()
    pool = [*re.split(r"\n\n|(?<=[a-z]{4}\.) (?=[A-Z])", wikipedia), *kept["framenet"], *kept["masc"]]
    write(WORK / "raw" / "newslike.txt", usable(most_alike(pool, journal[:CHUNK_TRAINING], NEWSLIKE_WORDS)))
    for genre, name in HELD_OUT.items():
        write(WORK / "genres" / f"{name}.txt", (words for other, words in by_genre if other == genre))


if __name__ == "__main__":
    main()
