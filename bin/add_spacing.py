"""Copy UD Chinese GSD 1.4 with `# text` lines and SpaceAfter=No, which it lacks.

    python bin/add_spacing.py SOURCE_FOLDER OUT_FOLDER

A sentence's text is its words joined, with a space only between Latin-script words.
"""

import sys
import unicodedata
from itertools import pairwise
from pathlib import Path


def is_latin(word: str) -> bool:
    letters = [character for character in word if character.isalpha()]
    return bool(letters) and all(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)


def with_spacing(sentence: str, sent_id: str) -> str:
    rows = [line.split("\t") for line in sentence.split("\n") if not line.startswith("#")]
    spaces = [is_latin(left[1]) and is_latin(right[1]) for left, right in pairwise(rows)] + [False]
    for row, space in zip(rows, spaces, strict=True):
        if not space:
            row[9] = "SpaceAfter=No" if row[9] == "_" else f"{row[9]}|SpaceAfter=No"
    text = "".join(row[1] + " " * space for row, space in zip(rows, spaces, strict=True))
    return "\n".join([f"# sent_id = {sent_id}", f"# text = {text}", *map("\t".join, rows), "", ""])


def main(source: str, out: str) -> None:
    Path(out).mkdir(parents=True, exist_ok=True)
    for part in ("train", "dev", "test"):
        sentences = Path(source, f"{part}.conllu").read_text(encoding="utf-8").strip().split("\n\n")
        spaced = (with_spacing(sentence, f"{part}-{number}") for number, sentence in enumerate(sentences, 1))
        Path(out, f"{part}.conllu").write_text("".join(spaced), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
