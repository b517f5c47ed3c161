"""Rewrites of whole sentences: quoted, cut short, or in other capitals."""

from .pieces import Piece, Sentence, capitalised, with_last_gap
from .stock import QUOTES, Stock

END_MARKS = ".!?。！？"


def _quote(sentence: Sentence, stock: Stock) -> bool:
    if sentence[-1].form not in END_MARKS or len(sentence) < 2 or any(piece.form in QUOTES for piece in sentence):
        return False
    opening, closing = stock.chance.choice([('"', '"') if stock.is_spaced else ("「", "」"), ("“", "”")])
    mark = stock.chance.choice("!?") if stock.happens(0.6) else sentence[-1].form
    sentence[:] = [Piece(opening, ""), *with_last_gap(sentence[:-1], ""), Piece(mark, ""), Piece(closing)]
    return True


def quoted(sentence: Sentence, stock: Stock) -> None:
    """A quotation that ends its sentence."""
    _quote(sentence, stock)


def with_speech_tag(sentence: Sentence, stock: Stock) -> None:
    """One that does not: "Stop!" Tom shouted."""
    if not stock.speech_tags or len(sentence) > 16 or not _quote(sentence, stock):
        return
    if sentence[-2].form == ".":
        sentence[-2] = Piece(",", "")
    tag = list(stock.chance.choice(stock.speech_tags))
    for index, piece in enumerate(tag[:2]):
        if piece.upos == "VERB" and stock.happens(0.7):
            tag[index] = piece._replace(form=stock.chance.choice(stock.speech_verbs))
    subject, verb = tag[:2] if tag[1].upos == "VERB" else tag[1::-1]
    if stock.names and subject.upos in ("PRON", "PROPN") and verb.upos == "VERB" and stock.happens(0.7):
        name = [Piece(form) for form in stock.chance.choices(stock.names, k=stock.chance.choice([1, 1, 2]))]
        if stock.speakers and stock.happens(0.3):
            name = [Piece(stock.chance.choice(stock.speakers))]
        is_whole_subject = len(tag) < 3 or tag[2].upos != "PROPN"
        if is_whole_subject:
            tag[:2] = [*name, verb._replace(gap=tag[1].gap)]
    sentence += tag


def fragment(sentence: Sentence, stock: Stock, most_tokens: int) -> Sentence:
    """A few tokens without punctuation, as a heading or an item of a list has."""
    starts = [0, *(index + 1 for index, piece in enumerate(sentence[:-1]) if piece.upos in ("PUNCT", "DET"))]
    start = stock.chance.choice(starts) if stock.happens(0.6) else 0
    taken: Sentence = []
    for piece in sentence[start : start + stock.chance.randint(1, most_tokens)]:
        if not piece.form[0].isalnum():
            break
        taken.append(piece)
    while len(taken) > 1 and taken[-1].upos in ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ"):
        taken.pop()
    return capitalised(taken or sentence)


def shortened(sentence: Sentence, stock: Stock) -> None:
    """Otherwise a segmenter learns how long its treebank's sentences are, and will not end a short one."""
    if stock.final_mark and (taken := fragment(sentence, stock, 8))[-1].form[-1].isalnum():
        mark = stock.chance.choice("!?") if stock.happens(0.2) else stock.final_mark
        sentence[:] = [*with_last_gap(taken, ""), Piece(mark, sentence[-1].gap)]


def without_article(sentence: Sentence, stock: Stock) -> None:
    """More sentences that start with a noun, whose capital looks like a name's."""
    if len(sentence) > 3 and sentence[0].upos == "DET" and sentence[0].form.istitle() and sentence[1].form.islower():
        sentence[:] = capitalised(sentence[1:])


def in_title_case(sentence: Sentence, stock: Stock) -> None:
    sentence[:] = [capitalised([piece])[0] for piece in sentence]


def in_capitals(sentence: Sentence, stock: Stock) -> None:
    sentence[:] = [piece._replace(form=piece.form.upper()) for piece in sentence]


def without_last_mark(sentence: Sentence) -> Sentence:
    return sentence[:-1] if len(sentence) > 1 and sentence[-1].form in END_MARKS else sentence
