"""Score genres that EWT lacks, and that no model here trained on. --work is the folder of bin/build_models.sh.

These sentences have tags from their corpus but no trees, so LAS is against the teacher's model-labelled ones.
That favours its student: the EWT rows show by how much.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from common import BEAMPARSE, bare_conllu, folders, heading, row, run

from beamparse.distill import labelling, lessons
from beamparse.distill.run import Stages
from beamparse.example import Example
from beamparse.formats.corpus import read_treebank
from beamparse.scoring import score_trees
from beamparse.training.trainer import Data

options = folders(__doc__)
ewt = options.data / "en_ewt"
gold = Data(list(read_treebank(ewt / "train.conllu")))
teacher = Stages(options.work / "en.work", gold, "FacebookAI/roberta-base", teacher_epochs=5, seed=0).teacher()
PARSERS: dict[str, list[object]] = {
    "spaCy": [sys.executable, options.peers / "peer.py", "spacy", options.peers / "spacy-ewt"],
    "no teacher": [BEAMPARSE, "parse", "-m", options.work / "en-gold.beamparse"],
    "en": [BEAMPARSE, "parse"],
}


def parsed(command: list[object], examples: Sequence[Example]) -> list[Example]:
    words, trees = options.work / "words.conllu", options.work / "trees.conllu"
    words.write_text(bare_conllu(example.forms for example in examples), "utf-8")
    trees.write_text(run(*command, words).stdout, "utf-8")
    return list(read_treebank(trees))


def without_spacing(path: Path) -> list[Example]:
    """Those that the teacher can read. Each stands alone, as it does for the parsers."""
    examples = (Example(e.forms, e.columns, e.heads, starts_paragraph=True) for e in read_treebank(path))
    return [example for (example,) in lessons.readable_passages(teacher, list(examples))]


heading("", *(f"XPOS, {name}" for name in PARSERS), *(f"LAS, {name}" for name in PARSERS))
for path in [*sorted((options.work / "genres").glob("*.conllu")), ewt / "test.conllu"]:
    examples = without_spacing(path)
    found = [parsed(command, examples) for command in PARSERS.values()]
    references = {"model-labelled trees": labelling.label(teacher, examples, resplit=False)}
    if examples[0].heads:
        references["gold trees"] = examples
    tags = [f"{score_trees(examples, own)['XPOS']:.1f}" for own in found]
    for kind, trees in references.items():
        name = "EWT test" if path.parent == ewt else path.stem
        row(f"{name}, {kind}", *tags, *(f"{score_trees(trees, own)['LAS']:.1f}" for own in found))
