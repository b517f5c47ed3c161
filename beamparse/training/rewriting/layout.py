"""Lay passages out in lines, which treebanks have none of: wrapped, a sentence a line, with headings, as lists."""

from .pieces import Piece, Sentence, glued, text_of, uncapitalised, with_last_gap
from .sentences import fragment, in_capitals, in_title_case, without_last_mark
from .stock import Stock

Passage = list[Sentence]
BULLETS = "----***•••+–·>"


def wrapped(passage: Passage, stock: Stock) -> Passage:
    """Most lines are filled exactly. A few are ragged, as when a person or a proportional font chose their ends."""
    width = stock.chance.randint(*stock.chance.choices([(16, 30), (30, 60), (60, 100)], [1, 12, 47])[0])
    slack = 0 if stock.happens(0.8) else width // 6
    line_end = "\n" + " " * stock.chance.choice([0, 0, 0, 2, 4])
    pieces = [piece for sentence in passage for piece in sentence]
    limit, column, last_break, since_break = width, 0, None, 0
    for index, piece in enumerate(pieces):
        column, since_break = column + len(piece.form), since_break + len(piece.form)
        if column > limit and last_break is not None:
            pieces[last_break] = pieces[last_break]._replace(gap=line_end)
            limit, column, last_break = width - stock.chance.randint(0, slack), len(line_end) - 1 + since_break, None
        column += len(piece.gap)
        if piece.gap or not stock.is_spaced:
            last_break, since_break = index, 0
    remaining = iter(pieces)
    return [[next(remaining) for _ in sentence] for sentence in passage]


def one_a_line(passage: Passage, stock: Stock) -> Passage:
    """Now and then a line holds two sentences, as in a chat, or a sentence goes on after a comma, as in verse."""
    if stock.happens(0.15):
        passage = [uncapitalised(fragment(sentence, stock, 12)) for sentence in passage]
    joined_share = stock.chance.choice([0, 0, 0, 0.3])
    lines = [with_last_gap(s, " " if s[-1].gap and stock.happens(joined_share) else "\n") for s in passage]
    for line in lines:
        if len(line) > 3 and stock.happens(0.04):
            index = stock.chance.randrange(len(line) - 2)
            if line[index].gap and line[index + 1].form.islower():
                line[index] = line[index]._replace(gap="\n")
    return lines


def heading(source: Sentence, stock: Stock) -> Sentence:
    title = fragment(source, stock, stock.chance.choice([2, 4, 9]))
    if stock.happens(0.4):
        (in_title_case if stock.happens(0.8) else in_capitals)(title, stock)
    number = str(stock.chance.randint(1, 12))
    markers = [[Piece("#" * stock.chance.randint(1, 4))], [Piece(number)], glued(number, "."), [Piece(f"{number}.2")]]
    title = [*stock.chance.choice(markers), *title] if stock.happens(0.3) else title
    if stock.happens(0.15):
        title = [*with_last_gap(title, ""), Piece(stock.chance.choice(":::,"))]
    return with_last_gap(title, "\n")


def _marker(style: str, number: int) -> list[Piece]:
    if style in BULLETS:
        return [Piece(style)]
    label = str(number + 1) if "1" in style else chr(ord("a") + number % 26)
    return glued(*(label if part in "1a" else part for part in style))


def as_list(passage: Passage, stock: Stock) -> Passage:
    style = stock.chance.choice([*BULLETS, "1.", "1.", "1.", "1.", "1.", "1.", "1)", "1)", "(1)", "a)", "(a)", "a."])
    length = stock.chance.choice(["fragments", "fragments", "no last mark", "whole", "whole"])
    has_markers, is_lower, is_wrapped = stock.happens(0.9), stock.happens(0.2), stock.happens(0.3)
    items: Passage = []
    for number, sentence in enumerate(passage):
        if length == "fragments":
            sentence = fragment(sentence, stock, 6)
        elif length == "no last mark":
            sentence = without_last_mark(sentence)
        if is_lower and has_markers:
            sentence = uncapitalised(sentence)
        item = [*_marker(style, number), *sentence] if has_markers and sentence[0].form[0].isalnum() else sentence
        items.append(with_last_gap(wrapped([item], stock)[0] if is_wrapped else item, "\n"))
    return items


def laid_out(passage: Passage, stock: Stock) -> Passage:
    draw = stock.chance.random()
    if draw < 0.6:
        body = passage
    elif draw < 0.85:
        body = wrapped(passage, stock)
    else:
        cut = stock.chance.randint(min(2, len(passage)), len(passage))
        body = [*as_list(passage[:cut], stock), *passage[cut:]]
    if stock.happens(0.15 if draw < 0.85 else 0.5) and len(text_of(body[0])) > 3:
        body = [heading(stock.chance.choice(passage), stock), *body]
    return body
