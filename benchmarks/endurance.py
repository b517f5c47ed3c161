"""Memory over long jobs, refusals under a memory cap, and kills at random moments. Needs Linux."""

import json
import random
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from common import BEAMPARSE, bare_conllu, folders, heading, news_sentences, row, run, seconds

options = folders(__doc__)
sentences = news_sentences(options.data)
words, text = sum(map(len, sentences)), bare_conllu(sentences)
# A fresh parent measures each command, since a child starts with its parent's peak.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
PIPE = (
    "import beamparse, sys; any(s is None for s in beamparse.load().pipe(line.split() for line in open(sys.argv[1])))"
)


def repeated(name: str, piece: str, millions: int) -> Path:
    with open(options.work / name, "w") as file:
        file.writelines([piece] * round(millions * 1e6 / words))
    return options.work / name


def peak(*command: object) -> str:
    return f"{int(run(sys.executable, '-c', PEAK, *command).stdout.split()[-1]) / 1024:.0f} MB"


def parse(file: Path) -> str:
    return peak(BEAMPARSE, "parse", file, "-o", "/dev/null")


lines = "".join(" ".join(sentence) + "\n" for sentence in sentences)
heading("peak memory", "1 million words", "10 million")
row("`beamparse parse`", *(parse(repeated("big.conllu", text, millions)) for millions in (1, 10)))
row("`nlp.pipe`", *(peak(sys.executable, "-P", "-c", PIPE, repeated("big.txt", lines, n)) for n in (1, 10)))
row(
    "raw text without a line break (19 million words, 100 MB)",
    *(parse(repeated("big.txt", lines.replace("\n", " "), n)) for n in (1, 19)),
)
records = "".join(json.dumps({"text": " ".join(sentence)}) + "\n" for sentence in sentences)
for suffix, name in (("jsonl", "JSON Lines"), ("parquet", "Parquet")):
    peaks = (
        peak(BEAMPARSE, "parse", repeated("big.jsonl", records, n), "-o", options.work / f"out.{suffix}")
        for n in (1, 10)
    )
    row(f"records to {name}", *peaks)
for name in ("big.conllu", "big.txt", "big.jsonl", "out.jsonl", "out.parquet"):
    (options.work / name).unlink()

heading("under a 1 GB cap", "exit status", "seconds", "message")
for name, content, arguments in (
    ("a 300 MB line", "x" * 300_000_000, []),
    ("a sentence of a million words", bare_conllu([["a"] * 1_000_000]), []),
    ("20,000 words at beam 1,024", bare_conllu([["a"] * 20_000]), ["--beam", "1024"]),
    ("20,000 words, within the limits", bare_conllu([["cats", "and"] * 10_000]), ["--confidence"]),
):
    (options.work / "limit").write_text(content)
    started = time.perf_counter()
    done = subprocess.run(
        [BEAMPARSE, "parse", "--input", "columns", "limit", *arguments], cwd=options.work, capture_output=True,
        text=True, preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (1 << 30, 1 << 30)),
    )  # fmt: skip
    row(name, done.returncode, f"{time.perf_counter() - started:.1f}", done.stderr.strip())

heading("SIGKILL at a random moment", "kills", "old file whole", "new file whole", "damaged")
source, out, chance = options.work / "kill.conllu", options.work / "out", random.Random(0)
source.write_text(text)
sample = options.work / "kill-train.conllu"
sample.write_text("\n\n".join((options.data / "en_ewt" / "train.conllu").read_text().split("\n\n")[:60]) + "\n\n")
for name, job in (
    ("`parse -o`", ["parse", source]),
    ("`train --resume`", ["train", "parser", "--train", sample, "--epochs", 3, "--resume"]),
):
    command = [BEAMPARSE, *map(str, job), "-o", str(out)]
    duration = seconds(partial(run, *command))
    whole, outcomes = out.read_bytes(), []
    for _ in range(50):
        out.write_bytes(b"old")
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            time.sleep(chance.uniform(0.2, 1.1) * duration)
            process.kill()
        # A damaged checkpoint would make the next run fail.
        outcomes.append({b"old": "old", whole: "new"}.get(out.read_bytes()) if process.returncode <= 0 else None)
    row(name, len(outcomes), *map(outcomes.count, ("old", "new", None)))
