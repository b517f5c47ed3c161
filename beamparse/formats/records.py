"""Read ids and texts from the rows of JSON Lines, CSV and Parquet files."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain, dropwhile
from typing import Any, NamedTuple

from ..base import limits
from ..base.errors import BeamparseError, InputError, needing_extra
from ..base.streams import PathLike, Progress, is_live, plain_suffix, read_text, source_name

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
CSV_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (*JSON_SUFFIXES, *CSV_SUFFIXES, ".parquet")
SEPARATORS = ",;\t|"
# A row in which a field goes on after its closing quotation mark, as no quoted field can.
QUOTED = r'"(?:[^"]|"")*+"'
QUOTE_AS_TEXT = re.compile(rf'(?:(?:{QUOTED}|[^"\t][^\t]*+|)\t)*+{QUOTED}[^\t\r\n]')
PARQUET_ROWS_AT_ONCE = 256
# A Decimal keeps an id such as 1.10 as it was written. pandas writes NaN for a missing text.
_decode = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None, strict=False).decode


class Record(NamedTuple):
    # None where the record has none.
    id: str | int | None
    text: str


class Fields(NamedTuple):
    """The names that the user gave. Without one for the id, `id` is used where the records have it."""

    text: str = "text"
    id: str | None = None


class RecordError(Exception):
    """A fault whose place only the reader knows."""


def read_records(
    path: PathLike, fields: Fields, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[Record | None]:
    """A None says that the next record may be long in coming."""
    suffix = plain_suffix(path)
    if suffix == ".parquet":
        yield from _parquet_records(path, fields, progress)
        return
    lines = Lines(source_name(path), read_text(path, encoding, keep_line_ends=True, progress=progress))
    filled = dropwhile(lambda line: not line.strip(SEPARATORS + " \r\n"), lines)
    first = next(filled, None)
    if first is None:
        return
    is_json = suffix in JSON_SUFFIXES or (suffix not in CSV_SUFFIXES and first.lstrip().startswith(("{", "[")))
    read, may_wait = _json_records if is_json else _csv_records, is_live(path)
    try:
        for record in read(first, filled, fields):
            lines.start_record()
            if record:
                yield record
            if may_wait and lines.is_drained:
                yield None
    except RecordError as error:
        raise InputError(lines.source, lines.record_start, str(error)) from None


class Lines:
    """A text's lines with their ends, and where the record that is being read starts."""

    def __init__(self, source: str, pieces: Iterable[str]) -> None:
        self.source, self.pieces = source, pieces
        self.given = self.arrived = 0
        self.record_start, self.is_in_record = 1, False

    @property
    def is_drained(self) -> bool:
        return self.given == self.arrived

    def start_record(self) -> None:
        self.is_in_record = False

    def __iter__(self) -> Iterator[str]:
        for lines in self._runs():
            self.arrived += len(lines)
            for line in lines:
                self.given += 1
                if not self.is_in_record:
                    self.record_start, self.is_in_record = self.given, not line.isspace()
                yield line

    def _runs(self) -> Iterator[list[str]]:
        held: list[str] = []
        size = 0
        for piece in self.pieces:
            end = max(piece.rfind("\n"), piece.rfind("\r")) + 1
            if end:
                yield io.StringIO("".join([*held, piece[:end]]), newline="").readlines()
                held, size = [], 0
            held.append(piece[end:])
            size += len(piece) - end
            if size > limits.RECORD_CHARACTERS:
                cause = f"the record is longer than the limit of {limits.RECORD_CHARACTERS:,} characters"
                raise InputError(self.source, self.given + 1, cause)
        if size:
            yield ["".join(held)]


def _places(names: Sequence[str], fields: Fields) -> tuple[int | None, int]:
    """Where the id and the text are among a record's fields."""
    text = _place(names, fields.text, "--field")
    assert text is not None
    return _place(names, fields.id or "id", "--id-field" if fields.id else None), text


def _place(names: Sequence[str], wanted: str, option: str | None) -> int | None:
    """Case and spaces do not matter, unless two fields differ only in them. Without an option it may be missing."""
    found = [place for place, name in enumerate(names) if name == wanted]
    found = found or [place for place, name in enumerate(names) if name.strip().casefold() == wanted.casefold()]
    if len(found) > 1:
        raise RecordError(f"{len(found)} fields are called {wanted!r}; {_listed(names)}")
    if not found and option:
        raise RecordError(f"there is no field {wanted!r}: name another with {option}; {_listed(names)}")
    return found[0] if found else None


def _listed(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names[:50]]
    return f"the fields are {', '.join(shown)}{' and more' * (len(names) > len(shown))}" if names else "it has none"


def _record(values: Sequence[Any], places: tuple[int | None, int]) -> Record:
    name, text = None if places[0] is None else values[places[0]], values[places[1]]
    if text is not None and not isinstance(text, str):
        raise RecordError(f"the text is not a string, but {str(text)[:40]}")
    if isinstance(name, list | dict):
        raise RecordError(f"the id is neither a string nor a number, but {str(name)[:40]}")
    if isinstance(name, bool):
        name = json.dumps(name)
    elif isinstance(name, bytes):
        name = name.decode(errors="backslashreplace")
    if name is not None and type(name) is not int:
        name = str(name) or None
    return Record(name, text or "")


