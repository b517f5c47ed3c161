"""What can be said of ARM's speed without an ARM processor: instructions under qemu, and llvm-mca's estimates.

Run `bin/cross_test.sh aarch64 WORK` first, with the same WORK. Needs Debian's llvm-19.
"""

import json
import re
from pathlib import Path

from common import folders, heading, news_sentences, row, run

options = folders(__doc__)
build, plugin, sample = options.work / "aarch64", options.work.resolve() / "count.so", options.work / "sample.json"
SETS = ["portable", "neon", "neon-dotprod", "neon-i8mm"]
PIPE = """import beamparse, json, sys
list(beamparse.load("en").pipe(json.load(open(sys.argv[1]))[: int(sys.argv[2])]))"""
# For each set's product: its instruction, that one's multiply-adds, and cores that have it.
PRODUCTS = {
    "portable": ("smlal", 4, ["cortex-a72", "neoverse-n1", "neoverse-v1", "neoverse-v2"]),
    "neon_dotprod": ("sdot", 16, ["neoverse-n1", "neoverse-v1", "neoverse-v2"]),
    "neon_i8mm": ("usmmla", 32, ["neoverse-v1", "neoverse-v2"]),
}


def instructions(name: str, sentence_count: int) -> int:
    env = {"QEMU_PLUGIN": str(plugin), "BEAMPARSE_ISA": name, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    return int(run(build / "python", "-P", "-c", PIPE, sample, sentence_count, env=env).stderr.split()[-1])


def inner_loop(function: str, product: str) -> list[str]:
    """Of the function's loops without a branch inside, the one with the most products."""
    library = build / "package" / "beamparse" / "kernels" / "_dense.so"
    listing = run("aarch64-linux-gnu-objdump", f"--disassemble={function}", "--no-show-raw-insn", library).stdout
    code = {int(address, 16): text for address, text in re.findall(r"(?m)^ +(\w+):\t(.*)", listing)}
    branches = {at: int(found[1], 16) for at, text in code.items() if (found := re.search(r"(\w+) <", text))}
    loops = [range(target, at, 4) for at, target in branches.items() if target < at and target in code]
    bodies = ([code[at] for at in loop] for loop in loops if not any(at in branches for at in loop))
    return max(bodies, key=lambda body: sum(text.startswith(product) for text in body))


run("gcc", "-O2", "-shared", "-fPIC", "-o", plugin, Path(__file__).with_name("count_instructions.c"))
sentences = news_sentences(options.data)[:200]
sample.write_text(json.dumps(sentences))
words = sum(map(len, sentences[1:]))
counts = {name: (instructions(name, len(sentences)) - instructions(name, 1)) / words for name in SETS}
heading("`nlp.pipe` under qemu", "instructions a word", "share of portable C's")
for name, count in counts.items():
    row(name, f"{count:,.0f}", f"{count / counts['portable']:.2f}")

heading("inner loop", "core", "multiply-adds", "estimated cycles", "multiply-adds a cycle")
for name, (product, size, cores) in PRODUCTS.items():
    body = inner_loop(f"{name}_multiply_bytes", product)
    products, source = size * sum(text.startswith(product) for text in body), options.work / "loop.s"
    source.write_text("\n".join(body) + "\n")
    for core in cores:
        estimate = run("llvm-mca-19", "-mtriple=aarch64", f"-mcpu={core}", "-iterations=100", source).stdout
        cycles = int(re.findall(r"Total Cycles: +(\d+)", estimate)[0]) / 100
        row(name.replace("_", "-"), core, products, f"{cycles:.1f}", f"{products / cycles:.0f}")
