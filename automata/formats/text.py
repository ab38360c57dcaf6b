"""Errors that point into a text."""

from __future__ import annotations

import re

from automata.errors import ParseError, excerpt

RANK = "[0-9]{1,6}"
"""A declared rank. Tables have a layer for each position, so a slip must not ask for billions."""

_WORD = re.compile(r"\s*(\S{0,80})")


def error_at(text: str, offset: int, reason: str) -> ParseError:
    return ParseError(reason, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def expected(text: str, offset: int, wanted: str) -> ParseError:
    """Says what stands at `offset`, after any white space, in place of what is `wanted`."""
    word = _WORD.match(text, offset)
    if word and word[1]:
        return error_at(text, word.start(1), f"expected {wanted}, found {excerpt(word[1])}")
    return error_at(text, len(text.rstrip()), f"expected {wanted}, found the end")
