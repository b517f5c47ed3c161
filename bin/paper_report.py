"""Tables and a plot of what reproduce_paper.py measured."""

from pathlib import Path

import matplotlib.pyplot as plt
from results import WIDTHS

Measured = dict[str, dict[str, float]]


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, ["---"] * len(header), *rows]) + "\n"


def shown(name: str, value: float) -> str:
    return f"{round(value, -2):,.0f}" if name == "words a second" else f"{value:.{1 if name == 'MB' else 2}f}"


def write(results: Measured, folder: Path) -> None:
    studies: dict[str, Measured] = {}
    for name, scores in results.items():
        study, _, label = name.partition("/")
        studies.setdefault(study, {})[label] = scores
    swept = [study for study, measured in studies.items() if "sweep/global/64" in measured]
    figure, axes = plt.subplots(2, max(1, len(swept)), figsize=(9, 5.5), sharex=True, squeeze=False, layout="tight")
    text = ""
    for study, measured in studies.items():
        models = {label: scores for label, scores in measured.items() if not label.startswith("sweep")}
        names = list(next(iter(models.values())))
        rows = [[label, *(shown(name, scores[name]) for name in names)] for label, scores in models.items()]
        text += table([f"{study}, test", *names], rows)
        if study not in swept:
            continue
        rows = []
        for axis, name in zip(axes[:, swept.index(study)], (names[0], "words a second"), strict=True):
            for objective in ("global", "local"):
                values = [measured[f"sweep/{objective}/{width}"][name] for width in WIDTHS]
                rows.append([f"{name}, {objective}", *(shown(name, value) for value in values)])
                axis.plot(WIDTHS, values, marker="o", label=objective)
            axis.set_xscale("log", base=2)
            axis.set_xticks(WIDTHS, list(map(str, WIDTHS)))
            axis.set(
                ylabel=name, **({"title": f"{study}, dev"} if name == names[0] else {"xlabel": "beam", "yscale": "log"})
            )
            axis.grid(alpha=0.3)
            axis.legend()
        text += table([f"{study}, dev, by beam", *map(str, WIDTHS)], rows)
    (folder / "paper.md").write_text(text)
    figure.savefig(folder / "beam-width.png", dpi=90)
