"""Penn Treebank brackets: `(NP (DT a) (NN tree))`, over any number of lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from automata.formats.rows import Data
from automata.formats.text import error_at, expected
from automata.trees import Forest, Tree
from automata.trees.symbols import data_leaf
from automata.trees.tree import make_tree

# Only ASCII white space separates, since treebanks have no-break spaces inside words.
_TOKEN = re.compile(r"\(\s*+(?P<label>[^\s()]*+)|\)|[^\s()]+", re.ASCII)


def load(text: str) -> Data:
    """A word is a leaf below its tag. A bracket without a label has the label `""`."""
    return Data(Forest(_trees(text)))


def _trees(text: str) -> Iterator[Tree]:
    unclosed: list[tuple[str, list[Tree], int]] = []
    for token in _TOKEN.finditer(text):
        if token["label"] is not None:
            unclosed.append((token["label"], [], token.start()))
            continue
        if not unclosed:
            raise expected(text, token.start(), "'(' to start a tree")
        if token[0] == ")":
            label, children, start = unclosed.pop()
            if not label and not children:
                raise error_at(text, start, "expected a label or a tree inside these brackets")
        else:
            label, children = token[0], []
        tree = make_tree(label if children else data_leaf(label), tuple(children))
        if unclosed:
            unclosed[-1][1].append(tree)
        else:
            yield tree
    if unclosed:
        raise error_at(text, unclosed[0][2], "expected ')' to close the tree that starts here")
