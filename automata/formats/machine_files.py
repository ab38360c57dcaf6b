"""Reading and writing automata, in the format that a name or the text itself indicates."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from automata.errors import InputError, ParseError, excerpt
from automata.files import PathLike, reading, write_atomically
from automata.limits import MAX_RULES
from automata.machines import Machine
from automata.runtime import collector_paused

# Each has `load(text)`, and the writable ones `dump(machine, max_rules)`. They are imported on
# first use, so that a command starts at once.
_MODULES = {"timbuk": "timbuk", "vtf": "vtf", "json": "native", "dot": "dot"}
_WRITABLE = ("timbuk", "vtf", "json")
_EXTENSIONS = {
    **dict.fromkeys([".tmb", ".timbuk", ".txt", ""], "timbuk"),
    ".vtf": "vtf",
    ".json": "json",
    ".dot": "dot",
    ".gv": "dot",
}
_OPENINGS = re.compile(
    r"\s*+(?:(?P<json>\{)|(?P<vtf>(?:#.*+\s*+)*+@)|(?P<dot>(?i:strict\s+)?(?i:digraph)\b))"
)


def loads(text: str, format: str | None = None) -> Machine:
    """The automaton in a text: `"timbuk"`, `"vtf"`, `"json"` or `"dot"`, as it starts by default.

    >>> loads("Ops a:0 Automaton A States q Final States q Transitions a -> q").accepts("a")
    True
    """
    text = text.removeprefix("\ufeff")
    if format is None:
        opening = _OPENINGS.match(text)
        format = (opening and opening.lastgroup) or "timbuk"
    load: Callable[[str], Machine] = _module(_known(format, _MODULES, "read")).load
    if not text or text.isspace():
        raise ParseError("expected an automaton, but this is empty")
    with collector_paused():
        return load(text)


def dumps(machine: Machine, format: str | None = None, *, max_rules: int = MAX_RULES) -> str:
    """The text of an automaton: by default Timbuk, and JSON for a classifier.

    Timbuk and VTF give a state that they cannot write a new name, and refuse such a symbol.
    """
    if not isinstance(machine, Machine):
        raise InputError(f"expected an automaton, not {excerpt(machine)}")
    format = format or ("json" if machine.is_classifier else "timbuk")
    dump: Callable[[Machine, int], str] = _module(_known(format, _WRITABLE, "written")).dump
    with collector_paused():
        return dump(machine, max_rules)


def read(path: PathLike, format: str | None = None) -> Machine:
    """The automaton in a file (`-` is standard input).

    Timbuk and VTF give an `NFSTA`, DOT gives a `DFSTA`, and JSON gives what was written.
    """
    if format is not None:
        format = _known(format, _MODULES, "read")
    elif (named := _EXTENSIONS.get(PurePath(path).suffix.lower())) != "timbuk":
        format = named  # `.txt`, or no extension, says little: there the text decides
    with reading(path) as text:
        return loads(text, format)


def write(
    machine: Machine, path: PathLike, format: str | None = None, *, max_rules: int = MAX_RULES
) -> None:
    """Write an automaton in the format of the path's extension. A failure keeps the old file."""
    write_atomically(path, dumps(machine, format_to_write(path, format), max_rules=max_rules))


def format_to_write(path: PathLike, format: str | None = None) -> str:
    format = format or _EXTENSIONS.get(PurePath(path).suffix.lower())
    if format is None:
        raise InputError(
            f"{os.fspath(path)}: an automaton's file ends in .tmb, .vtf or .json; "
            "for another name, give the format with --to (format= in Python)"
        )
    return _known(format, _WRITABLE, "written")


def _module(format: str) -> ModuleType:
    return import_module(f"automata.formats.{_MODULES[format]}")


def _known(format: str, formats: Collection[str], verb: str) -> str:
    name = _EXTENSIONS.get(f".{format}".lower(), str(format).lower())
    if name not in formats:
        hint = "; draw makes DOT" if name == "dot" else ""
        raise InputError(
            f"automata are {verb} as {', '.join(formats)}, not as {excerpt(format)}{hint}"
        )
    return name
