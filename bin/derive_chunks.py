"""Derive base phrases from UD Chinese GSD's trees. They are a by-product of the trees: nobody annotated them.

    python bin/derive_chunks.py TREES.conllu > chunks.txt

From right to left, each word that is in no phrase yet heads one, if its part of speech has a label. The phrase grows
leftwards over each word that depends, by one of the listed relations, on a word already in it.
"""

import sys

from beamparse.formats.corpus import read_treebank
from beamparse.structures.chunks import Chunk, to_iob2
from beamparse.structures.example import Example

NOMINAL = {"amod", "case:pref", "case:suff", "compound", "det", "flat", "name", "nmod", "nummod"}
PHRASES = {
    "NOUN": ("NP", NOMINAL),
    "PROPN": ("NP", NOMINAL),
    "PRON": ("NP", set()),
    "VERB": ("VP", {"advmod", "aux", "auxpass", "neg"}),
    "AUX": ("VP", {"neg"}),
    "ADJ": ("ADJP", {"advmod", "neg"}),
    "ADV": ("ADVP", set()),
    "ADP": ("PP", set()),
    "NUM": ("QP", {"nummod"}),
    "DET": ("DP", set()),
}


def derive(example: Example) -> list[Chunk]:
    tags, relations = example.columns["upos"], example.columns["deprel"]
    chunks, end = [], len(tags)
    while end:
        start = end - 1
        # The treebank makes a noun's suffix, such as the 省 of a province's name, a particle that heads it.
        tag = "NOUN" if example.columns["xpos"][start] == "SFN" else tags[start]
        if tag in PHRASES:
            label, inner = PHRASES[tag]
            while start and start < example.heads[start - 1] <= end and relations[start - 1] in inner:
                start -= 1
            chunks.append(Chunk(label, start, end))
        end = start
    return chunks[::-1]


def chunk_file(path: str) -> str:
    lines: list[str] = []
    for example in read_treebank(path, need_trees=True):
        tags = to_iob2(derive(example), len(example.forms))
        lines += [*map("\t".join, zip(example.forms, example.columns["xpos"], tags, strict=True)), ""]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    sys.stdout.buffer.write(chunk_file(sys.argv[1]).encode())