def _json_records(first: str, rest: Iterator[str], fields: Fields) -> Iterator[Record | None]:
    """A None stands for a blank line."""
    names: list[str] | None = None
    places: tuple[int | None, int] = None, 0
    for line in chain([first], rest):
        if not (line := line.lstrip("\ufeff").strip()):
            yield None
            continue
        members = _json_object(line, names)
        if list(members) != names:
            names = list(members)
            places = _places(names, fields)
        record = _record(list(members.values()), places)
        if "\\u" in line:
            _check_unicode(record)
        yield record


def _json_object(line: str, earlier_names: list[str] | None) -> dict[str, Any]:
    try:
        members = _decode(line)
    except (ArithmeticError, RecursionError, ValueError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "out of range"
        before = f"; before it {_listed(earlier_names)}" if earlier_names else "; JSON Lines has one object a line"
        raise RecordError(f"the record is not JSON: {cause}{before}") from None
    if not isinstance(members, dict):
        raise RecordError('the record is not an object; JSON Lines has one a line, such as {"text": "Hello."}')
    return members


def _check_unicode(record: Record) -> None:
    try:
        f"{record.id}{record.text}".encode()
    except UnicodeEncodeError as error:
        raise RecordError(f"{error.object[error.start]!a} is only half of a character") from None


def _csv_records(header: str, rest: Iterator[str], fields: Fields) -> Iterator[Record | None]:
    """A None stands for the header or an empty row."""
    csv.field_size_limit(limits.RECORD_CHARACTERS)
    # Excel's own way to name the separator.
    if header.lower().startswith("sep="):
        yield None
        header = next(rest, "")
    separator = _separator(header, fields.text)
    is_padded = separator != "\t" and separator + " " in header
    lines = chain([header], rest)
    rows: Iterator[list[str]] = (
        _tab_rows(lines)
        if separator == "\t"
        else csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)
    )
    try:
        names = next(rows)
        places = _places(names, fields)
        # A spreadsheet may pad every row, the header too.
        least = max(place for place, name in enumerate(names, 1) if name.strip())
        yield None
        for row in rows:
            # In a file of one column, that is how an empty text is written.
            if not any(map(str.strip, row)) and not (len(names) == 1 and row == [""]):
                yield None
            elif len(row) < least or any(row[len(names) :]):
                raise RecordError(f"the record has {len(row)} fields and the header {len(names)}; {_listed(names)}")
            else:
                yield _record(row, places)
    except csv.Error as error:
        raise RecordError(
            f'the record is not CSV: {error}; a quoted field must end with ", and write " as ""'
        ) from None


def _tab_rows(lines: Iterator[str]) -> Iterator[list[str]]:
    """Some programs quote fields between tabs as in CSV, and others never do."""
    for line in lines:
        if '"' not in line or QUOTE_AS_TEXT.match(line):
            yield line.rstrip("\r\n").split("\t")
            continue
        row = next(csv.reader(chain([line], lines), delimiter="\t", strict=True))
        later_lines = (later for field in row for later in field.split("\n")[1:])
        if any(later.count("\t") == len(row) - 1 and not later.startswith("\t") for later in later_lines):
            raise RecordError('a field opens with " and runs over what look like further rows: quote the whole field')
        yield row


def _separator(header: str, wanted: str) -> str:
    """The one that sets the wanted field apart or, failing that, gives most fields."""

    def merit(separator: str) -> tuple[bool, int]:
        names = [name.strip().strip('"').casefold() for name in header.split(separator)]
        return wanted.casefold() in names, len(names)

    return max(SEPARATORS, key=merit)


@contextmanager
def _parquet_file(path: PathLike) -> Iterator[Any]:
    with needing_extra("arrow", "reading Parquet"):
        import pyarrow.parquet

    if not os.fspath(path).lower().endswith(".parquet"):
        raise BeamparseError(f"{path}: Parquet is read from its end, so decompress it first")
    try:
        # Given a name, pyarrow would take s3:x for an address. The buffer keeps a huge row group out of memory.
        with open(path, "rb") as file:
            yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise BeamparseError(f"{path} cannot be read as Parquet: {error}") from None


def parquet_fields(path: PathLike) -> list[str]:
    with _parquet_file(path) as table:
        return table.schema_arrow.names


def _parquet_records(path: PathLike, fields: Fields, progress: Progress | None) -> Iterator[Record]:
    row = 0
    try:
        with _parquet_file(path) as table:
            names = table.schema_arrow.names
            wanted = [names[place] for place in _places(names, fields) if place is not None]
            places = (0, 1) if len(wanted) == 2 else (None, 0)
            for batch in table.iter_batches(PARQUET_ROWS_AT_ONCE, columns=wanted, use_threads=False):
                if progress:
                    progress(os.path.getsize(path) * batch.num_rows // table.metadata.num_rows)
                for values in zip(*(batch.column(name).to_pylist() for name in wanted), strict=True):
                    row += 1
                    yield _record(values, places)
    except RecordError as error:
        raise BeamparseError(f"{path}{f', row {row}' if row else ''}: {error}") from None
