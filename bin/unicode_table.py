"""Write beamparse/base/unicode_table.h, the character properties that models' keys and units depend on.

    python3.11 bin/unicode_table.py > beamparse/base/unicode_table.h

The table is part of the model format, so it stays at Unicode 14, which is Python 3.11's. The regex package adds the
properties of grapheme clusters, which Python lacks.
"""

import sys
import unicodedata
from itertools import groupby

import regex

VERSION = "14.0.0"
# These two lists are the enums of _unicode.pxd.
KINDS = ["cased", "caseless", "digit", "space", "mark", "other"]
FLAGS = ["attaches", "leads", "invisible", "picture", "combining", "unsettled", "may compose", "base", "unassigned"]
PATTERNS = {
    "attaches": r"[\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}\p{GCB=V}\p{GCB=T}\xad]",
    "leads": r"[\p{GCB=Prepend}\p{GCB=L}\p{GCB=ZWJ}\p{InCB=Linker}]",
    "invisible": r"[\xad\u200b\u2060-\u2064\ufeff\p{Bidi_Control}]",
    "picture": r"[\p{Extended_Pictographic}\p{GCB=Regional_Indicator}]",
}
CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1)]


def kind_of(character: str) -> str:
    category, code = unicodedata.category(character), ord(character)
    # Soft hyphens, joiners, and emoji's skin tones and tags belong to the character before, as marks do.
    acts_as_mark = code in (0xAD, 0x200C, 0x200D) or 0x1F3FB <= code <= 0x1F3FF or 0xE0020 <= code <= 0xE007F
    if character.isspace():
        return "space"
    if category[0] == "M" or acts_as_mark:
        return "mark"
    if category[0] == "L":
        return "caseless" if category in ("Lo", "Lm") else "cased"
    return "digit" if category == "Nd" else "other"


def flagged_characters() -> dict[str, set[str]]:
    everything = "".join(CHARACTERS)
    flagged = {flag: set(regex.findall(pattern, everything)) for flag, pattern in PATTERNS.items()}
    flagged["combining"] = set(filter(unicodedata.combining, CHARACTERS))
    flagged["unsettled"] = {c for c in CHARACTERS if unicodedata.normalize("NFC", c) != c}
    flagged["unassigned"] = {c for c in CHARACTERS if unicodedata.category(c) == "Cn"}
    decomposed = [parts for c in CHARACTERS if len(parts := unicodedata.normalize("NFD", c)) > 1]
    flagged["may compose"] = {part for parts in decomposed for part in parts[1:]}
    flagged["base"] = {
        unicodedata.normalize("NFC", parts[:end])[-1] for parts in decomposed for end in range(1, len(parts))
    }
    # A mark can slip under one that is already composed, and so can a Hangul final into any open syllable.
    flagged["base"] |= {c for c in CHARACTERS if not unicodedata.is_normalized("NFD", c)}
    return flagged


def main() -> None:
    if unicodedata.unidata_version != VERSION:
        raise SystemExit(f"this needs a Python with Unicode {VERSION}, such as 3.11")
    flagged = flagged_characters()

    def properties(character: str) -> tuple[int, ...]:
        flags = sum(1 << bit for bit, flag in enumerate(FLAGS) if character in flagged[flag])
        to_lower, to_upper = (ord(other[0]) - ord(character) for other in (character.lower(), character.upper()))
        return KINDS.index(kind_of(character)), flags, to_lower, to_upper

    ranges = [(ord(next(members)), *shared) for shared, members in groupby(CHARACTERS, properties)]
    entries = ["{" + ",".join(map(str, fields)) + "}," for fields in ranges]
    print(f"/* Written by bin/unicode_table.py from the Unicode Character Database {VERSION} (Unicode licence). */")
    print("typedef struct { unsigned first; unsigned short kind, flags; int to_lower, to_upper; } Character;")
    print(f"enum {{ RANGE_COUNT = {len(ranges)} }};")
    print("static const Character RANGES[RANGE_COUNT] = {")
    for first in range(0, len(entries), 6):
        print("".join(entries[first : first + 6]))
    print("};")


if __name__ == "__main__":
    main()
