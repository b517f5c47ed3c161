"""Train the peers on the same data as beamparse, and run and time them on one thread.

    python benchmarks/peers.py train PEERS DATA               about 30 minutes
    python benchmarks/peers.py spacy|udpipe PEERS FILE        CoNLL-U out; words a second on standard error
    python benchmarks/peers.py crfsuite WORK DATA             chunk F1 and words a second

Parsers are timed without their loading, reading and writing. PEER_ISA=avx2 keeps spaCy from AVX-512.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
if os.environ.get("PEER_ISA") == "avx2":
    os.environ.update(OPENBLAS_CORETYPE="Haswell", NPY_DISABLE_CPU_FEATURES="X86_V4 AVX512_ICL AVX512_SPR")

import shutil
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

SPACY, UDPIPE = "spacy-ewt", "udpipe-ewt.udpipe"
SPACY_STEPS = 8000
# The features of CRFsuite's own chunking example, as offsets from the word.
WORD_GRAMS = [(-2,), (-1,), (0,), (1,), (2,), (-1, 0), (0, 1)]
TAG_GRAMS = [tuple(range(first, first + size)) for size in (1, 2, 3) for first in range(-2, 4 - size)]


def sentences_of(path: Path) -> list[list[str]]:
    return [block.split("\n") for block in path.read_text("utf-8").strip().split("\n\n")]


def train(peers: Path, data: Path) -> None:
    from ufal import udpipe

    def spacy_command(*arguments: object) -> None:
        subprocess.run([sys.executable, "-m", "spacy", *map(str, arguments)], cwd=peers, check=True)

    peers.mkdir(parents=True, exist_ok=True)
    settings = {"training.max_steps": SPACY_STEPS, "training.eval_frequency": 1000, "training.patience": 0}
    options = [f"--{name}={value}" for name, value in settings.items()]
    for part in ("train", "dev"):
        spacy_command("convert", (data / "en_ewt" / f"{part}.conllu").resolve(), ".")
        options += [f"--paths.{part}={part}.spacy", f"--corpora.{part}.gold_preproc=true"]
    spacy_command("init", "config", "spacy.cfg", "-F", "-o", "efficiency", "-p", "tagger,morphologizer,parser")
    spacy_command("train", "spacy.cfg", "-o", "spacy-run", *options)
    shutil.copytree(peers / "spacy-run" / "model-best", peers / SPACY, dirs_exist_ok=True)
    # UDPipe serves only for speed, so a short training will do.
    gold, brief = udpipe.Sentences(udpipe_sentences(data / "en_ewt" / "train.conllu")), "iterations=3"
    model = udpipe.Trainer.train("morphodita_parsito", gold, udpipe.Sentences(), "none", brief, brief)
    (peers / UDPIPE).write_bytes(model if isinstance(model, bytes) else model.encode(errors="surrogateescape"))


def spacy(peers: Path, file: Path) -> None:
    from spacy import load
    from spacy.tokens import Doc
    from thinc.api import NumpyOps, set_current_ops

    # OpenBLAS is over twice as fast as spaCy's default on recent AMD processors.
    set_current_ops(NumpyOps(use_blis=False))
    nlp = load(peers / SPACY)
    rows = ([line.split("\t") for line in lines] for lines in sentences_of(file))
    forms = [[row[1] for row in sentence if row[0].isdigit()] for sentence in rows]
    docs = [Doc(nlp.vocab, words, sent_starts=[place == 0 for place in range(len(words))]) for words in forms]
    started = perf_counter()
    docs = list(nlp.pipe(docs, batch_size=128))
    print(round(sum(map(len, forms)) / (perf_counter() - started)), file=sys.stderr)
    for lines, doc in zip(sentences_of(file), docs, strict=True):
        analyses = iter(spacy_columns(doc))
        for fields in (line.split("\t") for line in lines):
            if fields[0].isdigit():
                fields[3:8] = next(analyses)
            print(*fields, sep="\t")
        print()


def spacy_columns(doc: Any) -> list[list[str]]:
    """UPOS to DEPREL. The scorer wants one root, so any further ones hang from the first."""
    roots = [token.i for token in doc if token.head == token]
    arcs = {token.i: (token.head.i + 1, token.dep_) for token in doc}
    arcs |= dict.fromkeys(roots, (roots[0] + 1, "dep")) | {roots[0]: (0, "root")}
    return [[str(value) or "_" for value in (token.pos_, token.tag_, token.morph, *arcs[token.i])] for token in doc]


def udpipe_sentences(file: Path) -> list[Any]:
    from ufal.udpipe import InputFormat, Sentence

    reader, sentences = InputFormat.newConlluInputFormat(), [Sentence()]
    reader.setText(file.read_text("utf-8"))
    while reader.nextSentence(sentences[-1]):
        sentences.append(Sentence())
    return sentences[:-1]


def udpipe(peers: Path, file: Path) -> None:
    from ufal.udpipe import Model, OutputFormat

    model, sentences = Model.load(str(peers / UDPIPE)), udpipe_sentences(file)
    started = perf_counter()
    for sentence in sentences:
        model.tag(sentence, Model.DEFAULT)
        model.parse(sentence, Model.DEFAULT)
    # Each sentence holds a root beside its words.
    print(round(sum(len(sentence.words) - 1 for sentence in sentences) / (perf_counter() - started)), file=sys.stderr)
    print(*map(OutputFormat.newConlluOutputFormat().writeSentence, sentences), sep="", end="")


def crf_features(rows: list[list[str]]) -> list[list[str]]:
    features = []
    for column, grams in enumerate((WORD_GRAMS, TAG_GRAMS)):
        padded = ["", "", *(row[column] for row in rows), "", ""]
        for number, gram in enumerate(grams):
            shifted = (padded[2 + offset : 2 + offset + len(rows)] for offset in gram)
            name = f"{column}.{number}="
            features.append([name + values for values in map("|".join, zip(*shifted, strict=True))])
    return list(map(list, zip(*features, strict=True)))


def crfsuite(work: Path, data: Path) -> None:
    """It reads the file's tags. Its time includes making the features, as any user's does."""
    import pycrfsuite
    from seqeval.metrics import f1_score

    files = (sentences_of(data / "conll2000" / f"{part}.txt") for part in ("train", "test"))
    training, test = ([list(map(str.split, lines)) for lines in file] for file in files)
    model = work / "crf.model"
    if not model.exists():
        trainer = pycrfsuite.Trainer("lbfgs", {"c2": 0.3, "max_iterations": 120}, verbose=False)
        for rows in training:
            trainer.append(crf_features(rows), [row[-1] for row in rows])
        trainer.train(str(model))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    started = perf_counter()
    found = [tagger.tag(crf_features(rows)) for rows in test]
    speed = sum(map(len, test)) / (perf_counter() - started)
    print(f"{100 * f1_score([[row[-1] for row in rows] for rows in test], found):.2f} {speed:.0f}")


if __name__ == "__main__":
    command = {command.__name__: command for command in (train, spacy, udpipe, crfsuite)}[sys.argv[1]]
    command(*map(Path, sys.argv[2:]))
