"""The exceptions that the project raises on purpose."""

from __future__ import annotations

import re
from collections.abc import Collection

__all__ = ["InputError", "LimitError", "ParseError", "TreeAutomataError"]


class TreeAutomataError(Exception):
    """The root of every error below."""


class InputError(TreeAutomataError, ValueError):
    """An argument or a file that makes no sense."""


class ParseError(InputError):
    """Text that does not follow its format. Lines and columns count from 1."""

    def __init__(
        self, reason: str, line: int | None = None, column: int | None = None, file: str = ""
    ) -> None:
        super().__init__(reason)
        self.reason, self.line, self.column, self.file = reason, line, column, file

    def __str__(self) -> str:
        line = f"line {self.line}" if self.line else ""
        column = f"column {self.column}" if self.column else ""
        place = ", ".join(part for part in (self.file, line, column) if part)
        return f"{place}: {self.reason}" if place else self.reason


class LimitError(TreeAutomataError, RuntimeError):
    """Work that would pass a limit. The message names the option that raises it."""

    def for_command(self, flags: Collection[str]) -> str:
        """The message, without advice to raise an option that is not among a command's `flags`."""
        advice = re.search(r"(?:; |, or )raise (--[a-z-]+)( \(\w+= in Python\))?$", str(self))
        if advice is None:
            return str(self)
        if advice[1] in flags:
            return str(self).removesuffix(advice[2] or "")
        return str(self)[: advice.start()]


def excerpt(value: object) -> str:
    """A user's text, quoted and cut to a length that suits a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]}...{text[-1]}"
