"""Between a label's text and the acceptance or class that it means."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from automata.errors import InputError, ParseError, excerpt
from automata.trees.samples import is_acceptance

_ACCEPTANCE = {
    **dict.fromkeys(["1", "+", "true", "yes", "accept"], True),
    **dict.fromkeys(["0", "-", "false", "no", "reject"], False),
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")  # `007` and `+7` would not print as they were read


def meanings(texts: Collection[str]) -> Mapping[str, Hashable]:
    """Booleans if all the texts are words of acceptance, else integers if all are, else strings."""
    if all(text.lower() in _ACCEPTANCE for text in texts):
        return {text: _ACCEPTANCE[text.lower()] for text in texts}
    if all(map(_INTEGER.fullmatch, texts)):
        return {text: int(text) for text in texts}
    return {text: text for text in texts}


def class_named(text: str, classes: Sequence[Hashable], line: int | None = None) -> Hashable:
    """The one of a machine's `classes` that `text` writes; in another case only if none matches."""
    if classes and is_acceptance(classes):
        if text.lower() not in _ACCEPTANCE:
            raise ParseError(
                "expected an acceptor's label (1/0, +/-, true/false, yes/no or accept/reject), "
                f"found {excerpt(text)}",
                line,
            )
        return _ACCEPTANCE[text.lower()]
    found = [label for label in classes if str(label) == text]
    found = found or [label for label in classes if str(label).casefold() == text.casefold()]
    if len(found) > 1:
        raise ParseError(f"the label {excerpt(text)} could be any of {excerpt(found)}", line)
    if not found:
        reason = f"the label {excerpt(text)} is not among the classes {excerpt(list(classes))}"
        raise ParseError(reason, line)
    return found[0]


def texts_of(labels: Iterable[Hashable]) -> dict[Hashable, str]:
    """How a file writes each label: acceptance as 1 and 0, and a class as it prints."""
    texts = {x: str(int(x) if isinstance(x, bool) else x) for x in dict.fromkeys(labels)}
    owners: dict[str, Hashable] = {}
    for label, text in texts.items():
        if not text or text != text.strip() or not text.isprintable():
            raise InputError(f"a file of samples cannot hold the label {excerpt(label)}")
        if owners.setdefault(text, label) is not label:
            raise InputError(f"the labels {owners[text]!r} and {label!r} would be written alike")
    return texts
