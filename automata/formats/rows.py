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


def add_term(builder: ForestBuilder, term: str, line: int, offset: int | None = 0) -> None:
    """`offset` is where the term starts in its line, if that is known."""
    try:
        builder.add(term)
    except ParseError as error:
        error.line = line
        error.column = None if offset is None else offset + (error.column or 1)
        raise
