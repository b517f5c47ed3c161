"""Word vectors: word2vec's text and binary files, GloVe's and fastText's, plain or compressed."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ..base.errors import BeamparseError, InputError
from ..base.streams import PathLike, read_blocks, read_bytes, source_name

FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,6})\s*")
BINARY = re.compile(rb"[0-9]+ [0-9]+\n[^\x00-\x08]{0,4096}[\x00-\x08]")
SEPARATOR = re.compile(r"[ \t]+")


def read_vectors(path: PathLike, most: int) -> tuple[list[str], np.ndarray]:
    """The first `most` words and their vectors."""
    # A pipe can be read only once, so it must be text.
    start = next(read_bytes(path), b"") if Path(path).is_file() else b""
    if start.startswith(FASTTEXT_MAGIC):
        # gensim's reader for these never returns from a damaged one.
        raise BeamparseError(f"{source_name(path)} is a whole fastText model: pass the .vec file that goes with it")
    if BINARY.match(start):
        words, values = _read_binary(path, most)
    else:
        rows = list(islice(_text_rows(path), most))
        words, values = [word for word, _ in rows], np.array([vector for _, vector in rows], np.float32)
    if not words or not np.isfinite(values).all():
        raise BeamparseError(f"{source_name(path)} holds no vectors, or values that are not finite")
    return words, values


def _read_binary(path: PathLike, most: int) -> tuple[list[str], np.ndarray]:
    try:
        from gensim.models import KeyedVectors
    except ModuleNotFoundError:
        advice = "give them in a text format, or install beamparse with its [vectors] extra"
        raise BeamparseError(f"{source_name(path)} holds binary vectors, which need gensim: {advice}") from None
    # gensim would fetch a name that looks like a web address, which an absolute path never does.
    name = str(Path(path).absolute())
    try:
        vectors = KeyedVectors.load_word2vec_format(name, binary=True, limit=most, unicode_errors="replace")
    except Exception as error:
        raise BeamparseError(f"{source_name(path)} is a damaged binary vector file: {error}") from None
    # A repeated word leaves a place without a name.
    places = [place for place, word in enumerate(vectors.index_to_key[:most]) if word]
    return [vectors.index_to_key[place] for place in places], vectors.vectors[places]


def _text_rows(path: PathLike) -> Iterator[tuple[str, np.ndarray]]:
    """gensim cannot read words that hold spaces, as GloVe's do, nor name a bad line."""
    blocks = read_blocks(path, by_line=True)
    lines = ((n, line) for text, first in blocks for n, line in enumerate(text.split("\n"), first) if line.strip())
    opening = list(islice(lines, 20))
    if not opening:
        return
    promised = 0
    if header := HEADER.fullmatch(opening[0][1]):
        promised, width = map(int, header.groups())
        del opening[0]
    else:
        counts = sorted(len(SEPARATOR.split(line.strip(" \t"))) - 1 for _, line in opening)
        width = counts[(len(counts) - 1) // 2]
    number = 1
    for number, line in chain(opening, lines):
        fields = SEPARATOR.split(line.strip(" \t"))
        # Some files have a vector for the space itself.
        if len(fields) == width and line.startswith((" ", "\t")):
            fields.insert(0, " ")
        try:
            if not 0 < width < len(fields) or (
                len(fields) > width + 1 and re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", fields[-width - 1])
            ):
                raise ValueError
            with np.errstate(over="ignore"):
                vector = np.array(fields[-width:], np.float32)
            if not np.isfinite(vector).all():
                raise ValueError
        except ValueError:
            raise InputError(
                source_name(path), number, f"expected a word and {width or 'its'} finite numbers"
            ) from None
        promised -= 1
        yield " ".join(fields[:-width]), vector
    if promised > 0:
        raise InputError(source_name(path), number, f"the file ends {promised:,} vectors short of what its header says")
