"""Rewrites with full stops that do not end a sentence, and with sentences that end in an abbreviation."""

import string

from ...text.usage import Usage
from .pieces import NOUNS, Piece, Sentence, glued
from .stock import NUMBER, Stock

VOWELS = "aeiou"
TRIES = 5
ENDING = Usage.ABBREVIATION, Usage.SOMETIMES_ABBREVIATION


def _made_up(stock: Stock) -> str:
    """A word cut short or squeezed, for the abbreviations that the training text lacks."""
    word = stock.chance.choice(stock.nouns)
    size = stock.chance.randint(2, 5)
    squeezed = word[0] + "".join(letter for letter in word[1:] if letter not in VOWELS)
    return stock.chance.choice([word[:size].rstrip(VOWELS) or word[0], word[:3] + word[-1], squeezed[: min(size, 4)]])


def _abbreviation(stock: Stock, *usages: Usage) -> str:
    listed = stock.abbreviations[stock.chance.choice(usages)]
    if not listed or stock.happens(0.25):
        # One that is a word already would teach that the word does not end sentences.
        for _ in range(TRIES):
            if (short := _made_up(stock)) not in stock.usages:
                return short
    return stock.chance.choice(listed) if listed else _letter(stock).lower()


def _letter(stock: Stock) -> str:
    return stock.chance.choice(string.ascii_uppercase)


def _dotted_letters(stock: Stock) -> str:
    if stock.dotted_letters and stock.happens(0.6):
        return stock.chance.choice(stock.dotted_letters)
    letters = "".join(_letter(stock) + "." for _ in range(stock.chance.choice([2, 2, 2, 3, 4])))
    return letters.lower() if stock.happens(0.15) else letters


def before_number(sentence: Sentence, stock: Stock) -> None:
    """approx. 400"""
    index = stock.place(sentence, lambda piece: NUMBER.fullmatch(piece.form))
    form = _abbreviation(stock, Usage.ABBREVIATION, Usage.SOMETIMES_ABBREVIATION) + "."
    form = form.capitalize() if index == 0 or stock.happens(0.5) else form
    if index is not None:
        sentence.insert(index, Piece(form))
    elif index := stock.place(sentence, lambda piece: piece.upos in NOUNS):
        number = stock.number() + (_letter(stock) if stock.happens(0.1) else "")
        sentence[index : index + 1] = [Piece(form), Piece(number, sentence[index].gap)]


def before_name(sentence: Sentence, stock: Stock) -> None:
    """Sen. Ruiz, J. Ruiz, U.S. Navy"""
    index = stock.place(sentence, lambda piece: piece.upos == "PROPN" and piece.form.istitle())
    if index is None:
        return
    before = sentence[index - 1].upos if index else ""
    if before == "DET" and stock.happens(0.5):
        sentence.insert(index, Piece(_dotted_letters(stock).upper()))
    # After a title or an initial, a common word is far likelier to start a sentence than to be a surname.
    elif before not in ("NOUN", "NUM") and stock.usages.get(sentence[index].form.lower()) != Usage.COMMON:
        title = _abbreviation(stock, Usage.TITLE, Usage.TITLE, Usage.SOMETIMES_ABBREVIATION).capitalize()
        is_initial = before == "PROPN" or stock.happens(0.2)
        sentence.insert(index, Piece((_letter(stock) if is_initial else title) + "."))


def inside(sentence: Sentence, stock: Stock) -> None:
    """Dept. of, E. coli, J. Biol. Chem. last year"""
    index = stock.place(sentence[:-2], lambda piece: piece.upos in NOUNS)
    if index is None or not (sentence[index + 1].form.islower() or sentence[index + 1].form == ","):
        return
    usages = Usage.ABBREVIATION, Usage.TITLE, Usage.SOMETIMES_ABBREVIATION
    short = [_abbreviation(stock, *usages).capitalize() + "." for _ in range(3)]
    initial = _letter(stock) + "."
    forms = stock.chance.choice(
        [
            short[:1], short[:1], [short[0].lower()], [_dotted_letters(stock)], short[:2], short, [initial, *short[:2]],
            [initial, stock.chance.choice(stock.words) + stock.chance.choice(["", "a", "i", "us"])],
        ]
    )  # fmt: skip
    if index or not forms[0].islower():
        sentence[index : index + 1] = [*map(Piece, forms[:-1]), Piece(forms[-1], sentence[index].gap)]


def at_the_end(sentence: Sentence, stock: Stock) -> None:
    """The abbreviation's full stop is the sentence's too, and is then a token of its own: U.S and ."""
    if len(sentence) < 4 or sentence[-1].form != "." or not sentence[-3].gap:
        return
    last, choice = sentence[-2], stock.chance.choice
    if last.upos not in (*NOUNS, "NUM"):
        return
    letter, letters, short = _letter(stock), _dotted_letters(stock)[:-1], _abbreviation(stock, *ENDING)
    endings = [[letters.upper()], [last.form, letter], [choice(stock.nouns), letter], [last.form.capitalize(), letter]]
    if last.upos == "PROPN":
        endings += [
            [letters.upper()],
            [_made_up(stock).capitalize()],
            [choice(stock.names or [short])],
            [last.form, _abbreviation(stock, *ENDING, Usage.TITLE).capitalize()],
        ]
    if last.upos == "NUM" or sentence[-3].upos == "ADP":
        number = stock.number()
        endings += [[number, letters.lower()], [number, letters.lower()], [number, short], [letter]]
        if stock.happens(0.05):
            sentence[-2:] = [Piece(number), *glued("°", choice("CF"), ".")]
            return
    *before, ending = choice(endings)
    sentence[-2:] = [*map(Piece, before), *glued(ending, ".")]
