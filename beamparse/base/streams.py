"""Text from files and pipes as it arrives, and output that is whole or absent."""

import codecs
import io
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from . import limits
from .errors import BeamparseError, InputError

PathLike = str | os.PathLike[str]
# Is told how many more of a file's bytes have been read.
Progress = Callable[[int], object]
READ_BYTES = 1 << 18
# The last blank line of a text; a stray byte-order mark does not make a line less blank.
LAST_BLANK_LINE = re.compile(r"(?s:.*)\n(?:[^\S\n]|\ufeff)*+\n")


def source_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def plain_suffix(path: PathLike) -> str:
    """The suffix that tells a file's format, before any .gz or .xz."""
    return Path(re.sub(r"\.(gz|xz)$", "", os.fspath(path).lower())).suffix


def _compressed(file: Any, path: PathLike, mode: str) -> Any:
    suffix = Path(path).suffix.lower()
    if suffix == ".gz":
        import gzip

        return gzip.GzipFile("", mode, 6, file, mtime=0)
    if suffix == ".xz":
        import lzma

        # Higher presets take more memory and time than the parser itself.
        return lzma.LZMAFile(file, mode, preset=1 if mode == "wb" else None)
    return file


def is_live(path: PathLike) -> bool:
    """Whether reading may have to wait for a writer."""
    return path == "-" or not os.path.isfile(path)


def read_bytes(path: PathLike, progress: Progress | None = None) -> Iterator[bytes]:
    import lzma

    with open(0 if path == "-" else path, "rb", buffering=0, closefd=path != "-") as file:
        stream, place = _compressed(file, path, "rb"), 0
        try:
            while data := stream.read(READ_BYTES):
                if progress:
                    reached = file.tell() if file.seekable() else place + len(data)
                    progress(reached - place)
                    place = reached
                yield data
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise BeamparseError(f"{source_name(path)} cannot be read: {error}") from None


def read_text(
    path: PathLike, encoding: str | None = None, keep_line_ends: bool = False, progress: Progress | None = None
) -> Iterator[str]:
    """Text in pieces, with \\n line ends and no byte-order mark. A command without --encoding reads UTF-8."""
    name = encoding or "UTF-8"
    advice = "name its encoding with --encoding" if encoding else "save it as UTF-8"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(name)(), translate=not keep_line_ends)
    line, has_begun = 1, False
    try:
        for data in chain(read_bytes(path, progress), [b""]):
            text = decoder.decode(data, final=not data)
            if "\0" in text:
                cause = f"a zero byte: the file is binary, or not {name} text: {advice}"
                raise InputError(source_name(path), line + text.count("\n", 0, text.index("\0")), cause)
            # Some codecs can give half of a surrogate pair.
            text.encode()
            yield text if has_begun else text.removeprefix("\ufeff")
            line, has_begun = line + text.count("\n"), has_begun or bool(text)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            sound = error.object[: error.start].decode(error.encoding, "replace").partition("\0")[0]
            line += len(re.findall(r"\r\n?|\n", sound))
        raise InputError(source_name(path), line, f"the text is not {name}: {advice}") from None


def read_blocks(path: PathLike, by_line: bool = False) -> Iterator[tuple[str, int]]:
    return blocks_of(source_name(path), read_text(path), by_line)


def blocks_of(source: str, pieces: Iterable[str], by_line: bool = False) -> Iterator[tuple[str, int]]:
    """Runs of whole sentences, which blank lines end (or any line ends), each with the number of its first line."""
    held: list[str] = []
    open_line, first_line, line, size = "", 1, 1, 0
    for piece in pieces:
        # The line end in front lets a blank first line match.
        text = "\n" + open_line + piece
        if len(open_line) + len(piece.partition("\n")[0]) > limits.LINE_CHARACTERS:
            cause = f"the line is longer than the limit of {limits.LINE_CHARACTERS:,} characters"
            raise InputError(source, line, f"{cause}; raw text has none (--input text)")
        lines_end = text.rfind("\n") + 1
        blank = None if by_line else LAST_BLANK_LINE.match(text)
        cut = lines_end if by_line else blank.end() if blank else 1
        if cut > 1:
            yield "".join([*held, text[1:cut]]), first_line
            held, size, first_line = [], 0, line + text.count("\n", 1, cut)
        held.append(text[cut:lines_end])
        open_line, line, size = text[lines_end:], line + piece.count("\n"), size + lines_end - cut
        if size > limits.SENTENCE_CHARACTERS or line - first_line > 3 * limits.SENTENCE_WORDS:
            cause = f"no blank line ends this sentence within the limit of {limits.SENTENCE_WORDS:,} words"
            raise InputError(source, first_line, f"{cause} or {limits.SENTENCE_CHARACTERS:,} characters")
    if rest := "".join([*held, open_line]):
        yield rest, first_line


def descriptor_of(path: PathLike | None) -> int | None:
    """The open file that an output names, if it does. Opening it anew would empty a file that is being appended to."""
    name = "-" if path is None else os.fspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", name)
    return int(numbered[1]) if numbered else {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def check_output(path: PathLike | None, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that is an input too, under any name, or that could not be written."""
    target = output_status(path)
    if target and stat.S_ISREG(target.st_mode):
        for name in inputs:
            if (source := _status(name, 0)) and os.path.samestat(source, target):
                raise BeamparseError(f"the output is also an input ({source_name(name)}): write to another file")
    if path is None or descriptor_of(path) is not None:
        return
    if (target and stat.S_ISDIR(target.st_mode)) or os.fspath(path).endswith(("/", os.sep)) or not os.fspath(path):
        raise BeamparseError(f"cannot write {os.fspath(path)!r}: name a file, not a folder")
    folder = Path(os.path.realpath(path)).parent
    if not target and not folder.is_dir():
        raise BeamparseError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(path if target else folder, os.W_OK):
        raise BeamparseError(f"cannot write {path}: permission denied")


def output_status(path: PathLike | None) -> os.stat_result | None:
    return _status("-" if path is None else path, 1)


def _status(path: PathLike, descriptor: int) -> os.stat_result | None:
    try:
        return os.stat(descriptor if path == "-" else path)
    except OSError:
        return None


@contextmanager
def open_output(path: PathLike | None, compress: bool = True) -> Iterator[BinaryIO]:
    """A file is replaced only when the block ends well. Standard output, devices and pipes are written directly."""
    if (descriptor := descriptor_of(path)) is not None:
        with open(descriptor, "wb", closefd=False) as direct:
            yield direct
        return
    assert path is not None
    old = _status(path, 1)
    with ExitStack() as stack:
        is_special = old and not stat.S_ISREG(old.st_mode)
        file = stack.enter_context(open(path, "wb")) if is_special else stack.enter_context(_replacing(path, old))
        stream = _compressed(file, path, "wb") if compress else file
        yield file if stream is file else stack.enter_context(stream)


@contextmanager
def _replacing(path: PathLike, old: os.stat_result | None) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:60]}.{os.urandom(4).hex()}.partial")
    try:
        with open(partial, "xb") as file:
            if old:
                partial.chmod(stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, os.fspath(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
