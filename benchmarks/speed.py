"""Time beamparse beside its peers. Contestants take turns, and each keeps its best round. Needs Linux."""

import os

# Every contestant gets one thread of the best matrix kernels that the processor has.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

import gc
import json
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import spacy
from common import (
    BEAMPARSE,
    PEER,
    bare_conllu,
    command,
    drain,
    folders,
    heading,
    news_sentences,
    paragraphs,
    row,
    run,
    seconds,
)
from spacy.tokens import Doc
from thinc.api import NumpyOps, set_current_ops

import beamparse
from beamparse.formats.corpus import read_chunked, read_treebank
from beamparse.kernels import _dense
from beamparse.structures.example import word_count

options = folders(__doc__)
CORES = sorted(os.sched_getaffinity(0))
sentences = news_sentences(options.data)
words = sum(map(len, sentences))
corpus, single, prose = (options.work / name for name in ("news.conllu", "one.conllu", "news.txt"))
corpus.write_text(bare_conllu(sentences))
twenties = [sentence for sentence in sentences if len(sentence) == 20][:200]
single.write_text(bare_conllu(twenties[:1]))
texts = paragraphs(sentences)
prose.write_text("\n\n".join(texts))
chunk_sentences = [example.forms for example in read_chunked(options.data / "conll2000" / "test.txt")]
chunk_words = options.work / "words.txt"
chunk_words.write_text("".join("\n".join(sentence) + "\n\n" for sentence in sentences))

set_current_ops(NumpyOps(use_blis=False))
theirs = spacy.load(options.peers / "spacy-ewt")
plugged = spacy.blank("en")
plugged.add_pipe("beamparse")
nlp, chunker = beamparse.load("en"), beamparse.load("en-chunk")
text_words = sum(len(sentence) for doc in nlp.pipe(texts) for sentence in doc)
long_ones = [[word for sentence in sentences[i : i + 600] for word in sentence][:10_000] for i in range(0, 6000, 600)]
some_heads = [[word.head if word.id % 5 == 0 else None for word in sentence] for sentence in nlp.pipe(twenties)]
parsed, treebank = options.work / "parsed.conllu", options.work / "train.conllu"
run(BEAMPARSE, "parse", corpus, "-o", parsed)
treebank.write_text("\n\n".join((options.data / "en_ewt" / "train.conllu").read_text().split("\n\n")[:2000]) + "\n\n")
training = command(BEAMPARSE, "train", "parser", "--train", treebank, "--epochs", 4, "-o", options.work / "timed")
training_words = word_count(read_treebank(treebank))
gc.freeze()


def rate(count: int, work: Callable[[], Any], cores: int = 1) -> Callable[[], float]:
    def measure() -> float:
        os.sched_setaffinity(0, CORES[:cores])
        try:
            return count / seconds(work)
        finally:
            os.sched_setaffinity(0, CORES[:1])

    return measure


def peer_speed(name: str, file: object, **env: str) -> float:
    return float(run(*PEER, name, options.peers, file, env=env).stderr.split()[-1])


def crfsuite() -> float:
    return float(run(*PEER, "crfsuite", options.work, options.data).stdout.split()[1])


def with_instruction_set(name: str, some: list[list[str]]) -> Callable[[], float]:
    with patch.dict(os.environ, BEAMPARSE_ISA=name):
        bound = beamparse.load("en")
    return rate(sum(map(len, some)), lambda: drain(bound.pipe(some)))


def spacy_single_calls() -> None:
    for sentence in twenties:
        theirs(Doc(theirs.vocab, words=sentence, sent_starts=[True] + [False] * 19))


