"""Race sentence splitters on the paragraphs of EWT's test set, on one core.

spaCy's `senter` is that of en_core_web_sm, which must be installed. Punkt's model is in DATA/nltk_data.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pickle
from collections.abc import Callable
from itertools import accumulate, pairwise

import pysbd
import spacy
from common import folders, heading, row, seconds
from thinc.api import NumpyOps, set_current_ops

import beamparse
from beamparse.evaluation.measures import f1
from beamparse.formats.corpus import read_treebank
from beamparse.structures.example import passages, word_count

options = folders(__doc__)
examples = list(read_treebank(options.data / "en_ewt" / "test.conllu"))
gold = [
    ["".join(token.form + " " * token.space_after for token in example.surface()) for example in paragraph]
    for paragraph in passages(examples, 10**9)
]
texts = list(map("".join, gold))
set_current_ops(NumpyOps(use_blis=False))
nlp, rules = beamparse.load("en"), pysbd.Segmenter("en")
senter = spacy.load("en_core_web_sm")
senter.select_pipes(disable=senter.pipe_names)
senter.enable_pipe("senter")
punkt = pickle.loads((options.data / "nltk_data" / "tokenizers" / "punkt" / "PY3" / "english.pickle").read_bytes())
SPLITTERS: dict[str, Callable[[], list[list[str]]]] = {
    "`nlp.split`": lambda: [[sentence.text for sentence in found] for found in nlp.split(texts)],
    "NLTK's Punkt": lambda: list(map(punkt.tokenize, texts)),
    "spaCy's `senter`": lambda: [[sentence.text for sentence in doc.sents] for doc in senter.pipe(texts)],
    "pySBD": lambda: list(map(rules.segment, texts)),
}


def places(paragraphs: list[list[str]]) -> set[tuple[int, int, int]]:
    """Each sentence's paragraph, start and end, in characters other than white space."""
    ends = (accumulate((len("".join(text.split())) for text in paragraph), initial=0) for paragraph in paragraphs)
    return {(number, start, end) for number, own in enumerate(ends) for start, end in pairwise(own) if end > start}


heading("", "Sentences F1", "words a second")
wanted = places(gold)
for name, split in SPLITTERS.items():
    found, time = places(split()), min(seconds(split) for _ in range(options.rounds))
    row(name, f"{f1(len(found & wanted), len(wanted), len(found)):.1f}", f"{word_count(examples) / time:,.0f}")
