"""Trees as an outline for the terminal, and as arcs in SVG. Users' words are always escaped."""

import html
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..structures import trees

DOUBTFUL = 0.7
DEEPEST_INDENT = 40
STEP, MARGIN, FONT, SMALL_FONT = 24, 12, 15, 11
STYLE = """<style>
.beamparse text{font-family:system-ui,sans-serif;text-anchor:middle;font-size:11px;fill:#455a70}
.beamparse .form{font-size:15px;fill:#111}
.beamparse path{fill:none;stroke:#455a70}
.beamparse .tip{fill:#455a70;stroke:none}
.beamparse .doubt text,.beamparse .doubt .tip{fill:#c43d00}
.beamparse .doubt .arc{stroke:#c43d00;stroke-dasharray:4 3}
</style>"""


class Tree(NamedTuple):
    forms: Sequence[str]
    tags: Sequence[str | None]
    heads: Sequence[int]
    labels: Sequence[str]
    confidences: Sequence[float | None]

    def is_doubtful(self, index: int) -> bool:
        confidence = self.confidences[index]
        return confidence is not None and confidence < DOUBTFUL

    def caption(self, index: int) -> str:
        return self.labels[index] + (f" {self.confidences[index]:.0%}?" if self.is_doubtful(index) else "")


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal or break XML."""
    return "".join("\ufffd" if unicodedata.category(c) == "Cc" or c in "\ufffe\uffff" else c for c in text)


def outline(tree: Tree) -> str:
    below, lines = trees.children(tree.heads), [printable(" ".join(tree.forms))]
    stack = [(word, "", "") for word in below[0]]
    while stack:
        word, branch, indent = stack.pop()
        index = word - 1
        lines.append(
            printable(f"{branch}{tree.caption(index)}: {tree.forms[index]} ({word} {tree.tags[index] or '_'})")
        )
        indent = indent if len(indent) <= 3 * DEEPEST_INDENT else "…" + indent[-3 * DEEPEST_INDENT :]
        for place, child in enumerate(reversed(below[word])):
            stack.append((child, indent + ("├─ " if place else "└─ "), indent + ("│  " if place else "   ")))
    return "\n".join([*lines, ""])


def _width(text: str, size: int) -> float:
    return size * sum(1.05 if unicodedata.east_asian_width(c) in "WF" else 0.72 if c.isupper() else 0.58 for c in text)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{html.escape(printable(text))}</text>'


def _levels(heads: Sequence[int]) -> list[int]:
    """Each arc lies one level above the highest shorter arc that it overlaps, and the root's above all."""
    levels, heights = [0] * len(heads), [0] * len(heads)
    for index in sorted((i for i, head in enumerate(heads) if head), key=lambda i: abs(heads[i] - 1 - i)):
        left, right = sorted((index, heads[index] - 1))
        levels[index] = max(heights[left:right]) + 1
        heights[left:right] = [levels[index]] * (right - left)
    top = max(levels, default=0) + 1
    return [level or top for level in levels]


def _drawing(tree: Tree) -> tuple[float, float, str]:
    """Width, height and elements."""
    widths = [
        max(_width(form, FONT), _width(tag or "", SMALL_FONT)) + MARGIN
        for form, tag in zip(tree.forms, tree.tags, strict=True)
    ]
    for index, head in enumerate(tree.heads):
        # A short arc needs room for its label.
        for word in {index, head - 1} if head and abs(head - 1 - index) == 1 else {index}:
            widths[word] = max(widths[word], _width(tree.caption(index), SMALL_FONT) + MARGIN)
    centres = [MARGIN + end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    levels = _levels(tree.heads)
    base = STEP * (max(levels, default=0) + 1)
    parts = []
    for x, form, tag in zip(centres, tree.forms, tree.tags, strict=True):
        parts += [_text(x, base + 18, form, ' class="form"'), _text(x, base + 34, tag or "")]
    for index, (head, level) in enumerate(zip(tree.heads, levels, strict=True)):
        x, top = centres[index], base - STEP * level
        side = 0 if not head else 6 if head - 1 < index else -6
        start = centres[head - 1] + side if head else x
        path = (
            f"M{start:.0f} {base}V{top + 6}q0 -6 {side} -6H{x - side:.0f}q{side} 0 {side} 6"
            if head
            else f"M{x:.0f} {top}"
        )
        parts.append(
            f'<g class="{"doubt" if tree.is_doubtful(index) else "sure"}"><path class="arc" d="{path}V{base - 5}"/>'
            f'<path class="tip" d="M{x:.0f} {base}l-3.5 -7h7z"/>'
            f"{_text((start + x) / 2, top - 4, tree.caption(index))}</g>"
        )
    return sum(widths) + 2 * MARGIN, base + 46, "".join(parts)


def svg(sentences: Sequence[Tree]) -> str:
    """One picture, with the trees under each other."""
    drawings = [_drawing(tree) for tree in sentences]
    tops = [0, *accumulate(height for _, height, _ in drawings)]
    width = max((width for width, _, _ in drawings), default=0)
    groups = (
        f'<g transform="translate(0 {top})">{body}</g>' for top, (_, _, body) in zip(tops, drawings, strict=False)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="beamparse" width="{width:.0f}" height="{tops[-1]}" '
        f'viewBox="0 0 {width:.0f} {tops[-1]}">{STYLE}'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(groups)}</svg>'
    )


def figure(tree: Tree) -> str:
    """A picture that scrolls sideways, for a page or a notebook."""
    return f'<div style="overflow-x:auto">{svg([tree])}</div>'


def page(sentences: Iterable[Tree]) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    yield '<title>Dependency trees</title></head><body style="font-family:system-ui,sans-serif;margin:1em 2em">'
    yield f"<p>Dashed orange arcs have a confidence below {DOUBTFUL:.0%}.</p>"
    for number, tree in enumerate(sentences, 1):
        yield f'<hr><p dir="auto"><b>{number}</b> {html.escape(printable(" ".join(tree.forms)))}</p>{figure(tree)}'
    yield "</body></html>"
