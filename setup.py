"""Builds the Cython modules. Everything else is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# BEAMPARSE_SANITIZE=1 makes the bounds-checked build that .ci/run tests.
CHECKED = os.environ.get("BEAMPARSE_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"] if CHECKED else []
# Fused multiply-adds round differently, and every processor must give the same trees.
UNIX_FLAGS = [
    "-O1" if CHECKED else "-O3",
    "-g0",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-wrapv",
]

HEADERS = [header.as_posix() for header in Path("beamparse/kernels").rglob("*.h")]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=["beamparse/kernels", "beamparse/base"],
        depends=HEADERS if source.stem == "_dense" else [],
        extra_compile_args=["/O2", "/fp:precise"] if sys.platform == "win32" else UNIX_FLAGS + SANITIZERS,
        extra_link_args=SANITIZERS,
    )
    for source in sorted(Path("beamparse").rglob("*.pyx"))
]
directives = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
setup(
    ext_modules=cythonize(
        extensions, compiler_directives=directives, build_dir="build/checked" if CHECKED else "build/cython"
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
