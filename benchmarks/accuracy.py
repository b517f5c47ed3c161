"""Score the models on the test sets, beside spaCy. Trees are scored by the official CoNLL 2018 scorer."""

import json
import random
import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np
from common import BEAMPARSE, PEER, folders, heading, row, run
from udtools import udeval

import beamparse
from beamparse.formats.corpus import read_treebank
from beamparse.pipeline import registry
from beamparse.structures.example import Example

options = folders(__doc__)
ewt = options.data / "en_ewt" / "test.conllu"
MEASURES = ["Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"]
found: dict[str, float] = {}


def written(name: str, text: str) -> Path:
    (options.work / name).write_text(text, encoding="utf-8")
    return options.work / name


def blanked(gold: Path) -> Path:
    rows = (line.split("\t") for line in gold.read_text(encoding="utf-8").split("\n"))
    kept = ("\t".join(r[:2] + ["_"] * 8) if len(r) > 1 else r[0] for r in rows if len(r) == 1 or "." not in r[0])
    return written("blank.conllu", "\n".join(kept))


def raw_text(gold: Path) -> Path:
    tokens = (
        ("\n\n" * e.starts_paragraph, *(t.form + " " * t.space_after for t in e.surface())) for e in read_treebank(gold)
    )
    return written("raw.txt", "".join(chain.from_iterable(tokens)).strip() + "\n")


def report(name: str, gold: Path, *command: object) -> None:
    system = written("system.conllu", run(*command).stdout)
    scores = udeval.evaluate(udeval.load_conllu_file(str(gold)), udeval.load_conllu_file(str(system)))
    found[name] = 100 * scores["LAS"].f1
    row(name, *(f"{100 * scores[measure].f1:.2f}" for measure in MEASURES))


def hits(example: Example, sentence: beamparse.Sentence) -> list[bool]:
    arcs = zip(sentence, example.heads, example.columns["deprel"], strict=False)
    return [w.head == head and str(w.deprel).split(":")[0] == label.split(":")[0] for w, head, label in arcs]


heading("test set", *MEASURES)
report("spaCy, EWT words", ewt, *PEER, "spacy", options.peers, blanked(ewt))
report("en, EWT words", ewt, BEAMPARSE, "parse", blanked(ewt))
report("en, EWT words, greedy", ewt, BEAMPARSE, "parse", blanked(ewt), "--beam", 1)
report("en, EWT words, beam 16", ewt, BEAMPARSE, "parse", blanked(ewt), "--beam", 16)
report("en, EWT raw text", ewt, BEAMPARSE, "parse", raw_text(ewt))
if "zh" in registry.bundled():
    run(sys.executable, Path(__file__).parent.parent / "bin" / "add_spacing.py", options.data / "zh_gsd", options.work)
    gsd = options.work / "test.conllu"
    report("zh, GSD words", gsd, BEAMPARSE, "parse", "-m", "zh", blanked(gsd))
    report("zh, GSD words, greedy", gsd, BEAMPARSE, "parse", "-m", "zh", blanked(gsd), "--beam", 1)
    report("zh, GSD raw text", gsd, BEAMPARSE, "parse", "-m", "zh", raw_text(gsd))

heading("CoNLL-2000 test, from words", "F1")
chunk_test = options.data / "conll2000" / "test.txt"
bare = written("chunk-words.txt", "".join(line.partition(" ")[0] + "\n" for line in chunk_test.read_text().split("\n")))
for name, extra in (("en-chunk", []), ("en-chunk, greedy", ["--beam", "1"])):
    chunked = written("chunked.txt", run(BEAMPARSE, "chunk", bare, *extra).stdout)
    row(name, f"{json.loads(run(BEAMPARSE, 'evaluate', chunk_test, chunked, '--json').stdout)['F1']:.2f}")

row("CRFsuite, with the file's tags", run(*PEER, "crfsuite", options.work, options.data).stdout.split()[0])

nlp, examples = beamparse.load("en"), list(read_treebank(ewt))
heading("en, EWT test", "")
parsed = list(nlp.pipe((example.forms for example in examples), confidence=True))
confidence = np.concatenate([sentence.column("confidence") for sentence in parsed])
right = np.concatenate(list(map(hits, examples, parsed, strict=True)))
bins = np.minimum(confidence * 10, 9).astype(int)
row("expected calibration error, 10 bins", f"{np.abs(np.bincount(bins, confidence - right)).sum() / len(right):.3f}")
row(
    "LAS of the most confident 70% of arcs",
    f"{100 * right[np.argsort(-confidence)[: len(right) * 7 // 10]].mean():.2f}",
)
oracle = sum(max(sum(hits(e, sentence)) for sentence in nlp.parse(e.forms, nbest=10)) for e in examples)
row("oracle LAS of the 10 best", f"{100 * oracle / len(right):.2f}")

quotes = random.Random(0)
REWRITES: dict[str, Callable[[list[str]], list[str]]] = {
    "LAS, lower case": lambda words: [word.lower() for word in words],
    "LAS, curly quotes": lambda words: [word.replace("'", "’").replace('"', quotes.choice("“”")) for word in words],
}
for name, rewrite in REWRITES.items():
    row(name, f"{100 * np.concatenate([hits(e, nlp.parse(rewrite(e.forms))) for e in examples]).mean():.2f}")
stopped = [example for example in examples if example.forms[-1] == "." and len(example.forms) > 1]
for name, end in (("with", None), ("without", -1)):
    scored = np.concatenate([hits(e, nlp.parse(e.forms[:end]))[: len(e.forms) - 1] for e in stopped])
    row(f"LAS of the words before a final full stop, {name} it", f"{100 * scored.mean():.2f}")
(options.work / "accuracy.json").write_text(json.dumps(found))
