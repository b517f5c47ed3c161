"""Sentences as lists of tokens that are easy to rewrite."""

from typing import NamedTuple

from ...structures.example import Example

NOUNS = ("NOUN", "PROPN")


class Piece(NamedTuple):
    form: str
    # The white space that follows.
    gap: str = " "
    upos: str = ""
    is_multiword: bool = False
    # The tokens of model-labelled text are an earlier segmenter's guesses, so only its sentence ends are learnt.
    is_guess: bool = False
    # The treebank's finer tag.
    kind: str = ""


Sentence = list[Piece]


def pieces_of(example: Example) -> Sentence:
    tags = example.columns.get("upos") or [""] * len(example.forms)
    kinds, word, pieces = example.columns.get("xpos", tags), 0, []
    for token in example.surface():
        gap = " " if token.space_after else ""
        pieces.append(Piece(token.form, gap, tags[word], token.size > 1, example.model_labelled, kinds[word]))
        word += token.size
    return pieces


def text_of(pieces: list[Piece]) -> str:
    return "".join([piece.form + piece.gap for piece in pieces])


def glued(*forms: str, gap: str = " ") -> list[Piece]:
    """Tokens without space between them."""
    return [*(Piece(form, "") for form in forms[:-1]), Piece(forms[-1], gap)]


def with_last_gap(sentence: Sentence, gap: str) -> Sentence:
    return [*sentence[:-1], sentence[-1]._replace(gap=gap)]


def capitalised(sentence: Sentence) -> Sentence:
    first = sentence[0]
    return [first._replace(form=first.form[0].upper() + first.form[1:]), *sentence[1:]]


def uncapitalised(sentence: Sentence) -> Sentence:
    return [sentence[0]._replace(form=sentence[0].form.lower()), *sentence[1:]]


def stands_alone(sentence: Sentence, index: int) -> bool:
    """Whether the token follows a space, and is followed by a space or by punctuation."""
    follows_space = index == 0 or bool(sentence[index - 1].gap)
    is_last = index + 1 == len(sentence)
    return follows_space and (is_last or bool(sentence[index].gap) or sentence[index + 1].form in ".,;:!?")
