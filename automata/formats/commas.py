"""Samples as CSV, with commas or semicolons, as a spreadsheet saves them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from automata.errors import ParseError
from automata.formats.labels import texts_of
from automata.formats.rows import Data
from automata.formats.sheet import HEADER_WITHIN, Row, cell_of, header_in, read_rows
from automata.trees import Samples

_SEPARATORS = {",": "a comma", ";": "a semicolon", "\t": "a tab"}
_EXCEL_HINT = re.compile(r'"?sep=([,;\t])"?(?=\n)', re.IGNORECASE)
_FIRST_SEPARATOR = re.compile(r'^ *+(?:"(?:[^"]|"")*+")?[^,;\t\n]*+([,;\t])', re.MULTILINE)


def load(text: str) -> Data:
    hint = _EXCEL_HINT.match(text)
    # The module's limit on a cell is global, and too small for a deep tree.
    old_limit = csv.field_size_limit(2**31 - 1)
    try:
        separator = hint[1] if hint else _separator(text)
        rows = _rows(text[hint.end() if hint else 0 :], separator)
        return read_rows(rows, text, _SEPARATORS[separator])
    finally:
        csv.field_size_limit(old_limit)


def _separator(text: str) -> str:
    """The header's, or else the one after the first label. Counting would find the terms' own."""
    for separator in _SEPARATORS:
        with suppress(ParseError):
            for _, cells in islice(_rows(text, separator), HEADER_WITHIN):
                if (columns := header_in(cells)) and columns.label is not None:
                    return separator
    first = _FIRST_SEPARATOR.search(text)
    return first[1] if first else ","


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise ParseError(f"this is not CSV ({error})", start) from None


def dump(samples: Samples) -> str:
    texts, text = texts_of(samples.labels), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["label", "tree"])
    writer.writerows((texts[label], cell_of(tree)) for tree, label in samples)
    return text.getvalue()
