"""Rewrites that put in what is written alike in many languages: addresses, measures, emoji, markup and dashes.

Each changes the sentence in place, if it has a token that fits.
"""

import string

from .pieces import NOUNS, Piece, Sentence, glued, stands_alone
from .stock import NUMBER, Stock

EXTENSIONS = (
    "txt pdf doc docx xls xlsx ppt pptx csv tsv json xml yml toml ini cfg conf log md html htm css js ts py rb sh c h "
    "cpp java go rs php sql db zip gz tar.gz iso exe dll so deb jpg jpeg png gif svg mp3 mp4 wav avi bak tmp dat bin"
).split()
DOMAINS = (
    "com org net edu gov info io ai dev app tv eu de fr nl es it ca ch jp cn ru br in us co.uk ac.uk org.uk com.au"
).split()
UNITS = (
    "mm cm m km g mg kg ml l L kB KB MB GB TB Gb Mbps Hz kHz MHz GHz W kW MW kWh V mA mAh ms h min px pt dB nm µm ppm "
    "kcal ft lb oz mph fps rpm"
).split()
CURRENCIES = "$$€€££¥₹"
EMOJI = [*map(chr, [*range(0x1F600, 0x1F640), *range(0x1F380, 0x1F394)]), "❤️", "✨", "✅", "☕", "👍🏽", "🔥", "🇫🇷"]
EMPHASIS = ["*", "**", "_", "_", "__", "`", "~~"]


def _code(stock: Stock) -> str:
    """A name with digits, such as B12."""
    letters = "".join(stock.chance.choices(string.ascii_uppercase, k=stock.chance.randint(1, 4)))
    return stock.chance.choice([letters, letters.lower(), stock.chance.choice(stock.nouns)]) + str(_small(stock))


def _small(stock: Stock) -> int:
    return stock.chance.randint(1, stock.chance.choice([9, 30, 2030]))


def _identifier(stock: Stock, links: str) -> str:
    parts = stock.chance.choices(stock.nouns, k=stock.chance.choice([1, 1, 1, 2, 2, 3]))
    if stock.happens(0.2):
        parts.append(stock.chance.choice(["", "v"]) + str(_small(stock)))
    name = stock.chance.choice([*links, ""]).join(parts)
    return stock.chance.choice([name, name, name, name, name.capitalize(), name.upper()])


def _address(stock: Stock) -> str:
    choice = stock.chance.choice
    domain = ".".join(
        [*stock.chance.choices(stock.nouns, k=choice([0, 0, 1])), _identifier(stock, "-"), choice(DOMAINS)]
    )
    unheard_of = "".join(stock.chance.choices(string.ascii_lowercase, k=stock.chance.randint(2, 4)))
    file = f"{_identifier(stock, '__-')}.{choice(EXTENSIONS) if stock.happens(0.7) else unheard_of}"
    return choice(
        [
            *[file] * 8,
            *[domain] * 4,
            f"{domain}/{choice(stock.nouns)}",
            f"/{choice(stock.nouns)}/{choice(stock.nouns)}/{file}",
            *(spelling(f"{choice(stock.nouns)}_{choice(stock.nouns)}") for spelling in (str.lower, str.upper)),
            f"{choice(['', 'v'])}{_small(stock) % 20}.{_small(stock) % 20}.{_small(stock) % 20}",
            f"{_identifier(stock, '._')}@{domain}",
            f"https://{domain}/{file}",
            f"#{_identifier(stock, '_')}",
            f"@{_identifier(stock, '_')}",
        ]
    )


def address(sentence: Sentence, stock: Stock) -> None:
    if (index := stock.place(sentence, lambda piece: piece.upos in NOUNS)) is not None:
        sentence[index] = Piece(_address(stock), sentence[index].gap)


def codes(sentence: Sentence, stock: Stock) -> None:
    if (index := stock.place(sentence, lambda piece: piece.upos in NOUNS)) is not None:
        is_pair = stock.happens(0.5) and stock.splits("a", "/")
        forms = [_code(stock), "/", _code(stock)] if is_pair else [_code(stock)]
        sentence[index : index + 1] = glued(*forms, gap=sentence[index].gap)


def measure(sentence: Sentence, stock: Stock) -> None:
    if (index := stock.place(sentence, lambda piece: piece.upos == "NUM" or NUMBER.fullmatch(piece.form))) is None:
        return
    choice, number = stock.chance.choice, stock.number()
    numbers = [number, choice("-–"), stock.number()] if stock.happens(0.25) else [number]
    signs = [("", "%"), (choice(CURRENCIES), ""), ("", choice(CURRENCIES)), ("", "")]
    before, after = ("", choice(UNITS)) if stock.happens(0.6) else choice(signs)
    if (not before or stock.splits(before, "0")) and (not after or stock.splits("0", after[0])):
        sentence[index : index + 1] = glued(*filter(None, [before, *numbers, after]), gap=sentence[index].gap)


def ordinal(sentence: Sentence, stock: Stock) -> None:
    """Another number with an ending that the treebank keeps on it, as in 5th, so that measures are told from it."""
    index = stock.place(sentence, lambda piece: piece.upos == "NUM")
    if index is not None and stock.number_endings:
        sentence[index] = Piece(f"{_small(stock)}{stock.chance.choice(stock.number_endings)}", sentence[index].gap)


