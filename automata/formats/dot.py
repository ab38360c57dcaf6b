"""Word DFAs in DOT, as AALpy and LearnLib write them. The word `a b` is the tree `b(a(_))`."""

from __future__ import annotations

import codecs
import re
import warnings
from typing import Any

from automata.errors import ParseError, excerpt
from automata.formats.text import error_at
from automata.machines import DFSTA
from automata.trees import EMPTY

_START = "__start0"
_SHAPES = ("", "circle", "doublecircle", "ellipse", "oval")
_GAP = r"(?:\s++|(?://|#).*+|/\*(?s:.*?)\*/)*+"
_ANOTHER_GRAPH = re.compile(rf"(?i)\}}{_GAP}((?:strict\s++)?(?:di)?graph\b)(?!\s*+\[)")
_ONLY_DFAS = "only word DFAs as AALpy writes them can be read from DOT"


def load(text: str) -> DFSTA:
    if second := _ANOTHER_GRAPH.search(text):  # Graphviz would read the first and say nothing
        raise error_at(text, second.start(1), "a second graph; only one in a file is supported")
    graph = _parse(text)
    if not text.isascii() and codecs.lookup(graph.encoding).name != "utf-8":
        raise ParseError("the file is UTF-8, but its charset attribute says otherwise")
    if not graph.is_directed() or _START not in graph or graph.out_degree(_START) != 1:
        raise ParseError(f"{_ONLY_DFAS}: expected one edge from {_START} to the initial state")
    try:
        shapes = {str(node): node.attr.get("shape") or "" for node in graph if node != _START}
    except TypeError:  # how pygraphviz meets the name ""
        raise ParseError(f"{_ONLY_DFAS}: a node has no name") from None
    for state, shape in shapes.items():
        if shape.lower() not in _SHAPES:
            raise ParseError(f"{_ONLY_DFAS}: the node {excerpt(state)} is a {shape}, not a circle")
    final = [state for state, shape in shapes.items() if shape.lower() == "doublecircle"]
    rules: list[tuple[str, tuple[str, ...], str]] = []
    for edge in graph.edges():
        source, target = map(str, edge)
        letter = (edge.attr.get("label") or "").strip()
        place = f"the edge {excerpt(source)} -> {excerpt(target)}"
        if target == _START:
            raise ParseError(f"{_ONLY_DFAS}: {place} leads to no state")
        if source == _START:
            rules.append((EMPTY.name, (), target))
        elif not letter or ("," in letter and len(letter) > 1):
            raise ParseError(f"{_ONLY_DFAS}: {place} needs one letter, not {excerpt(letter)}")
        elif "/" in letter and not final:
            raise ParseError(f"{_ONLY_DFAS}: {place} has an output, as in a Mealy machine")
        else:
            rules.append((letter, (source,), target))
    return DFSTA(rules, final, states=list(shapes))


def _parse(text: str) -> Any:
    import pygraphviz

    try:
        with warnings.catch_warnings(action="ignore"):
            return pygraphviz.AGraph(string=text)
    except (pygraphviz.DotError, UnicodeError, LookupError):
        raise ParseError("Graphviz cannot read this as DOT") from None
