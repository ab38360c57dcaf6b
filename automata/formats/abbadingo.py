"""Abbadingo words: a line `words letters`, then `label length letter ...` for each word."""

from __future__ import annotations

from collections.abc import Iterator

from automata.errors import ParseError, excerpt
from automata.formats.rows import Data, lines_of
from automata.trees import Forest, Tree

_UNLABELLED = "-1"  # as in the competition's test sets


def load(text: str) -> Data:
    lines = lines_of(text)
    top, header = next(lines, (1, ""))
    counts = header.split()
    if len(counts) != 2 or not all(map(_is_count, counts)):
        reason = f"expected the numbers of words and of letters, found {excerpt(header)}"
        raise ParseError(reason, top)
    labels: list[str] = []
    first_lines: dict[str, int] = {}

    def words() -> Iterator[Tree]:
        for number, line in lines:
            label, *rest = line.split()
            if not rest or not _is_count(rest[0]):
                reason = f"expected a label, a length and letters, found {excerpt(line)}"
                raise ParseError(reason, number)
            if int(rest[0]) != len(rest) - 1:
                raise ParseError(f"expected {rest[0]} letters, found {len(rest) - 1}", number)
            labels.append(label)
            first_lines.setdefault(label, number)
            yield Tree.from_word(rest[1:])

    forest = Forest(words())
    if len(labels) != int(counts[0]):
        raise ParseError(f"this line announces {counts[0]} words, but {len(labels)} follow", top)
    if _UNLABELLED not in first_lines:
        return Data(forest, labels, first_lines)
    if len(first_lines) > 1:
        reason = "the label -1 means 'unknown', yet other words have labels; write 0 for 'rejected'"
        raise ParseError(reason, first_lines[_UNLABELLED])
    return Data(forest)


def _is_count(word: str) -> bool:
    return word.isdecimal() and len(word) < 19
