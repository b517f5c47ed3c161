"""Score genres that EWT lacks, and that no model here trained on. --work is the folder of bin/build_models.sh.

These sentences have no gold trees, so LAS is against the teacher's model-labelled ones.
That favours its student: the EWT rows show by how much.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from common import BEAMPARSE, PEER, bare_conllu, folders, heading, row, run

from beamparse.distill import labelling, lessons
from beamparse.distill.run import Stages
from beamparse.evaluation.trees import score_trees
from beamparse.formats.corpus import read_chunked, read_treebank
from beamparse.structures import chunks
from beamparse.structures.example import Example
from beamparse.training.data import Data

options = folders(__doc__)
ewt = options.data / "en_ewt"
training = Data(list(read_treebank(ewt / "train.conllu")))
teacher = Stages(options.work / "en.work", training, "FacebookAI/roberta-base", teacher_epochs=5, seed=0).teacher()
PARSERS: dict[str, list[object]] = {
    "spaCy": [*PEER, "spacy", options.peers],
    "no teacher": [BEAMPARSE, "parse", "-m", options.work / "en-gold.beamparse"],
    "en": [BEAMPARSE, "parse"],
}


def parsed(command: list[object], examples: Sequence[Example]) -> list[Example]:
    words, trees = options.work / "words.conllu", options.work / "trees.conllu"
    words.write_text(bare_conllu(example.forms for example in examples), "utf-8")
    trees.write_text(run(*command, words).stdout, "utf-8")
    return list(read_treebank(trees))


def readable(examples: Iterable[Example]) -> list[Example]:
    """Those that the teacher can read. Each stands alone and without spacing, as it does for the parsers."""
    alone = [Example(e.forms, e.columns, e.heads, starts_paragraph=True) for e in examples]
    return [example for (example,) in lessons.readable_passages(teacher, alone)]


def report(name: str, trees: list[Example]) -> None:
    row(name, *(f"{score_trees(trees, parsed(command, trees))['LAS']:.1f}" for command in PARSERS.values()))


def whole_phrases(gold: list[Example], found: list[Example]) -> Iterator[bool]:
    """For each gold noun chunk of several words, whether just one of them has its head outside."""
    for example, tree in zip(gold, found, strict=True):
        for label, start, end, _ in chunks.from_tags(example.columns["chunk"]):
            if label == "NP" and end - start > 1:
                yield sum(not start < head <= end for head in tree.heads[start:end]) == 1


heading("", *PARSERS)
for path in sorted((options.work / "genres").glob("*.txt")):
    sentences = readable(Example(line.split()) for line in path.read_text("utf-8").splitlines() if line)
    report(f"LAS, {path.stem}, model-labelled trees", labelling.label(teacher, sentences, resplit=False))
sentences = readable(read_treebank(ewt / "test.conllu"))
report("LAS, EWT test, model-labelled trees", labelling.label(teacher, sentences, resplit=False))
report("LAS, EWT test, gold trees", sentences)
news = list(read_chunked(options.data / "conll2000" / "test.txt"))
shares = (fmean(whole_phrases(news, parsed(command, news))) for command in PARSERS.values())
row("news: gold noun chunks that come out as one phrase", *(f"{100 * share:.1f}" for share in shares))
