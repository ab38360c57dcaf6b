"""Trees with one hole."""

from __future__ import annotations

from dataclasses import dataclass

from automata.trees.tree import Tree, as_tree, make_tree


@dataclass(frozen=True)
class Context:
    """A tree with one hole, printed as `□`. Call it with a tree to fill the hole.

    `steps` lead from the hole to the root: a label, and the siblings to the left and the right.
    """

    steps: tuple[tuple[str, tuple[Tree, ...], tuple[Tree, ...]], ...] = ()

    def __call__(self, tree: Tree | str) -> Tree:
        filled = as_tree(tree)
        for label, left, right in self.steps:
            filled = make_tree(label, (*left, filled, *right))
        return filled

    def __str__(self) -> str:
        return str(self(Tree("□")))
