"""Plot accuracy against speed, from the results that accuracy.py and speed.py left in the work folder."""

import json

import matplotlib.pyplot as plt
from common import folders

from beamparse.kernels import _dense

options = folders(__doc__)
speed, las = (json.loads((options.work / f"{name}.json").read_text()) for name in ("speed", "accuracy"))
ratio = {name: value / speed["spaCy"] for name, value in speed.items()}
SERIES = {
    "words given": [
        ("beamparse", ratio["`nlp.pipe`"], las["en, EWT words"]),
        ("greedy", ratio["`nlp.pipe`, greedy"], las["en, EWT words, greedy"]),
        ("spaCy", 1, las["spaCy, EWT words"]),
        ("UDPipe 1 (published LAS)", ratio["UDPipe 1"], 81.1),
    ],
    "raw text": [
        ("beamparse", ratio["`nlp.pipe`, raw text"], las["en, EWT raw text"]),
        ("Stanza (published LAS, rough speed)", 0.1, 86.8),
    ],
}
figure, axis = plt.subplots(figsize=(7, 3.6), layout="tight")
for (label, points), marker in zip(SERIES.items(), "os", strict=True):
    axis.scatter([x for _, x, _ in points], [y for _, _, y in points], marker=marker, label=label)
    for name, x, y in points:
        axis.annotate(name, (x, y), xytext=(7, -3), textcoords="offset points")
speed_label = f"speed on one core with {_dense.instruction_set()}, relative to spaCy"
axis.set(xscale="log", xlim=(0.07, 45), xlabel=speed_label, ylabel="LAS on EWT test")
axis.set_xticks([0.1, 1, 10], ["0.1x", "1x", "10x"])
axis.grid(alpha=0.3)
axis.legend(loc="lower right")
figure.savefig(options.work / "accuracy-speed.png", dpi=100)
