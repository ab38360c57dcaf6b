"""Trees as terms, one to a line."""

from __future__ import annotations

from collections.abc import Iterable

from automata.formats.rows import Data, add_term, lines_of
from automata.trees import Tree
from automata.trees.forest import ForestBuilder


def load(text: str) -> Data:
    builder = ForestBuilder()
    for number, line in lines_of(text):
        add_term(builder, line, text, number)
    return Data(builder.build())


def dump(trees: Iterable[Tree]) -> str:
    return "".join([f"{tree}\n" for tree in trees])
