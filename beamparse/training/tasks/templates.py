"""The perceptron's conjunctions. A part is a symbol, or a word's position and attribute: w is its form, t its tag."""

ATTRIBUTES = {"w": "lower", "t": "hint"}


def _each(pattern: str, *fillers: str) -> list[str]:
    return [pattern.replace("*", filler) for filler in fillers]


# Zhang and Nivre 2011, table 1 and 2. Their arc-eager parser joins S0 and N0, where arc-standard joins s1 and s0,
# and its features of S0's head, which arc-standard does not know yet, go to s2.
PARSER = [
    *(t for p in ("s1", "s0", "q0", "q1") for t in (f"{p}:w {p}:t", f"{p}:w", f"{p}:t")),
    "s1:w s1:t s0:w s0:t", "s1:w s1:t s0:w", "s1:w s0:w s0:t", "s1:w s1:t s0:t", "s1:t s0:w s0:t",
    "s1:w s0:w", "s1:t s0:t", "s0:t q0:t",
    "s0:t q0:t q1:t", "s1:t s0:t q0:t", "s2:t s1:t s0:t",
    *_each("s1:t *:t s0:t", "s1.left", "s1.right", "s0.left", "s0.right"),
    *_each("* distance", "s1:w", "s1:t", "s0:w", "s0:t", "s1:w s0:w", "s1:t s0:t"),
    *(
        f"{side[:2]}:{attribute} {side}.{count}"
        for side in ("s1.left", "s1.right", "s0.left", "s0.right")
        for count in ("valency", "labels")
        for attribute in "wt"
    ),
    "s2:w", "s2:t", "s0:w q0:w", "s0:t q0:w",
    *(
        part
        for side in ("s1.left", "s1.right", "s0.left", "s0.right")
        for child in (side, side + "2")
        for part in (f"{child}:w", f"{child}:t", f"{child}.label")
    ),
    *(f"{side[:2]}:t {side}:t {side}2:t" for side in ("s1.left", "s1.right", "s0.left", "s0.right")),
]  # fmt: skip

WINDOW = ("p2", "p1", "q0", "q1", "q2")
SPELLING = _each("q0:*", "shape", "prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3")

CHUNKER = [
    *_each("*:w", *WINDOW), *_each("*:t", *WINDOW), "p1:w q0:w", "q0:w q1:w",
    *(" ".join(f"{p}:t" for p in WINDOW[i : i + n]) for n in (2, 3) for i in range(6 - n)),
    *SPELLING, "p1:t q0:w", "q0:w q1:t", "q0:t q1:w", "p1:w q0:t",
    "p1.action", "p2.action p1.action", "p1.action q0:t", "p1.action q0:w", "p1.action q0:t q1:t",
    "c0.first:t", "c0.first:w", "c0.first:t q0:t", "c0.first:t q0:t q1:t", "c0.first:w q0:t",
    "c1.action", "c2.action c1.action", "c1.action c0.first:t", "c1.action q0:t", "c1.head:w", "c1.head:t q0:t",
    "c1.last:w c0.first:t", "c2.head:t c1.head:t",
]  # fmt: skip

TAGGER = [
    *_each("*:w", *WINDOW), *SPELLING, "q0:suffix4", "p1:suffix3", "q1:suffix3", "q1:shape", "p1:w q0:w", "q0:w q1:w",
    "p1.action", "p2.action p1.action", "p1.action q0:w",
]  # fmt: skip


def _parts(template: str) -> list[tuple[str, str]]:
    pairs = (part.partition(":") for part in template.split())
    return [(feature, ATTRIBUTES.get(attribute, attribute)) for feature, _, attribute in pairs]


def features_of(templates: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The slots, symbols and attributes that the templates use."""
    parts = [part for template in templates for part in _parts(template)]
    return (
        sorted({feature for feature, attribute in parts if attribute}),
        sorted({feature for feature, attribute in parts if not attribute}),
        sorted({attribute for _, attribute in parts if attribute}),
    )


def numbered(templates: list[str]) -> list[list[tuple[int, int]]]:
    slots, symbols, attributes = features_of(templates)
    return [
        [
            ((slots + symbols).index(feature), attributes.index(name) if name else -1)
            for feature, name in _parts(template)
        ]
        for template in templates
    ]
