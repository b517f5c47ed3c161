#!/usr/bin/env bash
# Builds the package for another platform on x86-64 Linux, and runs the core tests on that platform's own Python.
#
#   bin/cross_test.sh aarch64|windows WORK [pytest's arguments]
#
# Needs micromamba, the build requirements of pyproject.toml, and from Debian either qemu-user and
# gcc-aarch64-linux-gnu, or wine and gcc-mingw-w64-x86-64. QEMU_CPU chooses the emulated processor.
# Afterwards WORK/PLATFORM/python runs that Python, with beamparse installed.
set -euo pipefail
platform=$1
work=$(realpath -m "$2/$platform")
shift 2
cd "$(dirname "$0")/.."
prefix=$work/prefix site=$work/site
version=$(python -c 'import sys; print(*sys.version_info[:2], sep=".")')
# The rest need a shell, or libraries such as spaCy and torch.
[ $# -gt 0 ] ||
  set -- tests/test_{kernels,search,units,text,segmenting,lemmas,files,documents,model_file,library,real_text,heads}.py

install_python() {
  local conda_platform=$1
  shift
  [ ! -d "$site" ] || return 0
  micromamba create -q -y -p "$prefix" -c conda-forge --platform "$conda_platform" "python=$version"
  pip install -q --no-compile --only-binary=:all: "${@/#/--platform=}" --target "$site" \
    murmurhash numpy safetensors thinc tqdm colorama hypothesis pandas pyarrow pytest regex tzdata udtools
}

build() {
  python setup.py -q build --build-lib "$work/package" --build-temp "$work/objects"
}

case $platform in
  aarch64)
    install_python linux-aarch64 manylinux_2_28_aarch64 manylinux2014_aarch64
    CC=aarch64-linux-gnu-gcc CFLAGS="-I$prefix/include/python$version" LDSHARED="aarch64-linux-gnu-gcc -shared" \
      SETUPTOOLS_EXT_SUFFIX=.so build
    cat >"$work/python" <<EOF
#!/bin/sh
export PYTHONHOME="$prefix" PYTHONPATH="$work/package:$site" PYTHONEXECUTABLE="$work/python"
# Under qemu 7, numpy's matrix products go wrong with SME, which SVE brings with it.
export QEMU_CPU="\${QEMU_CPU:-max,sve=off}"
exec qemu-aarch64 -L /usr/aarch64-linux-gnu "$prefix/bin/python" "\$@"
EOF
    ;;
  windows)
    install_python win-64 win_amd64
    # This module stops Wine 8, and Python does without it.
    rm -f "$prefix/DLLs/_wmi.pyd"
    # safetensors wants this library, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o "$prefix/bcryptprimitives.dll" -x c - -ladvapi32 <<EOF
char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
EOF
    CC=x86_64-w64-mingw32-gcc CFLAGS="-I$prefix/include" SETUPTOOLS_EXT_SUFFIX=.pyd \
      LDSHARED="x86_64-w64-mingw32-gcc -shared -static-libgcc $prefix/python${version/./}.dll" build
    cat >"$work/python" <<EOF
#!/bin/sh
export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n,b WINEPATH="Z:$prefix/Library/bin"
PYTHONPATH="Z:$work/package;Z:$site" exec wine "$prefix/python.exe" "\$@"
EOF
    ;;
  *) echo "no platform $platform: name aarch64 or windows" >&2 && exit 2 ;;
esac
chmod +x "$work/python"
# Without -P, Python would import the sources here, and not the build. Wine needs pipes as its standard streams.
: | "$work/python" -P -m pytest -p no:cacheprovider "$@" 2>&1 | cat
