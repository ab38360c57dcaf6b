"""Reading text, and writing files so that a failure leaves the old one whole."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from automata.errors import InputError, ParseError

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def reading(path: PathLike) -> Iterator[str]:
    """The text of a file (`-` is standard input). Errors in the block get the file's name."""
    piped = os.fspath(path) == "-"
    name = "standard input" if piped else os.fspath(path)
    if piped and sys.stdin is None:
        raise InputError("standard input is closed")
    try:
        with open(
            sys.stdin.fileno() if piped else path, encoding="utf-8-sig", closefd=not piped
        ) as file:
            text = file.read()
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        raise ParseError("this is not UTF-8 text; save it as UTF-8", file=name) from None
    try:
        yield text
    except ParseError as error:
        error.file = name
        raise
    except InputError as error:
        raise ParseError(str(error), file=name) from None


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Write beside the target, then rename. A link is followed, and permissions are kept."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe has no old text
            Path(path).write_bytes(data)
            return
        if target.exists() and not os.access(target, os.W_OK):  # a rename would not ask
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