udpipe_sample = options.work / "sample.conllu"
udpipe_sample.write_text(bare_conllu(sentences[:600]))
fifth = len(texts) // 5
# Each contestant: what it is measured against, and its measure, which is higher when faster.
CONTESTANTS: dict[str, tuple[str, Callable[[], float]]] = {
    "spaCy": ("", partial(peer_speed, "spacy", corpus)),
    "UDPipe 1": ("spaCy", partial(peer_speed, "udpipe", udpipe_sample)),
    "`nlp.pipe`": ("spaCy", rate(words, lambda: drain(nlp.pipe(sentences)))),
    "`nlp.pipe`, reading every word's form, tag, head and label": (
        "spaCy",
        rate(words, lambda: drain([(w.form, w.upos, w.head, w.deprel) for w in s] for s in nlp.pipe(sentences))),
    ),
    "`nlp.pipe`, greedy": ("spaCy", rate(words, lambda: drain(nlp.pipe(sentences, beam=1)))),
    "`nlp.pipe`, portable C": ("spaCy", with_instruction_set("portable", sentences[:500])),
    "spaCy, kept to AVX2": ("", partial(peer_speed, "spacy", corpus, PEER_ISA="avx2")),
    **{
        f"`nlp.pipe`, {name}": ("spaCy, kept to AVX2", with_instruction_set(name, sentences))
        for name in ("avx-vnni", "avx2")
        if name in _dense.instruction_sets()
    },
    "`beamparse parse`, start to exit": ("spaCy", rate(words, command(BEAMPARSE, "parse", corpus))),
    "`nlp.pipe`, two threads": ("`nlp.pipe`", rate(words, lambda: drain(nlp.pipe(sentences, threads=2)), cores=2)),
    "`beamparse parse`, two threads": (
        "`beamparse parse`, start to exit",
        rate(words, command(BEAMPARSE, "parse", corpus), 2),
    ),
    "`nlp.pipe`, 10,000-word sentences": ("`nlp.pipe`", rate(100_000, lambda: drain(nlp.pipe(long_ones)))),
    "`nlp.pipe`, raw text": ("`nlp.pipe`", rate(text_words, lambda: drain(nlp.pipe(texts)))),
    "`beamparse parse`, raw text": (
        "`beamparse parse`, start to exit",
        rate(text_words, command(BEAMPARSE, "parse", prose)),
    ),
    "`nlp.pipe`, with confidence": ("`nlp.pipe`", rate(words, lambda: drain(nlp.pipe(sentences, confidence=True)))),
    "`beamparse evaluate`, start to exit": ("", rate(words, command(BEAMPARSE, "evaluate", parsed, parsed))),
    "`beamparse train parser`, 4 epochs of 2,000 sentences": ("", rate(4 * training_words, training)),
    "spaCy, single 20-word calls": ("", rate(4000, spacy_single_calls)),
    "`nlp.parse`, single 20-word calls": (
        "spaCy, single 20-word calls",
        rate(4000, lambda: drain(map(nlp.parse, twenties))),
    ),
    "`nlp.parse`, a fifth of the heads given": (
        "`nlp.parse`, single 20-word calls",
        rate(4000, lambda: drain(nlp.parse(s, heads=heads) for s, heads in zip(twenties, some_heads, strict=True))),
    ),
    "`nlp.parse`, the 10 best": (
        "`nlp.parse`, single 20-word calls",
        rate(4000, lambda: drain(nlp.parse(sentence, nbest=10) for sentence in twenties)),
    ),
    "spaCy pipeline, raw text": ("", rate(text_words // 5, lambda: drain(theirs.pipe(texts[:fifth], batch_size=32)))),
    "spaCy pipeline with the plug-in": (
        "spaCy pipeline, raw text",
        rate(text_words // 5, lambda: drain(plugged.pipe(texts[:fifth]))),
    ),
    "spaCy, runs on one sentence": ("", rate(1, command(*PEER, "spacy", options.peers, single))),
    "`beamparse parse`, runs on one sentence": (
        "spaCy, runs on one sentence",
        rate(1, command(BEAMPARSE, "parse", single)),
    ),
    "CRFsuite": ("", crfsuite),
    "`nlp.chunk`": (
        "CRFsuite",
        rate(sum(map(len, chunk_sentences)), lambda: drain(map(chunker.chunk, chunk_sentences))),
    ),
    "`nlp.pipe`, chunks": ("CRFsuite", rate(words, lambda: drain(s.chunks for s in chunker.pipe(sentences)))),
    "`beamparse chunk`, start to exit": ("CRFsuite", rate(words, command(BEAMPARSE, "chunk", chunk_words))),
}

os.sched_setaffinity(0, CORES[:1])
best = dict.fromkeys(CONTESTANTS, 0.0)
for _round in range(options.rounds):
    for name, (_rival, measure) in CONTESTANTS.items():
        best[name] = max(best[name], measure())
print(f"{words:,} words, instruction set {_dense.instruction_set()}, best of {options.rounds}")
heading("", "words (or runs) a second", "ratio", "to")
for name, (rival, _measure) in CONTESTANTS.items():
    row(
        name,
        f"{best[name]:,.{0 if best[name] > 99 else 1}f}",
        f"{best[name] / best[rival]:.2f}" if rival else "",
        rival,
    )
(options.work / "speed.json").write_text(json.dumps(best))
