"""Write a teacher's sentences in the forms that corpus.py reads back."""

from collections.abc import Iterator

from ..example import Example


def as_model_labelled(example: Example) -> str:
    if "chunk" in example.columns:
        lines = list(map(" ".join, zip(example.forms, example.columns["chunk"], strict=True)))
    else:
        lines = ["# labels = model-labelled", *["# newpar"] * example.starts_paragraph, *_conllu_rows(example)]
    return "\n".join(lines) + "\n\n"


def _conllu_rows(example: Example) -> Iterator[str]:
    blank = ["_"] * len(example.forms)
    upos, xpos, feats, deprel = (example.columns.get(name, blank) for name in ("upos", "xpos", "feats", "deprel"))
    first = 0
    for token in example.tokens:
        spacing = "" if token.space_after else "SpaceAfter=No"
        if token.size > 1:
            yield f"{first + 1}-{first + token.size}\t{token.form}" + "\t_" * 7 + f"\t{spacing or '_'}"
        for i in range(first, first + token.size):
            notes = f"Confidence={example.columns['confidence'][i]}"
            if spacing and token.size == 1:
                notes += f"|{spacing}"
            form = " ".join(example.forms[i].split())
            yield f"{i + 1}\t{form}\t_\t{upos[i]}\t{xpos[i]}\t{feats[i]}\t{example.heads[i]}\t{deprel[i]}\t_\t{notes}"
        first += token.size
