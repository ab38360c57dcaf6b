"""What TSV and CSV share: rows of cells, with an optional header and a title above that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from automata.errors import ParseError, excerpt
from automata.formats.labels import meanings
from automata.formats.rows import Data, add_term
from automata.trees.forest import ForestBuilder

Row: TypeAlias = tuple[int, list[str]]
"""A line's number and its cells."""

HEADER_WITHIN = 30  # rows
_LABEL_NAMES = ("label", "labels", "class")
_TREE_NAMES = ("tree", "trees", "term")
_MANY_ROWS = 10
_COMPOUND_TERM = re.compile(r"[^\s(]+\(.+\)")


class Columns(NamedTuple):
    label: int | None
    tree: int
    width: int


def header_in(cells: Sequence[str]) -> Columns | None:
    """The columns, if these cells name `label` and `tree`, or `tree` alone."""
    names = [cell.strip().lower() for cell in cells]
    label, tree = (
        next((names.index(name) for name in wanted if name in names), None)
        for wanted in (_LABEL_NAMES, _TREE_NAMES)
    )
    if tree is None or (label is None and sum(map(bool, names)) > 1):
        return None
    return Columns(label, tree, len(names))


def read_rows(rows: Iterator[Row], separator: str) -> Data:
    """`separator` is how a message names what stands between cells."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    top = list(islice(rows, HEADER_WITHIN))
    start, columns = _find_header(top)
    header = top[start - 1][1] if start else None
    builder = ForestBuilder()
    labels: list[str] = []
    first_lines: dict[str, int] = {}
    for row in chain(top[start:], rows):
        line, cells = row
        if cells == header:  # files that were joined
            continue
        if len(cells) != columns.width or len(cells) > 2:
            _check_width(row, columns, separator)
        offset = sum(map(len, cells[: columns.tree])) + columns.tree
        add_term(builder, cells[columns.tree], line, offset)
        if columns.label is not None:
            labels.append(cells[columns.label].strip())
            first_lines.setdefault(labels[-1], line)
    forest = builder.build()
    if columns.label is None:
        return Data(forest)
    data = Data(forest, labels, first_lines)
    if "" in first_lines:
        raise ParseError("expected a label, found an empty cell", first_lines[""])
    for line, cells in top[: max(start - 1, 0)]:
        if len(cells) == columns.width and cells[columns.label].strip() in first_lines:
            raise ParseError("this sample stands above the header; move it below", line)
    if not start:
        _check_order(data, first_lines)
    _check_ends(data, labels, first_lines, has_header=bool(start))
    return data


def _find_header(top: list[Row]) -> tuple[int, Columns]:
    """How many rows come before the first sample, and its columns."""
    headers = [(index, found) for index, row in enumerate(top, 1) if (found := header_in(row[1]))]
    labelled = [header for header in headers if header[1].label is not None]
    unlabelled = [header for header in headers if header[0] == 1]
    return next(chain(labelled, unlabelled), (0, Columns(0, 1, 2)))


def _check_width(row: Row, columns: Columns, separator: str) -> None:
    line, cells = row
    if len(cells) <= max(columns.tree, columns.label or 0):
        reason = f"expected a label, {separator} and a tree, found {excerpt(cells[0])}"
        raise ParseError(reason, line)
    if extra := [cell for cell in cells[columns.width :] if cell.strip()]:
        raise ParseError(
            f"expected {columns.width} cells, found another, {excerpt(extra[0])}; put quotes round "
            f"a tree that has {separator}, or name the columns in a header with 'label' and 'tree'",
            line,
        )


def _check_order(data: Data, first_lines: dict[str, int]) -> None:
    """`f(a, b)` is a possible class and `1` a possible tree, but hardly in the same file."""
    if not data.forest.alphabet.max_rank:
        for label, line in first_lines.items():
            if _COMPOUND_TERM.fullmatch(label):
                raise ParseError(
                    f"the label {excerpt(label)} looks like a tree; put the labels first, "
                    "or name the columns in a header with 'label' and 'tree'",
                    line,
                )


def _check_ends(
    data: Data, labels: list[str], first_lines: dict[str, int], *, has_header: bool
) -> None:
    """A header such as `y, x` or a total would pass for a sample, and make a class of its own."""
    forest = data.forest
    if len(labels) < 3:
        return
    for index, what in [(-1, "a total"), (0, "a header")][: 2 - has_header]:
        label, root = labels[index], forest.roots[index]
        if forest.height[root] or labels.count(label) > 1 or _are_plain([label]):
            continue
        is_new_leaf = (forest.roots == root).sum() == 1 and not (forest.child == root).any()
        is_odd_label = _are_plain([other for other in first_lines if other != label])
        are_few_classes = len(labels) >= _MANY_ROWS * (len(first_lines) - 1)
        if is_new_leaf and (is_odd_label or (are_few_classes and not index)):
            raise ParseError(
                f"{excerpt(label)} looks like {what} and no label; remove this line"
                + ("" if index else ", or name the columns 'label' and 'tree'"),
                first_lines[label],
            )


def _are_plain(labels: list[str]) -> bool:
    return not any(isinstance(label, str) for label in meanings(labels).values())