def compound(sentence: Sentence, stock: Stock) -> None:
    """Join two words with a hyphen, where the treebank splits such words."""
    index = stock.place(sentence[:-1], lambda piece: piece.upos in ("ADJ", "NOUN") and piece.form.isalpha())
    if index is not None and stock.splits("a", "-") and sentence[index].form.lower() not in stock.prefixes:
        piece = sentence[index]
        sentence[index : index + 1] = glued(piece.form, "-", stock.chance.choice(stock.words), gap=piece.gap)


def emphasis(sentence: Sentence, stock: Stock) -> None:
    if (first := stock.place(sentence, lambda piece: piece.form.isalpha())) is None:
        return
    last = min(first + stock.chance.choice([0, 0, 0, 1, 2]), len(sentence) - 1)
    if not sentence[last].form.isalpha() or not sentence[last].gap:
        last = first
    mark = stock.chance.choice(EMPHASIS)
    inner = [piece._replace(is_guess=False) for piece in sentence[first : last + 1]]
    inner[-1] = inner[-1]._replace(gap="")
    sentence[first : last + 1] = [Piece(mark, ""), *inner, Piece(mark, sentence[last].gap)]


def emoji(sentence: Sentence, stock: Stock) -> None:
    index = stock.chance.randrange(len(sentence)) if stock.happens(0.6) else len(sentence) - 1
    is_last = index == len(sentence) - 1
    if piece_gap := sentence[index].gap:
        pictures = stock.chance.choices(EMOJI, k=stock.chance.choice([1, 1, 1, 2, 3]))
        before = sentence[index]._replace(gap=stock.chance.choice(["", " "]), is_guess=False)
        sentence[index : index + 1] = [
            before,
            *glued(*pictures, gap=piece_gap if is_last or stock.happens(0.5) else ""),
        ]


def dash(sentence: Sentence, stock: Stock) -> None:
    """A dash or an ellipsis in place of a comma, or before a last word."""
    places = [i for i in range(1, len(sentence) - 1) if sentence[i].form == "," and sentence[i - 1].form.isalpha()]
    mark = stock.chance.choice(["—", "—", "–", "--", "…", "…", "..."])
    if places:
        index = stock.chance.choice(places)
        before, after = stock.chance.choice([("", ""), ("", ""), ("", " "), (" ", " ")])
        sentence[index - 1 : index + 1] = [sentence[index - 1]._replace(gap=before, is_guess=False), Piece(mark, after)]
    elif stock.names and sentence[-1].form in ".!?" and stock.happens(0.15):
        sentence[-1:] = glued(sentence[-1].form, "—", stock.chance.choice(stock.names))


def curly_quotes(sentence: Sentence, stock: Stock) -> None:
    for index, piece in enumerate(sentence):
        opens = index == 0 or (sentence[index - 1].gap and not piece.gap)
        curly = {'"': "“" if opens else "”", "...": "…", "--": "—"}.get(piece.form, piece.form.replace("'", "’"))
        sentence[index] = piece._replace(form=curly)


def ideographic_stop(sentence: Sentence, stock: Stock) -> None:
    """A Chinese treebank may end all its sentences in the Latin full stop, which Chinese text does not."""
    sentence[:] = [piece._replace(form="。") if piece.form == "." else piece for piece in sentence]


def multiword(sentence: Sentence, stock: Stock) -> None:
    """Multiword tokens in new places, such as before the full stop, and with a second clitic."""
    if not stock.multiwords:
        return
    form, second = stock.chance.choices(stock.multiwords, k=2)
    if (index := stock.place(sentence, lambda piece: piece.is_multiword and "'" in piece.form[:-1])) is not None:
        clitic = second[second.find("'") :] if "'" in second[:-2] else ""
        sentence[index] = Piece(sentence[index].form + clitic, sentence[index].gap, "", True)
    elif "'" in form[1:] and (index := stock.place(sentence, lambda piece: piece.upos in NOUNS)) is not None:
        # Another noun can stand for the host if it ends alike: the twins' and the nurses'.
        noun, cut = sentence[index].form, form.index("'", 1)
        form = noun + form[cut:] if noun[-1] == form[cut - 1] and noun.isalpha() else form
        sentence[index] = Piece(form, sentence[index].gap, "", True)


def careless_multiword(sentence: Sentence, stock: Stock) -> None:
    """Without its apostrophe, where the treebank has that spelling."""
    index = stock.place(sentence, lambda piece: piece.is_multiword and "'" in piece.form)
    if index is not None and (form := sentence[index].form.replace("'", "")).lower() in stock.without_apostrophe:
        sentence[index] = Piece(form, sentence[index].gap, "", True)


def homograph(sentence: Sentence, stock: Stock) -> None:
    """A word that is spelt like a multiword token, as "its" is like a careless "it's", in the place of its kin."""
    for index, old in enumerate(sentence):
        # A sentence's start is where the two are most often confused, and where the treebank has fewest of either.
        if old.kind in stock.homographs and stock.happens(0.1 if index else 0.5) and stands_alone(sentence, index):
            form = stock.chance.choice(stock.homographs[old.kind])
            sentence[index] = Piece(form.capitalize() if old.form.istitle() else form, old.gap)
