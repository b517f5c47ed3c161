"""Read and write CoNLL-U, CoNLL-X and Penn2Malt rows without making a Python object per field."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from ..base._buffer cimport Buffer
from ..base._strings cimport Span, Strings, Writer, int_rows, is_space

import numpy as np

from ..base import limits
from ..base.errors import InputError

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ROW_KINDS = ("comment", "word", "range", "empty node")

cdef enum:
    ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, COLUMN_COUNT

cdef enum:
    COMMENT, WORD, RANGE, EMPTY_NODE

cdef int MOST_WORDS = limits.SENTENCE_WORDS, MOST_IN_RANGE = limits.TOKEN_WORDS
cdef int[4] MALT_COLUMNS = [FORM, XPOS, HEAD, DEPREL]


cdef struct Row:
    int32_t kind
    int32_t line
    int32_t ends_sentence
    Span cells[COLUMN_COUNT]  # a comment is all in the first


cdef struct Replacement:
    const uint32_t* chars
    const Span* values
    const int32_t* ids


cdef inline bint is_padding(uint32_t c) noexcept nogil:
    return c == c' ' or c == c'\t'


cdef int split(const uint32_t* chars, Span line, uint32_t separator, int run, Span* cells) noexcept nogil:
    """Cut at each separator, or with `run` at runs of at least that many. Count the cells; keep the first ten."""
    cdef int count = 0, at = line.start, end
    cdef Span cell
    while at <= line.end:
        end = at
        while end < line.end and (chars[end] != separator or (run == 2 and chars[end + 1] != separator)):
            end += 1
        cell.start, cell.end = at, end
        while cell.start < cell.end and chars[cell.start] == c' ':
            cell.start += 1
        while cell.start < cell.end and chars[cell.end - 1] == c' ':
            cell.end -= 1
        if cell.start < cell.end or not run:
            if count < COLUMN_COUNT:
                cells[count] = cell
            count += 1
        at = end + 1
    return count


cdef int read_number(const uint32_t* chars, Span* cell) noexcept nogil:
    """Take the digits off the front of a cell. Without any, return -1."""
    cdef int number = -1
    while cell.start < cell.end and c'0' <= chars[cell.start] <= c'9' and number < 10_000_000:
        number = max(number, 0) * 10 + <int>chars[cell.start] - c'0'
        cell.start += 1
    return number


@cython.final
cdef class Table:
    """Whole sentences of a column file. `bounds` cuts its words into sentences."""
    cdef readonly Strings forms
    cdef readonly object bounds
    cdef readonly str source
    cdef readonly int width
    cdef readonly Strings text
    cdef Buffer row_memory
    cdef Row* rows
    cdef int row_count, word_count
    cdef long long first_line
    cdef bint padded_with_tabs

    def __init__(self, str text not None, str source not None, long long first_line=1, int width=COLUMN_COUNT):
        if width not in (4, COLUMN_COUNT):
            raise ValueError("a table has 4 or 10 columns")
        self.text, self.source, self.first_line, self.width = Strings(text), source, first_line, width
        self.row_memory = Buffer()
        cdef Buffer bounds = Buffer()
        cdef int length = len(text), sentences
        with nogil:
            sentences = self.read(length, bounds)
        self.bounds = int_rows(bounds.data, sizeof(int32_t) * (sentences + 1), 1).ravel()
        self.forms = self.column("form")

    cdef int fail(self, int line, const char* cause, int first=0, int second=0) except -1 with gil:
        raise InputError(self.source, self.first_line + line, cause.decode().format(first, second))

    cdef int read(self, int length, Buffer bounds) except -1 nogil:
        cdef const uint32_t* chars = self.text.chars
        cdef int at = 0, number = 0, sentences = 0, words = 0, covered = 0, range_line = 0, last, first_row = 0
        cdef Span line
        cdef Row* row
        (<int32_t*>bounds.reserve(sizeof(int32_t)))[0] = 0
        # Two rounds past the end, so that the last sentence meets a blank line.
        while at <= length + 1:
            line.start = line.end = min(at, length)
            while line.end < length and chars[line.end] != c'\n':
                line.end += 1
            at = max(line.end, at) + 1
            while line.start < line.end and (chars[line.start] == c' ' or chars[line.start] == 0xFEFF):
                line.start += 1
            last = line.end
            while last > line.start and is_space(chars[last - 1]):
                last -= 1
            if last > line.start:
                self.rows = <Row*>self.row_memory.reserve(sizeof(Row) * (self.row_count + 1))
                row = self.rows + self.row_count
                self.row_count += 1
                memset(row, 0, sizeof(Row))
                row.line = number
                if chars[line.start] == c'#' and self.width == COLUMN_COUNT:
                    row.cells[0].start, row.cells[0].end = line.start, last
                    first_row += first_row == self.row_count - 1
                else:
                    self.read_cells(line, row)
                    last = self.read_id(row, words)
                    if row.kind == RANGE:
                        if words < covered:
                            self.fail(number, "this multiword range overlaps the one before")
                        covered, range_line = last, number
                    words += row.kind == WORD
                    if words > MOST_WORDS:
                        self.fail(number, "the sentence is longer than the limit of {:,} words", MOST_WORDS)
            elif first_row < self.row_count:
                if covered > words:
                    self.fail(range_line, "the range ends at word {}, but the sentence has {}", covered, words)
                if words == 0:
                    self.fail(self.rows[first_row].line, "the sentence has no words")
                self.rows[self.row_count - 1].ends_sentence = True
                self.word_count += words
                sentences += 1
                (<int32_t*>bounds.reserve(sizeof(int32_t) * (sentences + 1)))[sentences] = self.word_count
                words, covered, first_row = 0, 0, self.row_count
            number += 1
        return sentences

    cdef int read_cells(self, Span line, Row* row) except -1 nogil:
        cdef const uint32_t* chars = self.text.chars
        cdef Span cells[COLUMN_COUNT]
        cdef int i, found = split(chars, line, c'\t', 0, cells), count = found
        if count != self.width:
            # People pad rows with tabs, and line columns up with tabs or spaces.
            while line.end > line.start and is_padding(chars[line.end - 1]):
                line.end -= 1
            count = split(chars, line, c'\t', 0, cells)
            if count == 1:
                found = count = split(chars, line, c' ', 1, cells)
                if count > self.width:
                    count = split(chars, line, c' ', 2, cells)
            elif count > self.width + 1 or (count > self.width and self.padded_with_tabs):
                # A lone extra tab is more likely a stray column.
                count = split(chars, line, c'\t', 1, cells)
                self.padded_with_tabs = True
        if count != self.width:
            self.fail(row.line, "expected {} tab-separated columns, found {}", self.width, found)
        for i in range(self.width):
            row.cells[self.place(i)] = cells[i]
        if row.cells[FORM].start == row.cells[FORM].end:
            self.fail(row.line, "the word's form is empty")
        return 0

    cdef inline int place(self, int column) noexcept nogil:
        return column if self.width == COLUMN_COUNT else MALT_COLUMNS[column]

    cdef int read_id(self, Row* row, int words) except -1 nogil:
        """Set the row's kind, and return the last word that it covers."""
        row.kind = WORD
        if self.width != COLUMN_COUNT:
            return words + 1
        cdef Span rest = row.cells[ID]
        cdef int first = read_number(self.text.chars, &rest), second = first
        cdef uint32_t mark = self.text.chars[rest.start] if rest.start < rest.end else 0
        if mark == c'-' or mark == c'.':
            row.kind = RANGE if mark == c'-' else EMPTY_NODE
            rest.start += 1
            second = read_number(self.text.chars, &rest)
        if first < 0 or second < 0 or rest.start < rest.end:
            self.fail(row.line, "the ID is not a number, a range such as 1-2 or an empty node such as 1.1")
        if row.kind == EMPTY_NODE:
            if first != words:
                self.fail(row.line, "an empty node here must have an ID like {}.1", words)
        elif first == 1 and words:
            self.fail(row.line, "expected ID {}, found 1: is the blank line between two sentences missing?", words + 1)
        elif first != words + 1:
            self.fail(row.line, "expected ID {}, found {}", words + 1, first)
        elif second < first:
            self.fail(row.line, "the range ends before it starts")
        elif second - first >= MOST_IN_RANGE:
            self.fail(row.line, "the range is longer than the limit of {} words", MOST_IN_RANGE)
        return second

    def column(self, str name, bint all_rows=False):
        """A column's cells in the word rows, or in all rows."""
        cdef int column = COLUMNS.index(name), i, count = 0
        spans = np.empty((self.row_count if all_rows else self.word_count, 2), np.int32)
        cdef int32_t[:, ::1] view = spans
        for i in range(self.row_count):
            if all_rows or self.rows[i].kind == WORD:
                view[count, 0], view[count, 1] = self.rows[i].cells[column].start, self.rows[i].cells[column].end
                count += 1
        return self.text.at(spans)

    def layout(self):
        """Each row's kind, line number, and whether it ends a sentence."""
        rows = int_rows(self.rows, sizeof(Row) * self.row_count, sizeof(Row) // sizeof(int32_t))
        kinds, lines, ends_sentence = rows.T[:3]
        return kinds, lines.astype(np.int64) + self.first_line, ends_sentence

    cdef unsigned given_columns(self, int index) noexcept nogil:
        """A bit for each tag column that has a value in the sentence that starts at this row."""
        cdef unsigned given = 0
        cdef int i, column
        cdef Span cell
        for i in range(index, self.row_count):
            for column in range(LEMMA, HEAD if self.rows[i].kind == WORD else 0):
                cell = self.rows[i].cells[column]
                if cell.end - cell.start > 1 or (cell.end > cell.start and self.text.chars[cell.start] != c'_'):
                    given |= 1 << column
            if self.rows[i].ends_sentence:
                break
        # Features predicted for another part of speech would contradict the given one.
        return given | 1 << FEATS if given >> UPOS & 1 else given

    def write(self, dict columns not None, const int32_t[:] heads=None, bint retag=False):
        """The table as text, with new heads and columns.

        Given tags stay unless `retag` is set.
        """
        cdef Replacement new[COLUMN_COUNT]
        cdef const int32_t[::1] ids
        cdef Strings values
        cdef list owned = []
        cdef int index, i, column, word = 0
        memset(new, 0, sizeof(new))
        if heads is not None and heads.shape[0] != self.word_count:
            raise ValueError("the heads do not fit the table")
        for name, (values, chosen) in columns.items():
            ids = np.arange(len(values), dtype=np.int32) if chosen is None else np.ascontiguousarray(chosen, np.int32)
            owned.append(ids)
            if values is None or ids.shape[0] != self.word_count:
                raise ValueError("a column does not fit the table")
            for i in range(self.word_count):
                if not 0 <= ids[i] < values.count:
                    raise IndexError(ids[i])
            if self.word_count:
                new[<int>COLUMNS.index(name)] = Replacement(values.chars, values.span, &ids[0])
        cdef Writer out = Writer()
        cdef const Row* row
        cdef unsigned kept = 0
        with nogil:
            for index in range(self.row_count):
                row = self.rows + index
                if not retag and (index == 0 or self.rows[index - 1].ends_sentence):
                    kept = self.given_columns(index)
                for i in range(1 if row.kind == COMMENT else self.width):
                    column = self.place(i)
                    if i:
                        out.put_char(c'\t')
                    if row.kind == WORD and column == HEAD and heads is not None:
                        out.put_number(heads[word])
                    elif row.kind == WORD and new[column].ids and not kept >> column & 1:
                        if column == MISC:
                            out.put(new[column].chars, new[column].values[new[column].ids[word]])
                        else:
                            out.put_field(new[column].chars, new[column].values[new[column].ids[word]])
                    elif row.cells[column].start < row.cells[column].end:
                        out.put(self.text.chars, row.cells[column])
                    else:
                        out.put_char(c'_')
                word += row.kind == WORD
                out.put_ascii("\n\n" if row.ends_sentence else "\n")
        return out.text()
