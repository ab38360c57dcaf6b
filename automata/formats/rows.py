"""What the formats of one tree to a line share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from automata.errors import ParseError
from automata.trees import Forest
from automata.trees.forest import ForestBuilder


class Data(NamedTuple):
    """A file's trees and, if it has labels, their text and the line where each is first used."""

    forest: Forest
    labels: list[str] | None = None
    first_lines: dict[str, int] | None = None


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. Only a line feed ends a line."""
    lines = enumerate(text.split("\n"), 1)
    return ((number, line) for number, line in lines if line and not line.isspace())


def add_term(builder: ForestBuilder, term: str, text: str, line: int) -> None:
    """Add a term that stands in this line of `text`."""
    try:
        builder.add(term)
    except ParseError as error:
        offset = text.split("\n", line)[line - 1].rfind(term)  # absent if a cell doubled its quotes
        error.line, error.column = line, offset + (error.column or 1) if offset >= 0 else None
        raise
