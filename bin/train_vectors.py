"""Train the 50-wide word2vec vectors that the paper's models start from. It needs gensim, and not beamparse.

python bin/train_vectors.py DATA OUT.txt.gz
"""

import lzma
import re
import sys
import tempfile
from pathlib import Path

from gensim.models import Word2Vec

WORD = re.compile(r"\w+(?=n't)|n't|'\w{1,2}\b|\w+(?:[-.,]\w+)*|\S")


def main(data: str | Path, out: str | Path) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as corpus:
        for path in sorted(Path(data, "raw").glob("*.txt.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                for line in lines:
                    print(*WORD.findall(re.sub(r"\d", "0", line.lower())), file=corpus)
        corpus.flush()
        # A narrow window groups words by syntax more than by topic. One worker makes the run repeatable.
        model = Word2Vec(corpus_file=corpus.name, vector_size=50, window=2, sg=1, min_count=8, epochs=3, workers=1)
    Path(out).parent.mkdir(parents=True, exist_ok=True)
    model.wv.save_word2vec_format(str(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
